"""What each exported column means, and its unit."""

from collections.abc import Iterable, Sequence
from itertools import chain

import pandas as pd

from modedetect.analysis.exposure.series import Series
from modedetect.analysis.travel.daily_totals import column_prefix

_MEANINGS = {
    "participant": "The participant's ID, as text; a code in a table made for sharing",
    "code": "What stands for the participant in tables made for sharing",
    "start": "When it starts",
    "end": "When it ends; this moment is not part of it",
    "time": "When the fix was taken",
    "timezone": "The participant's time zone",
    "date": "The local day on which it starts; days begin at the study's hour",
    "weekday": "1 is Monday and 7 is Sunday",
    "wave": "The wave of the study, from the table of deployments",
    "mode": "The mode of transport",
    "fixes.mode": "The mode at that time, or stationary, indoor, unsure or gap",
    "labels.mode": "The mode, or stationary, indoor, unsure or other",
    "source": "detected, or from a label: confirmed, corrected, imported or bulk",
    "confidence": "The model's confidence, 0 to 1; 1 where a person checked it; otherwise missing in a hidden circle",
    "duration_s": "Time from start to end",
    "distance_m": "Distance along the smoothed trace; straight across a silence",
    "unobserved_s": "Time without fixes",
    "seen": "0 if most of the leg has no route: only the ends are known, or only a label",
    "trips.seen": "0 if most of the distance is in unseen legs",
    "time_known": "0 if the leg is unseen, could have been at another time of its silence, and nobody has checked it",
    "trips.time_known": "0 if the time of one of its legs is not known",
    "implausible": "too fast, too slow or too long for its mode, until it is corrected or accepted; otherwise empty",
    "implausible_legs": "Legs that began on this day and are implausible; the day is not checked while it has one",
    "unseen_m": "The part of the distance that is in unseen legs, measured straight",
    "unseen_km": "The part of the distance that is in unseen legs, measured straight",
    "leg": "The number of the participant's leg, from 1",
    "trip": "The number of the participant's trip, from 1",
    "stays.trip": "The trip in which this is a wait; missing between trips",
    "stay": "The number of the participant's stay, from 1",
    "purpose": "The purpose that a person gave to the trip, or else the kind of the place at its end",
    "transfers": "Changes from one motorised vehicle to another, in a trip with public transport",
    "access_mode": "The main mode before the first ride by public transport",
    "egress_mode": "The main mode after the last ride by public transport",
    "place": "The number of the participant's place, from 1; missing for a wait",
    "from_place": "The number of the place at which the trip starts",
    "to_place": "The number of the place at which the trip ends",
    "from_zone": "The smallest zone in which the trip begins; empty if there is none, or it is hidden",
    "to_zone": "The smallest zone in which the trip ends; empty if there is none, or it is hidden",
    "name": "The name that a person gave to the place; empty in a table made for sharing",
    "places.kind": "home, work or another of the purposes; other; or unknown while no home is known",
    "proposed": "1 if nobody has given the place its kind",
    "visits": "How often the participant was there",
    "line": "The short name of the line that a ride followed, or that a reviewer chose; empty where unsure",
    "board_stop": "The name of the stop at which the ride began; empty where unsure",
    "alight_stop": "The name of the stop at which the ride ended; empty where unsure",
    "main_mode": "The first in the study's ranking; else rail, if it is much of the way; else the longest distance",
    "modes": "The trip's modes, in order",
    "legs": "How many legs the trip has",
    "kind": "stationary, indoor, or wait for a stay within a trip",
    "trips": "Trips that began on this day",
    "status": "valid, or why not: no data, not carried or too few hours",
    "valid": "1 if enough of the day is accounted for",
    "counted": "1 if the day is valid and the person has enough valid days",
    "checked": "1 if the day has a label and all its travel has one, from review or imported; or it was not carried",
    "reviewed": "The same, counting only what people confirmed or corrected, and no imported labels",
    "stays.checked_s": "Time that people labelled or confirmed",
    "author": "Who gave the label",
    "role": "owner, reviewer or participant",
    "wording": "The label as it was typed or imported",
    "shown": "What the person saw there before",
    "review_order": "The order of review that led to the label",
    "present": "1 if the participant was there",
    "saved": "When the label was saved",
    "lat": "Latitude, WGS 84",
    "lon": "Longitude, WGS 84",
    **{f"{edge}_lat": f"Latitude at the {edge}, WGS 84" for edge in ("start", "end")},
    **{f"{edge}_lon": f"Longitude at the {edge}, WGS 84" for edge in ("start", "end")},
    "geometry": "The line or point, in WGS 84; empty where there are no fixes, or all are hidden",
    "logged_speed_ms": "The speed that the device logged",
    "accuracy_m": "The accuracy that the device logged",
    "left_out": "Why cleaning leaves the fix out; empty if it is used",
    "mean_kmh": "Mean speed",
    "p95_kmh": "95th percentile of speed",
    "sd_kmh": "Sample standard deviation of speed",
    "rcm": "Rate of change: the root mean square of the changes of speed",
    "rcm_standardised": "The rate of change divided by the standard deviation",
    "acceleration": "95th percentile of the changes of speed",
    "deceleration": "5th percentile of the changes of speed",
}
_TIMES = {
    "active": "Time in active modes, less halts of a minute or more, implausible legs and those of uncertain time",
    "unseen": "The part of the travel that is in unseen legs",
    "halt": "Halts of a minute or more in active modes",
    "travel": "Time in legs",
    "stay": "Time in stays",
    "wait": "Time in waits: the stays within trips",
    "home": "The part of the stays that is at home",
    "work": "The part of the stays that is at work or school",
    "unsure": "Time that is neither travel nor a stay for sure",
    "gap": "Time without data, or with the logger not carried",
    "not_carried": "The part of the gaps in which the logger was not carried",
    "day": "The length of the day, which changes when the clocks do",
    "indoor": "The part of the stays that is labelled indoor",
    "checked": "Travel that was reviewed, or has an imported label",
    "reviewed": "Travel that people confirmed or corrected",
}
_UNITS = {
    **{"s": "seconds", "min": "minutes", "m": "metres", "km": "kilometres", "kmh": "km/h", "ms": "m/s"},
    **dict.fromkeys(("lat", "lon"), "degrees"),
    **dict.fromkeys(("rcm", "acceleration", "deceleration"), "km/h per second"),
    "date": "YYYY-MM-DD",
    "utc": "UTC",
    "local": "local clock time",
}


