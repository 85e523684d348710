"""Editing the rules' thresholds over the labelled legs."""

import streamlit as st

from modedetect.analysis.scoring.comparison import Comparison
from modedetect.analysis.scoring.formatting import format_scores
from modedetect.figures.confusion import matrices
from modedetect.figures.rule_regions import rule_plot
from modedetect.methods.settings import SPEED_LIMITS, RuleLimits, with_paper_speeds
from modedetect.settings import KMH
from modedetect.study.access import Study
from modedetect.study.scoring.tuning import (
    by_thresholds,
    fit_thresholds,
    held_back_scores,
    reset_thresholds,
    save_thresholds,
    tuning_split,
)
from modedetect.study.settings import read_settings
from modedetect.views import downloads


def show(study: Study, unseen: Comparison) -> None:
    saved, (shown, held) = read_settings(study, RuleLimits), tuning_split(study, unseen)
    units = "days" if unseen.folds.by == "day" else "participants"
    if shown.rows.empty:
        st.info(f"The {units} that the thresholds were tuned on have no labels left. Reset them to tune again.")
        st.button("Reset to the paper's", on_click=_reset, args=(study, saved))
        return
    editor, plot, matrix = st.columns([3.4, 5, 4], gap="medium")
    with editor:
        draft = _inputs(saved)
        with st.container(horizontal=True, gap="xsmall"):
            st.button(
                "Save", type="primary", disabled=draft == saved, on_click=save_thresholds, args=(study, unseen, draft)
            )
            st.button("Fit to these legs", on_click=lambda: _fill(fit_thresholds(study, unseen)))
            st.button("Reset to the paper's", on_click=_reset, args=(study, saved))
    with plot:
        downloads.figure(rule_plot(shown.rows, draft, unseen.modes), "rule-regions")
    with matrix:
        scores = by_thresholds(shown, rules=draft).scores()
        speeds = ", ".join(f"{name.replace('_', ' ')} {getattr(draft, name) * KMH:.1f}" for name in SPEED_LIMITS)
        filters = f"Thresholds in km/h: {speeds}. Not a score, as they were tuned on these legs."
        downloads.figure(
            matrices(scores, titles={"rules": "On the legs used for tuning"}, scored=False), "tuning-guide", filters
        )
        st.caption(
            f"These {len(shown.rows):,} legs of {scores.units} {units} are a guide, not a score."
            f" The other {len(held.rows):,} are held back to score saved thresholds on."
        )
    if saved != with_paper_speeds(saved):
        st.subheader(f"The saved thresholds on unseen {units}")
        table = held_back_scores(held, saved)
        downloads.table(table, "thresholds-on-unseen-legs", format_scores(table))
        st.caption(
            "Report the score of your first save. If you keep saving until it rises, it is no longer a fair test."
        )


def _inputs(saved: RuleLimits) -> RuleLimits:
    if st.session_state.get("saved thresholds") != saved or SPEED_LIMITS[0] not in st.session_state:
        st.session_state["saved thresholds"] = saved
        _fill(saved)
    speeds = {}
    for number, name in enumerate(SPEED_LIMITS):
        if number % 2 == 0:
            columns = st.columns(2)
        title = str(RuleLimits.model_fields[name].title).removesuffix(" (m/s)")
        label = title.replace(" speed", "").replace(" percentile", "")
        kmh = columns[number % 2].number_input(label, 0.0, 360.0, step=1.0, format="%.1f", key=name)
        speeds[name] = round(kmh / KMH, 4)
    st.caption("Speeds in km/h. The first step that matches gives a leg its mode, and the rest is motorcycle.")
    return saved.model_copy(update=speeds)


def _fill(limits: RuleLimits) -> None:
    st.session_state.update({name: getattr(limits, name) * KMH for name in SPEED_LIMITS})


def _reset(study: Study, saved: RuleLimits) -> None:
    reset_thresholds(study)
    _fill(with_paper_speeds(saved))
