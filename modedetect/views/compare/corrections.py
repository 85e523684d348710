"""Whether the labels given since an earlier model have improved the method."""

import streamlit as st

from modedetect.analysis.scoring import findings
from modedetect.analysis.scoring.comparison import Comparison
from modedetect.analysis.scoring.formatting import format_scores
from modedetect.figures.confusion import matrices
from modedetect.methods import registry
from modedetect.study.access import Study
from modedetect.study.scoring.experiments import last_before_and_after
from modedetect.study.scoring.retraining import history, learning_method
from modedetect.views import downloads
from modedetect.views.compare import running
from modedetect.views.compare.models import format_time


def show(study: Study, unseen: Comparison) -> None:
    method, models = learning_method(study), history(study)
    info = registry.method_info(method)
    st.caption(
        f"The {info.title} is trained twice: on the labels as they were, and as they are now. Both are scored on the"
        " same legs, which neither was trained on."
    )
    earlier = models[models["labels_at"].notna() & ~models["current"].astype(bool)]
    moments = {
        row.labels_at: f"The labels of model {row.model} ({row.legs:,} legs, {format_time(row.at)})"
        for row in earlier.itertuples()
    }
    if info.has_starter:
        moments[0.0] = "No labels (the starter model)"
    if not moments:
        st.info("No label has changed since the first model was trained. Label more legs, and come back.")
        return
    since = st.selectbox("Compare today's labels with", moments, format_func=moments.__getitem__, width=440)
    last = last_before_and_after(study, method, since)
    if change := running.experiment(study, last, "Score before and after", "corrections", method, since):
        scores = change.scores()
        filters = f"The {info.title}. Before: {moments[since]}. {findings.describe_split(change)}"
        st.markdown(f"**{findings.describe_change(change, scores)}**")
        downloads.figure(matrices(scores), "before-and-after", filters)
        table = scores.table().rename(columns={"method": "labels"})
        downloads.table(table, "before-and-after", format_scores(table), filters)
        st.caption(f"{findings.describe_split(change)} {findings.describe_labels(change)}")
