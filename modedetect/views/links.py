"""Making, showing, expiring and revoking personal links."""

from datetime import timedelta, timezone
from typing import NamedTuple
from urllib.parse import urlsplit

import pandas as pd
import streamlit as st

from modedetect.errors import Refusal
from modedetect.exports.invitations import merge_table, qr_code, sheets
from modedetect.study.access import Role, Study
from modedetect.study.participants import participants, validate_id
from modedetect.study.people import links
from modedetect.study.settings import About, change_settings, read_settings
from modedetect.views.text import escape_markdown

_NEW_LINKS_KEY = "links just made"
"""The session's key for new links. The study keeps only their hashes."""
_LIFETIMES = {"In 7 days": 7, "In 30 days": 30, "In 90 days": 90, "In a year": 365, "Never": None}
_ONE, _ALL, _REVIEWER, _OWNER = "A participant", "All participants", "A reviewer", "Me, the owner"


class _NewLinks(NamedTuple):
    role: Role
    paths: dict[str, str]


def forget_new_links() -> None:
    """Take the new links off the screen, so that none stands under another person's name."""
    st.session_state.pop(_NEW_LINKS_KEY, None)


def _site(study: Study) -> str:
    here = urlsplit(st.context.url or "")
    return links.site_address(study, f"{here.scheme}://{here.netloc}" if here.netloc else None)


def address_form(study: Study) -> None:
    with st.form("address for links", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            typed = st.text_input(
                "Where others reach this study", read_settings(study, About).address, placeholder=_site(study)
            )
            saved = st.form_submit_button("Save address")
        if saved:
            try:
                change_settings(study, About, address=typed.strip())
            except Refusal:
                st.error(escape_markdown("Give an address such as https://study.example.org, with no path after it."))
            else:
                st.rerun()
    if warning := links.address_warning(_site(study)):
        st.caption(f":material/info: {warning} The manual's page on serving says how to put a study online.")


def new_link_form(study: Study) -> None:
    with st.container(border=True):
        whom = st.segmented_control(
            "New link for", [_ONE, _ALL, _REVIEWER, _OWNER], default=_ONE, required=True, on_change=forget_new_links
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = _choose_holder(study, whom)
            days = _LIFETIMES[st.selectbox("Expires", list(_LIFETIMES), index=2, width=150)]
            label = "Make links" if whom == _ALL else "Make link"
            if st.button(label, type="primary", icon=":material/add_link:", disabled=name is None):
                try:
                    st.session_state[_NEW_LINKS_KEY] = _make(study, whom, name or "", days)
                except Refusal as refusal:
                    st.error(escape_markdown(refusal))
                else:
                    st.rerun()  # The lists of participants may have a new one.
        if made := st.session_state.get(_NEW_LINKS_KEY):
            _show_new_links(study, made)


def _choose_holder(study: Study, whom: str) -> str | None:
    if whom == _ONE:
        hint = "Choose, or type the ID of someone new"
        return st.selectbox(
            "Participant",
            participants(study),
            None,
            key="link for",
            on_change=forget_new_links,
            placeholder=hint,
            accept_new_options=True,
        )
    if whom == _REVIEWER:
        return st.selectbox(
            "Reviewer", list(links.reviewers(study)), on_change=forget_new_links, placeholder="Add a reviewer first"
        )
    return "owner" if whom == _OWNER or participants(study) else None


def _make(study: Study, whom: str, name: str, days: int | None) -> _NewLinks:
    if whom == _ALL:
        return _NewLinks("participant", links.make_links_for_all(study, days))
    role: Role = "participant" if whom == _ONE else "reviewer" if whom == _REVIEWER else "owner"
    name = validate_id(study, name) if role == "participant" else name
    return _NewLinks(role, {name: links.make_link(study, role, name, days)})


def _show_new_links(study: Study, made: _NewLinks) -> None:
    site, title = _site(study), read_settings(study, About).name or "modedetect"
    addresses = {name: site + path for name, path in made.paths.items()}
    st.divider()
    with st.container(horizontal=True, gap="medium"):
        text = st.container()
        if len(addresses) == 1:
            [(name, address)] = addresses.items()
            text.markdown(f"**New link for {escape_markdown(name)}**")
            text.code(address, language=None, wrap_lines=True)
            st.image(qr_code(address).svg_data_uri(scale=3, light="white"), width=170)
        else:
            text.markdown(f"**New links for {len(addresses)} participants.** Earlier links stay valid.")
    text.caption("Save or send it now: the study cannot show a link again. Whoever has a link can use it.")
    with text.container(horizontal=True):
        st.download_button(
            "QR sheet to print", lambda: sheets(title, addresses), "links.html", "text/html", icon=":material/print:"
        )
        if made.role == "participant":
            table = merge_table(addresses).encode("utf-8-sig")
            st.download_button("Table for a mail merge", table, "links.csv", "text/csv", icon=":material/table:")
        st.button("Done", type="tertiary", on_click=forget_new_links)


def _in_browser_zone(times: list[float | None], format: str = "%Y-%m-%d %H:%M") -> pd.Series:
    zone = timezone(-timedelta(minutes=st.context.timezone_offset or 0))
    return pd.to_datetime(pd.Series(times, dtype=float), unit="s", utc=True).dt.tz_convert(zone).dt.strftime(format)


def show_links(study: Study) -> None:
    ended_too = st.toggle("Show expired and revoked links too")
    listed = [link for link in reversed(links.list_links(study)) if ended_too or link.state == "valid"]
    mine = study.actor.link
    table = pd.DataFrame(
        {
            "For": [f"{link.name} (this browser)" if link.key == mine else link.name for link in listed],
            "Link ends with": [f"…{link.ending}" if link.ending else "" for link in listed],
            "Role": [link.role for link in listed],
            "State": [link.state for link in listed],
            "Made": _in_browser_zone([link.at for link in listed]),
            "Expires": _in_browser_zone([link.expires_at for link in listed], "%Y-%m-%d").fillna("never"),
            "Last opened": _in_browser_zone([link.opened_at for link in listed]).fillna(""),
        }
    ).drop(columns=[] if ended_too else "State")
    # Rows are ticked by position, so a list that changed must start without ticks.
    key = f"links {hash(tuple((link.key, link.state, link.expires_at) for link in listed))}"
    ticked = st.dataframe(table, hide_index=True, on_select="rerun", key=key).selection.rows
    keys = [listed[row].key for row in ticked if listed[row].key != mine]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Revoke", icon=":material/link_off:", disabled=not keys, on_click=links.revoke_link, args=(study, *keys)
        )
        with st.popover("Let expire", icon=":material/schedule:", disabled=not keys, key=f"expire {key}"):
            for label, days in {"Now": 0, **_LIFETIMES}.items():
                st.button(
                    label, type="tertiary", on_click=links.expire_link, args=(study, *keys), kwargs={"days": days}
                )
        st.caption("Tick links to change them, other than this browser's. Revoking also closes open pages.")
