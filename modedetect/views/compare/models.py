"""The history of models, whether corrections helped, and models from other studies."""

from datetime import datetime
from typing import Any

import pandas as pd
import streamlit as st

from modedetect.analysis.scoring import findings
from modedetect.analysis.scoring.comparison import Comparison
from modedetect.analysis.scoring.formatting import format_scores
from modedetect.errors import Refusal
from modedetect.figures.confusion import matrices
from modedetect.methods import registry
from modedetect.study.access import Study
from modedetect.study.jobs import start_job
from modedetect.study.models import ModelChoice, chosen_model, import_model_bytes, model_file
from modedetect.study.scoring.experiments import last_before_and_after
from modedetect.study.scoring.retraining import history, learning_method, switch_model
from modedetect.views import downloads
from modedetect.views.compare import running
from modedetect.views.text import escape_markdown

_WIDTHS = (2.2, 1.5, 5, 2.6, 1.5)
_NEWEST = 8


def _when(at: float) -> str:
    return f"{datetime.fromtimestamp(at).astimezone():%Y-%m-%d %H:%M:%S}"


def in_use(study: Study) -> str:
    choice = chosen_model(study)
    record = history(study).query("in_use") if choice.model is not None else None
    if record is None:
        return "Review uses the rules." if choice.method == "rules" else "Review uses the starter model."
    row = record.iloc[0]
    fitted = f"fitted to {row['legs']:,} legs" if row["origin"] == "trained" else "from another study"
    return f"Review uses {choice.method} model {choice.model}, {fitted}."


def _switch(study: Study, choice: ModelChoice) -> None:
    start_job(study, "train", "Changing the model", switch_model, choice)


def show(study: Study) -> None:
    models = history(study)
    st.subheader("History", help="A model's scores are its method's on unseen legs, with the labels of that time.")
    everything = len(models) <= _NEWEST or st.toggle(f"Show all {len(models)} models")
    choice, busy = chosen_model(study), running.is_running(study, "train")
    entries = [_described(row) for row in (models if everything else models[:_NEWEST]).itertuples()]
    entries += [
        (ModelChoice(method=registry.DEFAULT), False, "Starter model", "None of this study's", ""),
        (ModelChoice(method="rules"), False, "Hanoi rules", "They need none", ""),
    ]
    with st.container(border=True, gap="xsmall"):
        for column, title in zip(st.columns(_WIDTHS), ("Model", "Method", "Labels", "Scores then", ""), strict=True):
            column.caption(title)
        for entry, retired, name, labels, scores in entries:
            *columns, last = st.columns(_WIDTHS, vertical_alignment="center")
            for column, text in zip(columns, (name, entry.method, labels, scores), strict=True):
                column.markdown(text)
            if entry == choice:
                last.badge("In use", icon=":material/check:", color="green")
            elif retired:
                last.badge("Retired", color="gray", help="A participant whom it was fitted to withdrew.")
            else:
                key = f"use-{entry.method}-{entry.model}"
                last.button("Use this", key=key, disabled=busy, on_click=_switch, args=(study, entry))
    if len(models):
        saved = models.drop(columns=["labels_at", "current"]).assign(at=models["at"].map(_when))
        downloads.csv_button(saved, "model-history", "The history as CSV")
    _sharing(study, busy)


def _described(row: Any) -> tuple[ModelChoice, bool, str, str, str]:
    labels = f"{row.legs:,} legs of {row.participants} participants: {escape_markdown(row.labels)}"
    scores = "Not scored" if pd.isna(row.kappa) else f"Accuracy {row.accuracy:.1%}, kappa {row.kappa:.2f}"
    if row.origin == "imported":
        labels = "From another study. It is not scored, as it may have seen these labels."
    return (
        ModelChoice(method=row.method, model=row.model),
        row.retired,
        f"**{row.model}** · {_when(row.at)}",
        labels,
        scores,
    )


def _sharing(study: Study, busy: bool) -> None:
    out, into = st.columns(2, gap="large")
    out.subheader("Use this model in another study")
    out.caption("The file holds no positions, times or participant IDs.")
    out.download_button(
        "Download the study's model",
        lambda: model_file(study),
        f"{chosen_model(study, ModelChoice).method}.model",
        "application/zip",
        icon=":material/download:",
        on_click="ignore",
    )
    into.subheader("Use another study's model here")
    file = into.file_uploader("A model file", max_upload_size=200, label_visibility="collapsed")
    if file and into.button("Use this model", type="primary", disabled=busy):
        try:
            _switch(study, import_model_bytes(study, file.name, file.getvalue()))
            st.rerun()
        except Refusal as refusal:
            into.error(escape_markdown(refusal))


def corrections(study: Study, unseen: Comparison) -> None:
    st.caption(
        "The method is fitted twice, to the labels as they were and as they are now, and both name the same legs"
        " that they never saw. Scores in the history cannot tell this, since each is of other legs."
    )
    method, models = learning_method(study), history(study)
    earlier = models[models["labels_at"].notna() & ~models["current"].astype(bool)]
    moments = {
        row.labels_at: f"Those of model {row.model} ({row.legs:,} legs, {_when(row.at)})"
        for row in earlier.itertuples()
    }
    if method == registry.DEFAULT:
        moments[0.0] = "None: the starter model"
    if not moments:
        st.info(
            f"There are no earlier labels to set against today's. Label more legs, and the {method} can be compared."
        )
        return
    since = st.selectbox("Labels before", moments, format_func=moments.__getitem__, width=440)
    last = last_before_and_after(study, method, since)
    found = running.experiment(study, last, "Score before and after", "corrections", method, since)
    if found:
        scores = found.scores()
        st.markdown(f"**{findings.describe_change(found, scores)}**")
        left, right = st.columns([6, 5], gap="medium")
        with left:
            titles = {name: f"{method}, {name}" for name in found.methods}
            downloads.figure(matrices(scores, titles=titles), "before-and-after")
        with right:
            table = scores.table().rename(columns={"method": "labels"})
            downloads.table(table, "before-and-after", format_scores(table))
            st.caption(f"{findings.describe_split(found)} {findings.describe_labels(found)}")
