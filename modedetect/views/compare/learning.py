"""What to label next, the learning curve, and the forest's features."""

import streamlit as st

from modedetect.analysis.scoring import findings
from modedetect.analysis.scoring.comparison import Comparison
from modedetect.analysis.scoring.formatting import format_scores
from modedetect.figures.learning import importances, learning_curve
from modedetect.study.access import Study
from modedetect.study.scoring.comparison import last_comparison
from modedetect.study.scoring.experiments import curve_table
from modedetect.study.scoring.retraining import learning_method
from modedetect.views import downloads
from modedetect.views.compare import running
from modedetect.views.text import escape_markdown


def show(study: Study, unseen: Comparison) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _needs(study, unseen)
        for method, features in unseen.details.groupby("method"):
            st.subheader(f"What the {findings.method_title(method)} looks at")
            downloads.figure(importances(features), f"{method}-importances")
            downloads.csv_button(features, f"{method}-importances")
    with right:
        st.subheader("Would more labels help?")
        st.caption(
            "Each method is fitted to a few random legs, then to more and more. While its line rises, more labels help."
        )
        if found := running.experiment(study, last_comparison(study, "curve"), "Draw the learning curve", "curve"):
            curve = curve_table(found)
            downloads.figure(learning_curve(curve), "learning-curve")
            downloads.csv_button(curve, "learning-curve")


def _needs(study: Study, unseen: Comparison) -> None:
    st.subheader("Which mode most needs labels?", help="The mode that is often wrong, and has few labels.")
    own = learning_method(study)
    method = own if own in unseen.methods else unseen.methods[-1]
    st.markdown(escape_markdown(findings.describe_label_needs(unseen, method)))
    needs = unseen.needs(method).drop(columns="need")
    downloads.table(needs, "labels-by-mode", format_scores(needs))
