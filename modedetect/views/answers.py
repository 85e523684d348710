"""On the Study page: who has answered which days in My trips, and how long after the trips."""

from urllib.parse import urlencode

import pandas as pd
import streamlit as st

from modedetect.study.access import Study
from modedetect.study.people.answers import answers_by_day, invited_participants
from modedetect.views.downloads import csv_button

_DELAY = st.column_config.NumberColumn(
    "Hours after the trip", format="%,.1f", help="The median time from the end of a trip to its first answer."
)


def show_answers(study: Study) -> None:
    people = invited_participants(study)
    if not people:
        return
    days = answers_by_day(study)
    days = days.assign(answered=days["answered"].astype(bool), delay_h=days.pop("delay_s").astype(float) / 3600)
    st.subheader("Participants' own answers")
    st.caption(
        f"Days answered in My trips: {days['answered'].sum():,} of {len(days):,}. "
        f"Participants with a link: {len(people):,}."
    )
    by_person, by_day = st.tabs(["By participant", "By day"])
    with by_person:
        _by_participant(days, people)
    with by_day:
        _by_day(days)
        if study.actor.role == "owner":
            csv_button(days, "answers")


def _by_participant(days: pd.DataFrame, people: list[str]) -> None:
    everyone, done = days.groupby("participant"), days[days["answered"]].groupby("participant")
    table = pd.DataFrame(
        {
            "Days answered": done.size(),
            "Days asked": everyone.size(),
            "Trips waiting": everyone["open"].sum(),
            "Newest day answered": done["date"].max(),
            "delay_h": everyone["delay_h"].median(),
        }
    ).reindex(pd.Index(people, name="Participant"))
    counts = dict.fromkeys(["Days answered", "Days asked", "Trips waiting"], 0)
    st.dataframe(table.fillna(counts), column_config={"delay_h": _DELAY}, placeholder="–")


def _by_day(days: pd.DataFrame) -> None:
    state = pd.Series("Not yet", days.index).mask(days["delay_h"].notna(), "In part").mask(days["answered"], "✓ Yes")
    site = (st.context.url or "").rpartition("/")[0]
    queries = [urlencode({"participant": id, "day": date}) for id, date in days[["participant", "date"]].to_numpy()]
    table = days.assign(answered=state, review=[f"{site}/review?{query}" for query in queries])
    names = {"participant": "Participant", "date": "Day", "answered": "Answered", "trips": "Trips", "open": "Waiting"}
    st.dataframe(
        table.sort_values(["date", "participant"], ascending=[False, True]),
        hide_index=True,
        column_order=[*names, "delay_h", "review"],
        column_config={**names, "delay_h": _DELAY, "review": st.column_config.LinkColumn("", display_text="Review")},
        placeholder="–",
    )
