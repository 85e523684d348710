"""The frame of every page: the visitor's access, the navigation, and the notice on simulated data."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from modedetect.errors import Refusal
from modedetect.locations import ASSETS, SITE
from modedetect.server.visitors import visitor, visitors
from modedetect.study.access import INVALID_LINK, Study
from modedetect.study.settings import About, read_settings
from modedetect.views.text import escape_markdown

_SIMULATED = '<span class="simulated">Simulated data</span>'
_CORNER = """<div class="corner">{}<button class="sign-out" title="Sign out" aria-label="Sign out"></button></div>
<script>import("/assets/session.js").catch(console.warn)</script>"""


class Page(NamedTuple):
    script: str
    title: str
    icon: str
    roles: tuple[str, ...]

    @property
    def url_path(self) -> str:
        return self.script.replace("_", "-")


def current_study(as_participant: bool = False) -> Study:
    """Return the study with this browser's visitor as the actor, or stop the page. Each operation checks again."""
    study = visitor(st.context.cookies, as_participant)
    if study is None:
        st.error(INVALID_LINK, icon=":material/lock:")
        st.stop()
    return study


def run_page(pages: Sequence[Page]) -> None:
    logo = str(ASSETS / "logo.svg")
    st.set_page_config(page_icon=logo, layout="wide")
    roles = {study.actor.role for study in visitors(st.context.cookies)}
    allowed = [page for page in pages if roles.intersection(page.roles)]
    # Every page is registered, so that the address of another role's page leads to the visitor's first.
    entries = {
        page: st.Page(
            SITE / "pages" / f"{page.script}.py",
            title=page.title,
            icon=f":material/{page.icon}:",
            url_path=page.url_path,
            visibility="visible" if page in allowed else "hidden",
        )
        for page in pages
    }
    home = st.Page(lambda: None, title="modedetect", default=True, visibility="hidden")
    chosen = st.navigation([home, *entries.values()], position="top" if len(allowed) > 1 else "hidden")
    about = read_settings(current_study(), About)
    if chosen not in [entries[page] for page in allowed]:
        st.switch_page(entries[allowed[0]])
    st.set_page_config(page_title=f"{chosen.title} · modedetect")
    st.logo(logo, size="large")
    st.html(ASSETS / "app.css")
    st.html(_CORNER.format(_SIMULATED if about.simulated else ""), unsafe_allow_javascript=True)
    try:
        chosen.run()
    except Refusal as refusal:
        st.error(escape_markdown(str(refusal)))


def page_path(script: str) -> str:
    """Return the path of a page's script, for `st.page_link` and `st.switch_page`."""
    return str(SITE / "pages" / f"{script}.py")


def empty_page(text: str, script: str, action: str) -> None:
    """Say why a page is empty and link to where it is filled, then stop."""
    with st.container(border=True):
        st.markdown(text)
        st.page_link(page_path(script), label=action, icon=":material/arrow_forward:")
    st.stop()
