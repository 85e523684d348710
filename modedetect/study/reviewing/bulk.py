"""Preview bulk labels. Nothing is saved here: the page saves a preview as one `area` or `route` action."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from modedetect.errors import Refusal
from modedetect.modes import GAP, INDOOR, NOT_TRAVEL
from modedetect.study.access import Study, require_team
from modedetect.study.participants import recorded_days
from modedetect.study.settings import read_settings
from modedetect.study.timelines import read_path, read_timeline
from modedetect.timeline.actions import MAX_SPANS
from modedetect.timeline.areas import time_inside
from modedetect.timeline.days import clip_to_windows
from modedetect.timeline.edits import TRUTH
from modedetect.timeline.legs import trip_numbers
from modedetect.timeline.same_route import transfer_labels
from modedetect.traces.limits import TraceLimits


def preview_area(study: Study, participant: str, corners: Sequence[tuple[float, float]]) -> dict[str, Any]:
    """The `spans` that an area would make indoor; their sum on each of the `days`; and the `checked_s` it leaves."""
    require_team(study)
    inside = time_inside(read_timeline(study, participant), read_path(study, participant), corners)
    inside = inside.assign(seconds=inside["end"] - inside["start"])
    spans = inside[~inside["checked"]]
    if len(spans) > MAX_SPANS:
        raise Refusal(f"This area holds more than {MAX_SPANS:,} visits. Draw a smaller one.")
    days = recorded_days(study, participant)
    pieces = clip_to_windows(spans, days)
    seconds = pieces["end"] - pieces["start"]
    sums = pd.DataFrame({"seconds": seconds, "travel_s": seconds * ~pieces["mode"].isin(NOT_TRAVEL)})
    return {
        "spans": spans[["start", "end"]].assign(shown=spans["mode"], mode=INDOOR).to_dict("records"),
        "days": sums.groupby(days["date"].to_numpy()[pieces["window"]])
        .sum()
        .reset_index(names="date")
        .to_dict("records"),
        "checked_s": int(inside.loc[inside["checked"], "seconds"].sum()),
    }


def preview_route(study: Study, participant: str, at: int) -> list[dict[str, Any]]:
    """Return the unreviewed trips along the route of the trip at a time, with their modes `now` and new `spans`."""
    require_team(study)
    rows, path = read_timeline(study, participant), read_path(study, participant)
    rows = rows[["start", "end", "mode"]].assign(
        trip=trip_numbers(rows, read_settings(study, TraceLimits).stay_s),
        checked=rows["source"].isin(TRUTH),
        travel=~rows["mode"].isin(NOT_TRAVEL),
    )
    rows = rows[rows["trip"] >= 0]
    own = rows[rows["trip"].isin(rows.loc[(rows["start"] <= at) & (rows["end"] > at), "trip"])]
    if own.empty or (own["travel"] & ~own["checked"]).any():
        raise Refusal("Confirm or correct each leg of this trip first. Its labels are what the other trips get.")
    found = []
    for _, trip in rows[~rows["trip"].isin(rows.loc[rows["checked"], "trip"])].groupby("trip"):
        start, end = int(trip["start"].iloc[0]), int(trip["end"].iloc[-1])
        spans = transfer_labels(own, path, start, end)
        if spans is not None:
            spans = spans[spans["mode"] != GAP].to_dict("records")
            found.append({"start": start, "end": end, "now": list(trip["mode"][trip["travel"]]), "spans": spans})
    return found