def build_codebook(
    what: str, columns: Iterable[str], modes: Sequence[str], time_unit: str, series: Sequence[Series]
) -> pd.DataFrame:
    """Return the `column`, `unit` and `meaning` of each column. `time_unit` says how the format holds times."""
    times = _TIMES | {column_prefix(mode): f"Time in {mode} legs" for mode in modes}
    meanings = {f"{name}_{unit}": meaning for name, meaning in times.items() for unit in ("s", "min")}
    meanings |= {f"{column_prefix(mode)}_km": f"Distance in {mode} legs" for mode in modes} | {
        "travel_km": "Distance in legs"
    }
    meanings |= _MEANINGS
    units = _UNITS | dict.fromkeys(("start", "end", "time", "saved"), time_unit)
    rows, of_series = [], dict(chain.from_iterable(map(_series_columns, series)))
    for column in columns:
        name = column.removesuffix("_local").removesuffix("_utc")
        unit = units.get(column.rpartition("_")[2], "")
        rows.append((column, *(of_series.get(column) or (unit, meanings.get(f"{what}.{name}") or meanings[name]))))
    return pd.DataFrame(rows, columns=["column", "unit", "meaning"])


def _series_columns(series: Series) -> list[tuple[str, tuple[str, str]]]:
    """Return the name of each of a series' columns, with its unit and meaning."""
    value = f"Sum of {series.name}" if series.kind == "count" else f"Mean of {series.name}, weighted by time"
    shared = "in a table made for sharing, only outside the hidden circles"
    return [
        (series.value_column, (series.unit, f"{value}; missing without readings; {shared}")),
        (series.covered_column, ("seconds", f"Time that readings of {series.name} cover")),
    ]
