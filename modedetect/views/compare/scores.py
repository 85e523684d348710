"""The matrices and their scores."""

from typing import NamedTuple

import streamlit as st

from modedetect.analysis.scoring import findings
from modedetect.analysis.scoring.comparison import SUBSETS, Comparison
from modedetect.analysis.scoring.formatting import format_scores
from modedetect.analysis.scoring.scores import Scores
from modedetect.study.access import Study
from modedetect.study.scoring.comparison import last_comparison
from modedetect.views import downloads
from modedetect.views.compare import cells, running
from modedetect.views.text import escape_markdown

_ACTIONS = {"random": "Score a random split", "traces": "Score from raw traces"}
_EXPLAINED = {
    "random": "The Hanoi study split its legs at random, so each person's legs were both fitted to and scored.",
    "traces": "The papers hand each method the true legs. In use, a method must also find where legs start and end.",
}
_GLOSSARY = """
| Method | What it is |
| --- | --- |
| rules | The Hanoi study's speed thresholds. They need no labels, and know no train |
| forest | The Hanoi study's random forest, fitted to your labels alone |
| discriminant | The Utrecht study's method, fitted to your labels alone: see Speed patterns |
| context | The default. It works without labels, and yours adjust it |

A row of a matrix holds the legs with one label, and shows what the method named them. Bold cells are right.

| Score | Meaning |
| --- | --- |
| Accuracy | The share that was named rightly |
| Kappa | Agreement with your labels beyond chance: 0 is guessing, and 1 is perfect |
| Precision | Of what was named as a mode, the share that has that label |
| Recall | Of what is labelled as a mode, the share that was named so |
| F1, macro F1 | Precision and recall in one figure from 0 to 1, and its mean over the modes |
| Support | How much is labelled as the mode |
"""


class View(NamedTuple):
    kind: str
    subset: str
    counts: bool
    minutes: bool
    groups: bool

    @property
    def name(self) -> str:
        """For the names of saved files, so that one view does not pass for another."""
        measure = "minutes" if self.minutes else "legs"
        return f"{self.kind}-{self.subset}-labels-{measure}{'-groups' if self.groups else ''}"


def show(study: Study, unseen: Comparison) -> None:
    view = _controls(unseen)
    whole = unseen if view.kind == "unseen" else _other_test(study, view.kind)
    if whole is None:
        return
    comparison = whole.only(view.subset)
    if comparison.rows.empty:
        st.info(f"There are no such labels to score. {findings.describe_labels(whole)}")
        return
    scores = comparison.scores(view.minutes, view.groups)
    st.markdown(f"**{findings.who_leads(comparison, scores)}**")
    if view.kind == "random" and last_comparison(study)[1] and last_comparison(study, "random")[1]:
        fair = unseen.only(view.subset).scores(view.minutes, view.groups)
        st.info(findings.describe_random_split_bias(scores, fair, comparison.folds.by), icon=":material/shuffle:")
    cells.clickable_matrices(study, scores, view.counts, f"matrices-{view.name}")
    st.caption(
        " ".join(
            [findings.describe_split(comparison), findings.describe_labels(comparison), *comparison.notes.values()]
        )
    )
    for method, why in comparison.missing.items():
        st.warning(f"The {method} method is not scored. {escape_markdown(why)}")
    left, right = st.columns(2, gap="large")
    with left:
        cells.show(study, comparison, scores, view.groups)
    with right:
        _overall(comparison, scores, view)
    _details(comparison, scores, view)


def _switch(label: str, off: str, on: str, disabled: bool = False) -> bool:
    chosen = st.segmented_control(
        label,
        [off, on],
        default=on if disabled else off,
        required=True,
        key=f"{label} {disabled}",
        disabled=disabled,
        label_visibility="collapsed",
        persist_state="page",
    )
    return chosen == on


def _controls(unseen: Comparison) -> View:
    tests = {
        "unseen": f"Given legs, unseen {'days' if unseen.folds.by == 'day' else 'people'}",
        "random": "Given legs, random 75/25 split",
        "traces": "Raw traces, boundaries included",
    }
    legs = unseen.subset_sizes()
    with st.container(horizontal=True, vertical_alignment="center"):
        kind = st.selectbox(
            "Test",
            tests,
            format_func=tests.__getitem__,
            key="test",
            persist_state="page",
            label_visibility="collapsed",
            width=270,
        )
        subset = st.selectbox(
            "Labels to score",
            SUBSETS,
            format_func=lambda name: f"{SUBSETS[name]} ({legs[name]:,})",
            key="subset",
            persist_state="page",
            label_visibility="collapsed",
            width=270,
        )
        counts = _switch("Cells show", "Shares", "Counts")
        minutes = _switch("Count in", "Legs", "Minutes", disabled=kind == "traces")
        groups = _switch("Tell apart", "All modes", "Three groups")
        st.popover("How to read this", icon=":material/help:", type="tertiary").markdown(_GLOSSARY)
    return View(kind, subset, counts, minutes, groups)


def _other_test(study: Study, kind: str) -> Comparison | None:
    st.caption(_EXPLAINED[kind])
    return running.experiment(study, last_comparison(study, kind), _ACTIONS[kind], kind)


def _overall(comparison: Comparison, scores: Scores, view: View) -> None:
    units = "days" if comparison.folds.by == "day" else "participants"
    st.subheader("Scores", help=f"With 95% intervals from resampling {units}, where there are three or more.")
    table = scores.table()
    downloads.table(table, f"scores-{view.name}", format_scores(table))
    if comparison.kind == "traces":
        st.subheader(
            "Finding the legs",
            help="On all labels and modes. A leg is found when a detected leg of its mode shares over half of their"
            " time, and a change of mode when one is detected within a minute of it.",
        )
        downloads.table(comparison.details, "finding-the-legs", format_scores(comparison.details))
    downloads.csv_button(scores.confusion_table(), f"matrices-{view.name}", "The matrices as CSV")


def _details(comparison: Comparison, scores: Scores, view: View) -> None:
    titles = {"mode": "By mode", "device": "By device", "spacing": "By fix spacing"}
    by = st.segmented_control(
        "Break down",
        titles,
        default="mode",
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
    )
    if by == "mode":
        table = scores.by_mode()
        table = table[table["mode"].isin(scores.modes[: scores.listed])]
        table = table.sort_values("mode", key=lambda modes: modes.map(scores.modes.index), kind="stable")
        table = table[["mode", *table.columns.drop("mode")]]
    else:
        table = comparison.breakdown(by, view.minutes, view.groups)
    downloads.table(
        table, f"scores-by-{by}-{view.name}", format_scores(table), height="content" if len(table) < 30 else 700
    )
