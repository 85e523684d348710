"""Propose which of a participant's places is their home, and which their work or school."""

import datetime as dt
from collections.abc import Sequence
from zoneinfo import ZoneInfo

import numpy as np

from modedetect.arrays import Bools, Floats, Ints
from modedetect.intervals import DAY_S
from modedetect.timeline.edits import Place
from modedetect.timeline.trips.places import Visits

HOME, WORK, OTHER_PLACE, UNKNOWN = "home", "work", "other", "unknown"
"""A place of no stated kind is `other` once the home is known. Until then it may be the home, and is `unknown`."""
WORKING = (WORK, "education")

NIGHT_H, MORNING_H, EVENING_H = 3, 10, 16
"""Local hours. Data that resumes before MORNING_H, or ends with an arrival after EVENING_H, has a night."""
LEAST_HOME_H = 5
DAY_SLEEPER_H = 11
"""A place without nights can be the home if it has this many hours a day."""
UNRECORDED_H = 6
"""What the unrecorded half of a night counts for."""
SHIFT_H, LONE_SHIFT_H, LONGEST_SHIFT_H = 3, 5, 14
"""A working day has between SHIFT_H and LONGEST_SHIFT_H at the place. If there is only one, it needs LONE_SHIFT_H."""
WORKING_SHARE = 0.2
"""Of the recorded days, at least this share are working days."""


def place_kinds(places: Sequence[Place], visits: Visits, place: Ints, left_at: Ints, zone: str) -> list[str]:
    """Return the kind of each place: the one that was given, or else a proposed one.

    `place` is each visit's position in `places`, or -1. `left_at` is the next departure after each visit.
    """
    kinds, at = [one.kind or "" for one in places], place >= 0
    if at.any():
        offset_s = _utc_offsets(visits.start[at], zone)
        start, end, left_at = (times[at] + offset_s for times in (visits.start, visits.end, left_at))
        place = place[at]
        # A logger that is off between arriving somewhere and leaving there again was there.
        goes_on = np.append((place[1:] == place[:-1]) & (start[1:] <= left_at[:-1]), False)
        end = np.where(goes_on & (np.roll(start, -1) - end <= DAY_S), np.roll(start, -1), end)
        if HOME not in kinds:
            _propose(kinds, HOME, _home_hours(start, end, place, len(places)))
        if not set(WORKING) & set(kinds):
            _propose(kinds, WORK, _work_hours(start, end, place, np.array(kinds) == HOME))
    return [kind or (OTHER_PLACE if HOME in kinds else UNKNOWN) for kind in kinds]


def _utc_offsets(times: Ints, zone: str) -> Ints:
    days, day = np.unique(times // DAY_S, return_inverse=True)
    noons = (dt.datetime.fromtimestamp((number + 0.5) * DAY_S, ZoneInfo(zone)) for number in days.tolist())
    return np.array([(noon.utcoffset() or dt.timedelta()).total_seconds() for noon in noons], np.int64)[day]


def _propose(kinds: list[str], kind: str, hours: Floats) -> None:
    """Give a kind to the place with the most hours among those that have none."""
    hours = hours * [not given for given in kinds]
    if hours.max() > 0:
        kinds[hours.argmax()] = kind


def _night(local: Ints) -> Ints:
    """Return how many nights have passed by each local time."""
    return np.asarray((local - NIGHT_H * 3600) // DAY_S)


def _home_hours(start: Ints, end: Ints, place: Ints, count: int) -> Floats:
    """Return the hours spent at each place that has a night, and 0 for the others.

    All hours count, so that the workplace of a night shift is not the home. So do the places where the data of a day
    ends in the evening and begins in the morning, since many loggers are off at night.
    """
    new_day = _night(start[1:]) > _night(end[:-1])
    (arrives_h, leaves_h) = (NIGHT_H + (edge - NIGHT_H * 3600) % DAY_S / 3600 for edge in (start, end))
    evening = np.append(new_day, True) & ((arrives_h >= EVENING_H) | (leaves_h >= EVENING_H + 4))
    morning = np.append(True, new_day) & ((leaves_h <= MORNING_H) | (arrives_h <= MORNING_H - 4))
    halves = evening.astype(int) + morning
    nights = np.bincount(place, _night(end) - _night(start) + halves / 2, count)
    hours = np.bincount(place, (end - start) / 3600 + UNRECORDED_H * halves, count)
    sleeps_by_day = (nights.max() >= 2) & (hours >= DAY_SLEEPER_H * (_night(end[-1]) - _night(start[0]) + 1))
    return np.where((hours >= LEAST_HOME_H) & ((nights >= max(nights.max() / 4, 1)) | sleeps_by_day), hours, 0)


def _work_hours(start: Ints, end: Ints, place: Ints, is_home: Bools) -> Floats:
    """Return the hours of the working days at each place that has enough of them, and 0 for the others.

    A stay overnight is more often a partner's home or a hotel. It is a shift only if a day at home follows it.
    """
    first = np.flatnonzero(np.append(True, (place[1:] != place[:-1]) | (start[1:] > end[:-1])))
    start, end, place = start[first], np.maximum.reduceat(end, first), place[first]
    rests = is_home[place] & (end - start >= LEAST_HOME_H * 3600) & (start % DAY_S <= MORNING_H * 3600)
    is_shift, count = (_night(end) == _night(start)) | np.append(rests[1:], False), len(is_home)
    pairs, pair = np.unique(_night(start) * count + place, return_inverse=True)
    hours, (day, place) = np.bincount(pair, (end - start) * is_shift) / 3600, np.divmod(pairs, count)
    works, is_weekday = (hours >= SHIFT_H) & (hours <= LONGEST_SHIFT_H), (day + 3) % 7 < 5  # 1970 began on a Thursday.
    days, weekdays = np.bincount(place, works, count), np.bincount(place, works & is_weekday, count)
    total = np.bincount(place, hours * works, count)
    enough = (weekdays >= 1) & ((days >= 2) | (total >= LONE_SHIFT_H)) & (days >= WORKING_SHARE * len(set(day)))
    return np.where(enough, total, 0)
