"""The tab with the study's models: their history, and the ways to get another."""

from datetime import datetime
from typing import Any

import pandas as pd
import streamlit as st

from modedetect.analysis.scoring.comparison import Comparison
from modedetect.analysis.scoring.formatting import capitalise
from modedetect.methods import registry
from modedetect.study.access import Study
from modedetect.study.modelling.models import ModelChoice, chosen_model
from modedetect.study.running.jobs import start_job
from modedetect.study.scoring.retraining import history, switch_model
from modedetect.views import downloads
from modedetect.views.compare import running, sharing, thresholds
from modedetect.views.compare.sections import scored_section, section
from modedetect.views.text import escape_markdown

_WIDTHS = (2.2, 1.5, 5, 2.6, 1.5)
_NEWEST = 8


def format_time(at: float) -> str:
    return f"{datetime.fromtimestamp(at).astimezone():%Y-%m-%d %H:%M:%S}"


def _untrained_title(method: str) -> str:
    info = registry.method_info(method)
    return "starter model" if info.has_starter else info.title


def in_use(study: Study) -> str:
    """Say which model's detections Review shows."""
    choice = chosen_model(study)
    record = history(study).query("in_use") if choice.model is not None else None
    if record is None:
        return f"Review uses the {_untrained_title(choice.method)}."
    row = record.iloc[0]
    fitted = f"fitted to {row['legs']:,} legs" if row["origin"] == "trained" else "from another study"
    return f"Review uses {choice.method} model {choice.model}, {fitted}."


def _switch(study: Study, choice: ModelChoice) -> None:
    start_job(study, "train", "Changing the model", switch_model, choice)


def show(study: Study, comparison: Comparison | None) -> None:
    _history(study)
    section("Train another method", lambda: running.train_any_method(study))
    section("Move a model between studies", lambda: sharing.show(study))
    scored_section("Tune the thresholds of the Hanoi rules", thresholds.show, study, comparison)


def _history(study: Study) -> None:
    models = history(study)
    everything = len(models) <= _NEWEST or st.toggle(f"Show all {len(models)} models")
    choice, busy = chosen_model(study), running.is_running(study, "train")
    entries = [_described(row) for row in (models if everything else models[:_NEWEST]).itertuples()]
    entries += [
        (ModelChoice(method=name), False, capitalise(_untrained_title(name)), "None of this study's", "")
        for name, info in registry.METHODS.items()
        if not info.needs_labels
    ]
    with st.container(border=True, gap="xsmall"):
        for column, title in zip(
            st.columns(_WIDTHS), ("Model", "Method", "Trained on", "Scores at the time", ""), strict=True
        ):
            column.caption(title)
        for entry, retired, name, labels, scores in entries:
            *columns, last = st.columns(_WIDTHS, vertical_alignment="center")
            for column, text in zip(columns, (name, entry.method, labels, scores), strict=True):
                column.markdown(text)
            if entry == choice:
                last.badge("In use", icon=":material/check:", color="green")
            elif retired:
                last.badge(
                    "Retired",
                    color="gray",
                    help="It was trained on a participant who has withdrawn, so it cannot be used.",
                )
            else:
                key = f"use-{entry.method}-{entry.model}"
                last.button("Use this", key=key, disabled=busy, on_click=_switch, args=(study, entry))
    if len(models):
        saved = models.drop(columns=["labels_at", "current"]).assign(at=models["at"].map(format_time))
        downloads.csv_button(saved, "model-history", "The history as CSV")


def _described(row: Any) -> tuple[ModelChoice, bool, str, str, str]:
    labels = f"{row.legs:,} legs of {row.participants} participants: {escape_markdown(row.labels)}"
    scores = "Not scored" if pd.isna(row.kappa) else f"Accuracy {row.accuracy:.1%}, kappa {row.kappa:.2f}"
    if row.origin == "imported":
        labels, scores = f"Another study's {labels if row.legs else 'labels'}", "Score it below"
    return (
        ModelChoice(method=row.method, model=row.model),
        row.retired,
        f"**{row.model}** · {format_time(row.at)}",
        labels,
        scores,
    )
