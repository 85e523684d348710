import datetime as dt

import pandas as pd

from modedetect.intervals import clip_to_windows
from modedetect.timeline.days import date_at, day_window, days_touching


def seconds(text):
    return int(pd.Timestamp(text).timestamp())


def test_one_in_the_morning_belongs_to_the_evening_before():
    assert date_at(seconds("2025-03-04T01:00+07:00"), "Asia/Ho_Chi_Minh", 3) == dt.date(2025, 3, 3)
    assert date_at(seconds("2025-03-04T03:00+07:00"), "Asia/Ho_Chi_Minh", 3) == dt.date(2025, 3, 4)


def test_days_on_which_the_clocks_change_are_shorter_and_longer():
    windows = [day_window(date, "Europe/Amsterdam", 3) for date in (dt.date(2024, 3, 30), dt.date(2024, 10, 26))]
    assert [(end - start) / 3600 for start, end in windows] == [23, 25]


def test_a_leg_over_the_start_of_a_day_is_shared_between_the_days():
    start, end = seconds("2025-03-04T02:50Z"), seconds("2025-03-04T03:20Z")
    days = days_touching([(start, end)], "UTC", 3)
    pieces = clip_to_windows(pd.DataFrame({"start": [start], "end": [end]}), days)
    assert days["date"][pieces["window"]].tolist() == ["2025-03-03", "2025-03-04"]
    assert (pieces["end"] - pieces["start"]).tolist() == [600, 1200]
