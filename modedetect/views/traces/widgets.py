"""What the tabs of Traces share: maps, local times, and choosing rows and zones."""

import statistics
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st

from modedetect.views.settings.forms import zone_names

if TYPE_CHECKING:
    import folium

CLOCK = "%Y-%m-%d %H:%M"


def show_map(folium_map: "folium.Map", key: str, height: int = 380) -> None:
    from streamlit_folium import st_folium

    st_folium(folium_map, key, height, use_container_width=True, returned_objects=[])


def usual_zone(zones: Mapping[str, str]) -> str:
    return statistics.mode(zones.values()) if zones else "UTC"


def local_times(rows: pd.DataFrame, column: str, zones: Mapping[str, str]) -> pd.Series:
    """Format a column of times in each row's `participant`'s zone, or else in the study's commonest zone."""
    usual = usual_zone(zones)
    times = pd.to_datetime(rows[column].astype(float), unit="s", utc=True)
    groups = times.groupby(rows["participant"].map(lambda id: zones.get(id, usual)))
    parts = [group.dt.tz_convert(zone).dt.strftime(CLOCK) for zone, group in groups]
    return pd.concat(parts).reindex(rows.index) if parts else pd.Series(dtype=str)


def chosen_rows(rows: pd.DataFrame, shown: pd.DataFrame, name: str, **options: Any) -> pd.DataFrame:
    """Show a table, and return the rows that are ticked. The ticks are cleared when the table changes."""
    key = f"{name} {pd.util.hash_pandas_object(shown).sum()}"
    event = st.dataframe(shown, key=key, hide_index=True, on_select="rerun", placeholder="", **options)
    return rows.iloc[event.selection.rows]


def zone_field(label: str, key: str) -> str | None:
    return st.selectbox(
        label, zone_names(), None, key=key, accept_new_options=True, placeholder="Such as Europe/Amsterdam or +07:00"
    )
