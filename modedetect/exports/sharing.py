"""What a table for sharing leaves out: who people are, what they typed, and the places where they often are."""

import hashlib
import hmac
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field

from modedetect.analysis.travel import timeline_tables
from modedetect.analysis.travel.measured_timeline import MeasuredTimeline
from modedetect.arrays import Bools, Floats
from modedetect.intervals import Spans, spans_of
from modedetect.settings import Section
from modedetect.timeline.other_marks import PURPOSES
from modedetect.traces.geometry import METRES_PER_DEGREE, to_xyz

SAME_PLACE_M = 150
LONG_S = 3600
"""One stay this long, or one such silence of the logger, makes a place as telling as a second visit does."""


class Sharing(Section):
    """Exports for sharing."""

    key: ClassVar[str] = "sharing"

    hidden_m: float = Field(
        250,
        ge=100,
        le=5000,
        title="Distance to hide around frequent places (m)",
        description="At least this much is removed. Raise it where homes are far apart.",
    )


def secret_of(study_secret: str, key: int, use: str) -> bytes:
    return hmac.digest(study_secret.encode(), f"{use} {key}".encode(), "sha256")


def code_of(study_secret: str, key: int) -> str:
    """A participant's code. It is the same in every export, and nothing in it comes from their ID."""
    return f"P{secret_of(study_secret, key, 'code').hex()[:10].upper()}"


@dataclass
class HiddenAreas:
    """Circles over one person's frequent places."""

    centres: Floats
    """Rows of x, y and z."""
    radius_m: float
    stays: Spans
    """The stays under the circles. A position that strays out of them still points at the place."""

    @cached_property
    def _index(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(self.centres)

    def hides(self, lat: Floats, lon: Floats) -> Bools:
        hidden, known = np.zeros(len(lat), bool), ~np.isnan(lat)
        if len(self.centres):
            apart, _ = self._index.query(to_xyz(lat[known], lon[known]), distance_upper_bound=self.radius_m)
            hidden[known] = np.isfinite(apart)
        return hidden

    def drawn_over(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table without the coordinates that lie under the circles."""
        table = table.copy()
        for pair in (["lat", "lon"], ["start_lat", "start_lon"], ["end_lat", "end_lon"]):
            if pair[0] in table:
                table.loc[self.hides(*table[pair].to_numpy(float).T), pair] = np.nan
        return table


def veil_for(timeline: MeasuredTimeline, sharing: Sharing, secret: bytes) -> HiddenAreas:
    """Each circle is pushed aside by a secret amount, so that its rim does not give away the place."""
    stays = timeline_tables.stay_table(timeline).dropna(subset="lat")
    places = _frequent(_visits(timeline, stays))
    seeds = (hashlib.sha256(secret + f"{t:.0f}".encode()).digest() for t in places["t"])
    chance = np.array([np.frombuffer(seed, "<u4")[:2] for seed in seeds]).reshape(-1, 2) / 2**32
    push = sharing.hidden_m * np.sqrt(chance[:, 0]) * np.exp(2j * np.pi * chance[:, 1]) / METRES_PER_DEGREE
    lat, lon = places["lat"].to_numpy(float), places["lon"].to_numpy(float)
    centres = to_xyz(lat + push.imag, lon + push.real / np.cos(np.radians(lat)))
    veil = HiddenAreas(centres, 2 * sharing.hidden_m + SAME_PLACE_M, spans_of(stays))
    veil.stays = spans_of(stays[veil.hides(stays["lat"].to_numpy(), stays["lon"].to_numpy())])
    return veil


def _visits(timeline: MeasuredTimeline, stays: pd.DataFrame) -> pd.DataFrame:
    """Stays, and wherever the logger was switched on or off: many people do that at their door."""
    silence = np.diff(timeline.path["t"].to_numpy(float), prepend=-np.inf, append=np.inf)
    around = np.maximum(silence[:-1], silence[1:])
    switched = timeline.path.assign(long=around >= LONG_S)[around > timeline.silence_s]
    stayed = stays.assign(t=stays["start"], long=stays["duration_s"] >= LONG_S)
    visits = pd.concat([table[["t", "lat", "lon", "long"]] for table in (switched, stayed)])
    return visits.sort_values("t", kind="stable", ignore_index=True)


def _frequent(visits: pd.DataFrame) -> pd.DataFrame:
    """The first visit to each frequent place. In time order, so that later data moves no circle."""
    from scipy.spatial import KDTree

    points, t, long = to_xyz(visits["lat"], visits["lon"]), visits["t"].to_numpy(), visits["long"].to_numpy()
    index, covered, firsts = KDTree(points), np.zeros(len(visits), bool), []
    for number, point in enumerate(points):
        if not covered[number]:
            near = index.query_ball_point(point, SAME_PLACE_M)
            if long[near].any() or np.ptp(t[near]) >= LONG_S:
                covered[near] = True
                firsts.append(number)
    return visits.iloc[firsts]


def without_words(table: pd.DataFrame) -> pd.DataFrame:
    """Free text and reviewers' names may say who someone is. Of purposes, only the listed ones stay."""
    if "purpose" in table:
        table = table.assign(purpose=table["purpose"].where(table["purpose"].isin(["", *PURPOSES]), "other"))
    if "author" in table:
        table = table.assign(author=table["role"], wording=table["mode"])
    return table
