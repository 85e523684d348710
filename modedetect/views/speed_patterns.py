"""The top of the Speed patterns page: running the analysis, choosing its variant, and what it found."""

from dataclasses import replace

import streamlit as st

from modedetect.analysis.utrecht import paper
from modedetect.analysis.utrecht.speed_patterns import SpeedPatterns
from modedetect.analysis.utrecht.summaries import band_sizes, metric_names
from modedetect.study.access import Study
from modedetect.study.running.jobs import start_job
from modedetect.study.scoring.speed_patterns import has_labels, last_analysis, run_analysis
from modedetect.views.jobs import show_job
from modedetect.views.shell import empty_page
from modedetect.views.text import escape_markdown

_JOB = "speed patterns"
_INTRODUCTION = """
**Which speed metrics tell your modes apart?** This page repeats the Utrecht study on your own labels.

1. Labelled travel is cut into *sequences* wherever the speed is zero.
2. Each sequence gets seven metrics, such as its mean speed and its acceleration.
3. Every combination of one, two and three metrics is tested: how well does it tell the modes of people who
   were left out of training?
"""


def analysis(study: Study) -> SpeedPatterns:
    """Return the last analysis. Without one, show how to run it and stop the page."""
    job = show_job(study, _JOB)
    running = job is not None and job.active
    patterns, current = last_analysis(study)
    if patterns is None:
        if not has_labels(study):
            empty_page(f"{_INTRODUCTION}\nThere are no labels yet.", "review", "Confirm or correct legs in Review")
        with st.container(border=True):
            st.markdown(_INTRODUCTION)
            st.caption("You can go on reviewing while it runs. The result is kept until the labels change.")
            st.button("Run the analysis", type="primary", on_click=_start, args=(study,), disabled=running)
        st.stop()
    if not current and not running:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(
                "These results are out of date: the labels, traces or settings have changed.", icon=":material/history:"
            )
            st.button("Run again", type="primary", on_click=_start, args=(study,))
    return patterns


def _start(study: Study) -> None:
    start_job(study, _JOB, "Analysing speed patterns", run_analysis)


def variant(patterns: SpeedPatterns) -> SpeedPatterns:
    merged = st.segmented_control(
        "Modes",
        [False, True],
        default=False,
        required=True,
        format_func=lambda merged: "Motorised merged" if merged else "All modes",
        help="Merging suits a study of physical activity, where one motor vehicle is as good as another.",
    )
    both_sides = st.segmented_control(
        "A split must have every mode on",
        [True, False],
        default=True,
        required=True,
        format_func=lambda both: "Both sides" if both else "The development side",
        help="A split divides the people in two. The discriminant learns from two thirds (the development side),"
        " and is scored on the other third. If that third used only one or two modes, kappa is low however good it is.",
    )
    return replace(patterns, merged=bool(merged), both_sides=bool(both_sides))


def headline(patterns: SpeedPatterns) -> None:
    paper_kappa, paper_q1, paper_q3 = paper.KAPPAS[patterns.merged, paper.BEST_METRICS]
    paper_table = paper.table_one(merged=False)
    best = next(patterns.ranking.itertuples(), None)
    cards = {
        "Best metrics": (best.metrics if best else "–", metric_names(paper.BEST_METRICS)),
        "Their median kappa (IQR)": (
            f"{best.kappa_median:.2f} ({best.kappa_q1:.2f}–{best.kappa_q3:.2f})" if best else "–",
            f"{paper_kappa:.2f} ({paper_q1:.2f}–{paper_q3:.2f}), {3 if patterns.merged else 5} modes",
        ),
        "Sequences": (f"{patterns.table_one['sequences'].sum():,}", f"{paper_table['sequences'].sum():,}"),
        "Time in those over a minute": (
            f"{band_sizes(patterns.sequences)['time_share'].iloc[-1]:.0%}",
            f"{paper.TIME_OVER_A_MINUTE:.0%}",
        ),
    }
    for column, (title, (ours, papers)) in zip(
        st.columns([2.8, 1.3, 0.8, 1.15], border=True), cards.items(), strict=True
    ):
        column.markdown(f":small[{title}]  \n**{ours}**  \n:small[:gray[Paper: {papers}]]")
    if patterns.left_out:
        st.caption(
            f"Left out of the scores, as only one person used it: {escape_markdown(', '.join(patterns.left_out))}."
        )


def source() -> None:
    st.caption(f"“The paper” is {escape_markdown(paper.CITATION)}: 12 commuters in Utrecht, logged every second.")
