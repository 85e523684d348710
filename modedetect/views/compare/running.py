"""Starting and following the jobs behind Compare, and saying when their results are stale."""

from collections.abc import Callable

import streamlit as st

from modedetect.analysis.scoring.comparison import Comparison
from modedetect.analysis.scoring.findings import method_title
from modedetect.methods import registry
from modedetect.study.access import Study
from modedetect.study.running.jobs import cancel_job, latest_job, start_job
from modedetect.study.scoring.comparison import last_comparison, last_scored_at, require_labels
from modedetect.study.scoring.cross_validation import TooFewLabels
from modedetect.study.scoring.experiments import run_experiment
from modedetect.study.scoring.retraining import learning_method, retrain, run_evaluation
from modedetect.views.jobs import show_job
from modedetect.views.shell import page_path
from modedetect.views.text import escape_markdown

_STALE = "**These scores are out of date.** Labels, traces or settings have changed since they were computed."


def is_running(study: Study, kind: str) -> bool:
    job = latest_job(study, kind)
    return job is not None and job.active


def retrain_button(study: Study) -> None:
    method = learning_method(study)
    st.button(
        "Retrain",
        type="primary",
        icon=":material/model_training:",
        help=f"Train the {method_title(method)} on your labels, use it in Review, and score again. No label changes.",
        disabled=is_running(study, "train"),
        on_click=_retrain,
        args=(study, method),
    )


def train_any_method(study: Study) -> None:
    """Show a button for each method that learns, beside its description."""
    busy = is_running(study, "train")
    for name, info in registry.METHODS.items():
        if info.learns:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.button(f"Train the {info.title}", disabled=busy, on_click=_retrain, args=(study, name), width=250)
                st.caption(info.description)


def _retrain(study: Study, method: str) -> None:
    if scoring := latest_job(study, "compare"):
        cancel_job(study, scoring.key)  # Retraining ends by scoring.
    start_job(study, "train", "Retraining", retrain, method)


def _failure_is_past(study: Study) -> bool:
    """Return whether scoring began after a retraining failed, so that the failure's message is out of date."""
    training, scoring = latest_job(study, "train"), latest_job(study, "compare")
    return bool(training and scoring and training.state == "failed" and scoring.key > training.key)


def comparison(study: Study) -> Comparison | None:
    """Show the jobs' progress, and return the last comparison. The first visit starts scoring by itself."""
    training = None if _failure_is_past(study) else show_job(study, "train")
    found, current = last_comparison(study)
    if is_running(study, "train") or is_running(study, "compare"):
        _rerun_on_new_scores(study, found.at if found else None)
    if (current and found and not found.pending) or (training and training.active):
        if found and not current:
            st.caption(_STALE)
        return found
    try:
        require_labels(study)
    except TooFewLabels as refusal:
        with st.container(border=True):
            st.markdown(f"**There are no scores yet.** {escape_markdown(refusal)}")
            st.page_link(page_path("review"), label="Label legs in Review", icon=":material/arrow_forward:")
        return None

    def score() -> None:
        start_job(study, "compare", "Scoring the methods", run_evaluation)

    # Only once, so that a failure or a cancel does not start it over for ever.
    tried, st.session_state["scoring tried"] = st.session_state.get("scoring tried"), True
    if (found is None or current) and not is_running(study, "compare") and not tried:
        score()
        st.rerun()
    _offer(study, "compare", found is not None and not current, "Score the methods", score)
    return found


@st.fragment(run_every=0.7)
def _rerun_on_new_scores(study: Study, shown_at: float | None) -> None:
    if last_scored_at(study) != shown_at:
        st.rerun()


def experiment(
    study: Study, last: tuple[Comparison | None, bool], action: str, kind: str, *arguments: str | float
) -> Comparison | None:
    """Return an experiment's last result. If it is missing or stale, show a button that runs it, or its progress."""
    found, current = last

    def start() -> None:
        start_job(study, f"compare {kind}", action, run_experiment, kind, *arguments)

    if not current:
        _offer(study, f"compare {kind}", found is not None, action, start)
    return found


def _offer(study: Study, kind: str, stale: bool, action: str, start: Callable[[], None]) -> None:
    job = show_job(study, kind)
    if job and job.active:
        if stale:
            st.caption(_STALE)
    elif stale:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(_STALE, icon=":material/history:")
            st.button("Score again", key=f"start {kind}", icon=":material/refresh:", on_click=start)
    else:
        st.button(action, key=f"start {kind}", icon=":material/play_arrow:", on_click=start)
