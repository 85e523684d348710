"""Parts of a tab that are worked out only once someone opens them."""

from collections.abc import Callable

import streamlit as st

from modedetect.analysis.scoring.comparison import Comparison
from modedetect.study.access import Study

NO_SCORES = "This appears once the methods have been scored."


def section(title: str, show: Callable[[], None], expanded: bool = False) -> None:
    """Show a heading that opens. Whether it is open is in the session state, under its title."""
    box = st.expander(title, expanded, key=title, on_change="rerun")
    if box.open:
        with box:
            show()


def scored_section(
    title: str,
    show: Callable[[Study, Comparison], None],
    study: Study,
    comparison: Comparison | None,
    expanded: bool = False,
) -> None:
    """Show a `section` that needs the scores of all methods."""

    def show_if_scored() -> None:
        if comparison and not comparison.pending:
            show(study, comparison)
        else:
            st.caption(NO_SCORES)

    section(title, show_if_scored, expanded)
