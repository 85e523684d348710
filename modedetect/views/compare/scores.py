"""The first tab: one sentence and the matrices, and the rest of the scores on request."""

import pandas as pd
import streamlit as st

from modedetect.analysis.scoring import findings
from modedetect.analysis.scoring.comparison import Comparison
from modedetect.analysis.scoring.formatting import format_scores
from modedetect.analysis.scoring.scores import Scores
from modedetect.methods import registry
from modedetect.study.access import Study
from modedetect.study.scoring.comparison import last_comparison
from modedetect.views import downloads
from modedetect.views.compare import cells, running
from modedetect.views.compare.options import Options, options_menu
from modedetect.views.compare.sections import NO_SCORES, section
from modedetect.views.text import escape_markdown

_ACTIONS = {"random": "Test on random legs", "traces": "Test on whole traces"}
_GLOSSARY = """
A row of a matrix holds the legs of one true mode, which is your label. Its cells show what the method detected for
them. Bold cells are right.

| Score | Meaning |
| --- | --- |
| Accuracy | The share that was detected rightly |
| Kappa | Agreement with your labels beyond chance: 0 is guessing, and 1 is perfect |
| Precision | Of what was detected as a mode, the share that truly is that mode |
| Recall | Of what truly is a mode, the share that was detected as that mode |
| F1, macro F1 | Precision and recall in one figure from 0 to 1, and its mean over the modes |
| Support | How many legs or minutes truly are the mode |
"""


def show(study: Study, unseen: Comparison | None) -> None:
    if unseen is None or not unseen.methods:
        st.caption(NO_SCORES)
        return
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        headline = st.container()
        options = options_menu(unseen)
    if not options.is_default:
        st.caption(options.filters)
    whole: Comparison | None = unseen
    if options.kind != "unseen":
        whole = running.experiment(study, last_comparison(study, options.kind), _ACTIONS[options.kind], options.kind)
    if whole is None:
        return
    comparison = whole.only(options.subset)
    if comparison.rows.empty:
        st.info(f"There are no such labels to score. {findings.describe_labels(whole)}")
        return
    scores = comparison.scores(options.minutes, options.groups)
    filters = f"{options.filters} {findings.describe_split(comparison)}"
    waiting = f"Scored so far: {len(comparison.methods)} of {len(registry.METHODS)} methods."
    headline.markdown(f"**{waiting if comparison.pending else findings.who_leads(comparison, scores)}**")
    if options.kind == "random" and last_comparison(study)[1] and last_comparison(study, "random")[1]:
        fair = unseen.only(options.subset).scores(options.minutes, options.groups)
        st.info(findings.describe_random_split_bias(scores, fair, comparison.folds.by), icon=":material/shuffle:")
    cells.clickable_matrices(scores, options, filters, comparison.pending)
    by_day = [findings.describe_split(comparison)] if comparison.folds.by == "day" else []
    if caveats := [*by_day, *comparison.notes.values()]:
        st.caption(" ".join(caveats))
    for method, why in comparison.missing.items():
        st.warning(f"No scores for the {findings.method_title(method)}. {escape_markdown(why)}")
    section(cells.TITLE, lambda: cells.show(study, comparison, scores, options.groups, filters))
    section("Scores with intervals, and by mode or device", lambda: _tables(comparison, scores, options, filters))
    section("How to read this, and what it rests on", lambda: _explanation(whole, options))


def _explanation(whole: Comparison, options: Options) -> None:
    st.markdown(escape_markdown(" ".join(findings.describe_basis(whole, options.subset))))
    left, right = st.columns(2, gap="large")
    left.markdown(_GLOSSARY)
    right.markdown("\n\n".join(f"**The {info.title}.** {info.description}" for info in registry.METHODS.values()))


def _tables(comparison: Comparison, scores: Scores, options: Options, filters: str) -> None:
    units = "days" if comparison.folds.by == "day" else "participants"
    st.caption(f"In brackets are 95% intervals from resampling {units}, where there are three or more.")
    table = scores.table()
    downloads.table(table, f"scores-{options.name}", format_scores(table), filters)
    if comparison.kind == "traces":
        st.caption(
            "How well legs are found, on all labels and modes. A leg counts as found if a detected leg of its mode "
            "overlaps it for over half of their time. A change of mode counts as found if one is detected within a "
            "minute of it."
        )
        downloads.table(comparison.details, "finding-the-legs", format_scores(comparison.details))
    titles = {"mode": "By mode", "device": "By device", "spacing": "By fix spacing"}
    by = st.segmented_control(
        "Break down",
        titles,
        default="mode",
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
    )
    table = _by_mode(scores) if by == "mode" else comparison.breakdown(by, options.minutes, options.groups)
    height = "content" if len(table) < 30 else 700
    downloads.table(table, f"scores-by-{by}-{options.name}", format_scores(table), filters, height=height)
    downloads.csv_button(scores.confusion_table(), f"matrices-{options.name}", "The matrices as CSV", filters)


def _by_mode(scores: Scores) -> pd.DataFrame:
    """Return the scores of the study's modes, with each mode's methods together."""
    table = scores.by_mode()
    table = table[table["mode"].isin(scores.modes[: scores.listed])]
    table = table.sort_values("mode", key=lambda modes: modes.map(scores.modes.index), kind="stable")
    return table[["mode", *table.columns.drop("mode")]]
