"""The tabs of the Speed patterns page, each a table or figure of the paper."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from modedetect.analysis.utrecht import paper, summaries
from modedetect.analysis.utrecht.formatting import format_durations, format_ranking, format_table_one, format_time
from modedetect.analysis.utrecht.speed_patterns import SpeedPatterns
from modedetect.figures import speed_patterns as figures
from modedetect.figures.style import MUTED
from modedetect.methods.settings import DiscriminantChoice
from modedetect.modes import Modes
from modedetect.study.access import Study
from modedetect.study.running.jobs import start_job
from modedetect.study.scoring.speed_patterns import use_metrics
from modedetect.study.settings import read_settings
from modedetect.traces.sequences import METRICS
from modedetect.views import downloads
from modedetect.views.jobs import show_job

_SIZES = {1: "One metric", 2: "Two metrics", 3: "Three metrics"}
_KAPPA = "Kappa is agreement with your labels beyond chance: 0 is guessing, and 1 is perfect."


def ranking(study: Study, patterns: SpeedPatterns) -> None:
    if patterns.why_no_scores:
        st.info(patterns.why_no_scores)
        return
    left, right = st.columns([2.6, 1], gap="medium")
    with left:
        size = st.segmented_control(
            "Combinations of",
            _SIZES,
            default=len(patterns.best_metrics),
            required=True,
            format_func=_SIZES.__getitem__,
            label_visibility="collapsed",
        )
        ranked = patterns.ranking[patterns.ranking["size"] == size]
        downloads.figure(
            figures.ranked_kappas(ranked, patterns.scores),
            _name(f"kappa-of-{size}-metrics", patterns),
            _filters(patterns),
        )
    with right:
        _adoption(study, patterns)
        st.caption(f"The paper's Figure 3. {_KAPPA} Each box holds the middle half of the splits.")
        st.caption(patterns.validation)
        st.caption(
            "Where boxes overlap widely, their order could be chance, and the winner's kappa is a little too high."
        )
    st.subheader("All combinations")
    rows = patterns.ranking.drop(columns="combination")
    downloads.table(rows, _name("ranking", patterns), format_ranking(rows), _filters(patterns))


def _adoption(study: Study, patterns: SpeedPatterns) -> None:
    in_use = read_settings(study, DiscriminantChoice).metrics
    with st.container(border=True):
        st.markdown(f"The study's **discriminant** method uses {summaries.metric_names(in_use)}.")
        job = show_job(study, "discriminant")
        if in_use == patterns.best_metrics:
            st.markdown(":material/check: That is the best combination here.")
        elif st.button(
            "Use the best combination",
            type="primary",
            help="Fits the discriminant again, with these metrics. Compare scores it against the other methods.",
            disabled=job is not None and job.active,
        ):
            start_job(study, "discriminant", "Fitting", use_metrics, patterns.best_metrics)
            st.rerun()


def by_duration(study: Study, patterns: SpeedPatterns) -> None:
    if patterns.why_no_scores:
        st.info(patterns.why_no_scores)
        return
    metrics = st.pills(
        "How long must a sequence be to tell its mode? This opens on the metrics of the paper's Figure 2.",
        METRICS,
        selection_mode="multi",
        default=paper.FIGURE_2_METRICS,
        format_func=METRICS.__getitem__,
    )
    if not metrics:
        st.info("Choose at least one metric.")
        return
    scores = _duration_scores(patterns, metrics)
    filters = f"Metrics: {summaries.metric_names(metrics)}. {_filters(patterns)}"
    downloads.figure(figures.scores_by_duration(scores), _name("scores-by-duration", patterns), filters)
    rows = summaries.duration_table(patterns.sequences, scores)
    downloads.table(rows, _name("scores-by-duration", patterns), format_durations(rows), filters)
    st.caption(f"{_KAPPA} Observed agreement is the share of sequences that got the right mode. {patterns.validation}")


def _duration_scores(patterns: SpeedPatterns, metrics: Sequence[str]) -> pd.DataFrame:
    """Return the scores by duration for some metrics, cached for this browser session."""
    known = st.session_state.setdefault("scores by duration", {})
    key = (patterns.inputs, patterns.merged, patterns.both_sides, frozenset(metrics))
    if key not in known:
        bar = st.empty()

        def progress(share: float, text: str) -> None:
            bar.progress(share, text)

        known[key] = patterns.by_duration(metrics, progress)
        bar.empty()
    return known[key]


def sequences(study: Study, patterns: SpeedPatterns) -> None:
    st.caption(
        "The paper's Table 1, as medians (IQR). A sequence is a run of non-zero speed within one label,"
        " and its speed is its mean."
    )
    rows = paper.beside_table_one(patterns.table_one, patterns.merged, read_settings(study, Modes))
    shown = format_table_one(rows).style.apply(_grey_if_reported, axis=1)
    downloads.table(rows, _name("table-1", patterns), shown, height="content", row_height=29)
    st.subheader("What became of the labelled time")
    left, right = st.columns(2, gap="medium")
    with left:
        downloads.table(patterns.time, "labelled-time", format_time(patterns.time))
    removed = patterns.time["share"][patterns.time["time"].isin([summaries.INDOORS, summaries.NOT_SURE])]
    right.markdown(
        f"Indoor and unsure time, which is removed, is **{removed.sum():.1%}** of the labelled time with fixes."
        " The paper also removed all indoor time, and under 1.5% of its fixes as unsure."
    )
    right.caption(
        "Only labels that people confirmed, corrected or imported are used. To save each sequence with its seven"
        " metrics, export *sequences* in Results."
    )


def _grey_if_reported(row: pd.Series) -> list[str]:
    return [f"color: {MUTED}" if row["Data"] == paper.PAPER else ""] * len(row)


def metrics_by_mode(study: Study, patterns: SpeedPatterns) -> None:
    boxes = patterns.metric_boxes
    if not boxes["count"].any():
        st.info("No sequence lasts a minute or more.")
        return
    downloads.figure(figures.metrics_by_mode(boxes, read_settings(study, Modes).colours), _name("metrics", patterns))
    with st.container(horizontal=True, wrap=False):
        st.caption(
            "The paper's Figure 1, for sequences of at least a minute. A box holds the middle half, and values over"
            " 1.5 box lengths beyond it are not drawn. The rate of change is the typical difference between"
            " consecutive speeds; standardised, it is divided by the SD. Acceleration and deceleration are the 95th"
            " and 5th percentile of those differences."
        )
        downloads.csv_button(boxes, _name("metrics", patterns))


def speed_profiles(study: Study, patterns: SpeedPatterns) -> None:
    profiles = patterns.profiles
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("A labelled leg of each mode. A sequence ends wherever the line touches zero.")
        number = st.segmented_control(
            "Example",
            range(profiles["example"].max() + 1),
            default=0,
            required=True,
            format_func=lambda number: f"Example {number + 1}",
            label_visibility="collapsed",
        )
    shown = profiles[profiles["example"] == number % (profiles.groupby("mode")["example"].transform("max") + 1)]
    downloads.figure(figures.speed_profiles(shown, read_settings(study, Modes).colours), "speed-profiles")


def _filters(patterns: SpeedPatterns) -> str:
    """Return the variant in words, for a saved figure or table."""
    return f"{'Motorised modes merged' if patterns.merged else 'All modes'}. {patterns.validation}"


def _name(what: str, patterns: SpeedPatterns) -> str:
    """Return a saved file's name, which says which variant of the analysis it holds."""
    return what + ("-merged" if patterns.merged else "") + ("" if patterns.both_sides else "-development-side")
