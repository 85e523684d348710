"""The menu that chooses how the methods are tested, and what the matrices count."""

from typing import NamedTuple

import streamlit as st

from modedetect.analysis.scoring.comparison import SUBSETS, Comparison
from modedetect.analysis.scoring.findings import describe_left_out


class Options(NamedTuple):
    kind: str
    test: str
    """The kind of comparison, in words."""
    subset: str
    counts: bool
    minutes: bool
    groups: bool

    @property
    def name(self) -> str:
        """A part of a saved file's name."""
        measure = "minutes" if self.minutes else "legs"
        return f"{self.kind}-{self.subset}-labels-{measure}{'-groups' if self.groups else ''}"

    @property
    def filters(self) -> str:
        """The options in words, for a saved figure or table."""
        merged = ", with modes merged into walk, bike and motorised" if self.groups else ""
        return f"{self.test}. {SUBSETS[self.subset]}. Counted in {'minutes' if self.minutes else 'legs'}{merged}."

    @property
    def is_default(self) -> bool:
        return (self.kind, self.subset, self.minutes, self.groups) == ("unseen", "all", False, False)


def options_menu(unseen: Comparison) -> Options:
    units = "days" if unseen.folds.by == "day" else "people"
    tests = {
        "unseen": (
            f"Tested on new {units}",
            f"The method is given labelled legs of {units} that it was not trained on, and names their modes.",
        ),
        "random": (
            "Tested on random legs",
            "The Hanoi study's test. Scores come out too high, as the same people are in training and test.",
        ),
        "traces": ("Tested on whole traces", "As in Review: the method must also find where legs start and end."),
    }
    sizes = unseen.subset_sizes()
    with st.popover("Options", icon=":material/tune:"):
        kind = st.radio(
            "Test",
            list(tests),
            format_func=lambda name: tests[name][0],
            captions=[caption for _, caption in tests.values()],
            key="test",
            persist_state="page",
        )
        subset = st.selectbox(
            "Labels to score",
            list(SUBSETS),
            format_func=lambda name: f"{SUBSETS[name]} ({sizes[name]:,})",
            key="subset",
            persist_state="page",
        )
        st.caption(describe_left_out(unseen), width=420)
        counts = st.checkbox("Show counts, not percentages", key="counts", persist_state="page")
        minutes = kind == "traces" or st.checkbox("Count minutes, not legs", key="minutes", persist_state="page")
        groups = st.checkbox("Merge modes into walk, bike and motorised", key="groups", persist_state="page")
    return Options(kind, tests[kind][0], subset, counts, minutes, groups)
