"""Agreement between raters."""

import streamlit as st

from modedetect.analysis.scoring.formatting import format_scores
from modedetect.figures.confusion import matrices
from modedetect.study.access import Study
from modedetect.study.scoring.raters import agreement, rated_legs, rater_scores
from modedetect.timeline.review_orders import Order
from modedetect.views import downloads
from modedetect.views.shell import page_path


def show(study: Study) -> None:
    legs = rated_legs(study)
    if legs.empty:
        with st.container(border=True):
            st.markdown(
                "**No leg has been rated twice yet.** Ask someone to label blind, which hides detections and "
                "labels, on days that another person or a diary has labelled."
            )
            st.page_link(
                page_path("review"),
                label="Label blind in Review",
                icon=":material/arrow_forward:",
                query_params={"order": Order.BLIND},
            )
        return
    pairs = {f"{rater} (blind) and {other}": rows for (rater, other), rows in legs.groupby(["rater", "other"])}
    if len(pairs) > 1:
        pairs = {"All pairs together": legs, **pairs}
    pair = st.selectbox("Raters", pairs, width=440)
    rows, filters = pairs[pair], f"Raters: {pair}."
    scores = rater_scores(study, rows)
    table = agreement(scores)
    shown = format_scores(table)
    left, right = st.columns(2, gap="large")
    with left:
        chart = matrices(scores, True, {"blind": "Legs rated twice"}, ("The other said", "The blind rater said"), False)
        downloads.figure(chart, "rater-agreement", filters)
    with right:
        st.markdown(
            f"**The raters agree on {table['agreement'][0]:.0%} of {len(rows):,} legs. Kappa is {shown['Kappa'][0]}.**"
        )
        downloads.table(table, "rater-agreement", shown, filters)
        downloads.csv_button(
            scores.confusion_table().drop(columns="method"), "rater-matrix", "The matrix as CSV", filters
        )
        st.caption(
            "Each leg that was labelled blind is set against the mode that another rater gave most of it. Legs that"
            " either was unsure of, or that both called a stay, are left out. Blind labels are not used to train or "
            "score a method."
        )
