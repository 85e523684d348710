"""Downloading the study's model, and adding and scoring another study's."""

import streamlit as st

from modedetect.analysis.scoring import findings
from modedetect.analysis.scoring.comparison import ONE_MODEL
from modedetect.analysis.scoring.formatting import format_scores
from modedetect.errors import Refusal
from modedetect.figures.confusion import matrices
from modedetect.study.access import Study
from modedetect.study.modelling.models import (
    ModelChoice,
    chosen_model,
    import_model_bytes,
    load_model,
    model_file,
    stored_model,
)
from modedetect.study.scoring.fixed_models import knows_training, last_model_scores
from modedetect.study.scoring.retraining import history
from modedetect.views import downloads
from modedetect.views.compare import running
from modedetect.views.text import escape_markdown

_SCORED = "model to score"


def show(study: Study) -> None:
    out, into = st.columns(2, gap="large")
    out.markdown("**Use this model in another study**")
    out.caption("The file says when and on how many legs it was fitted. It holds no positions or participant IDs.")
    out.download_button(
        "Download the study's model",
        lambda: model_file(study),
        f"{chosen_model(study, ModelChoice).method}.model",
        "application/zip",
        icon=":material/download:",
        on_click="ignore",
    )
    into.markdown("**Try another study's model here**")
    file = into.file_uploader("A model file", max_upload_size=200, label_visibility="collapsed")
    if file and into.button("Add to the list of models", type="primary"):
        try:
            st.session_state[_SCORED] = import_model_bytes(study, file.name, file.getvalue()).model
            st.rerun()
        except Refusal as refusal:
            into.error(escape_markdown(refusal))
    imported = history(study).query("origin == 'imported'")["model"].tolist()
    if imported:
        st.divider()
        _score(study, st.selectbox("Score", imported, format_func="Model {}".format, key=_SCORED, width=220))


def _score(study: Study, key: int) -> None:
    vouch = "This file does not say whose traces it was fitted to. I know that they are of other people than these."
    if not knows_training(study, key) and not st.checkbox(vouch, key=f"other people {key}"):
        return
    last = last_model_scores(study, key)
    if last[0] is None:
        st.caption(escape_markdown(load_model(study, stored_model(study, key)).origin or ""))
    if comparison := running.experiment(study, last, "Score on this study's labels", ONE_MODEL, key, True):
        scores, basis = comparison.scores(), " ".join(findings.describe_basis(comparison))
        left, right = st.columns(2, gap="large")
        with left:
            downloads.figure(matrices(scores, titles={ONE_MODEL: f"Model {key}"}), f"model-{key}", basis)
        with right:
            table = scores.table().drop(columns="method")
            downloads.table(table, f"model-{key}", format_scores(table), basis)
            st.caption(escape_markdown(basis))
