"""The word for how a device records, and the hours that its fixes cover."""

import pandas as pd
import pytest

from modedetect.traces.quality import quality_of_days
from tests.journeys import LIMITS, T0, journey

HOUR = 3600
DAY = (3 * HOUR, 0), (1200, 5), (5 * HOUR, 0), (1200, -5), (3 * HOUR, 0)


def described(fixes):
    day = pd.DataFrame({"start": [T0], "end": [T0 + 24 * HOUR]})
    (row,) = quality_of_days(fixes.reset_index(drop=True), day, LIMITS).itertuples()
    return row.style, round(row.recorded_s / HOUR), row.gaps


@pytest.mark.parametrize(
    ("kept", "expected"),
    [
        (lambda t: t >= 0, ("continuous", 12, 0)),
        (lambda t: t % 600 == 0, ("sparse", 12, 0)),
        (lambda t: t % 660 < 60, ("duty-cycled", 12, 0)),
        (lambda t: t.between(10_800, 12_200) | t.between(30_000, 31_400), ("on the move", 6, 0)),
        (lambda t: t.between(0, 900) | t.between(20_000, 21_000), ("intermittent", 1, 1)),
        (lambda t: t.isin([0, 5000, 10_000]), ("few fixes", 0, 2)),
    ],
)
def test_each_way_of_recording_has_its_word_hours_and_gaps(kept, expected):
    fixes = journey(*DAY, spacing_s=10)
    assert described(fixes[kept(fixes["t"] - T0)]) == expected


def test_mostly_coarse_positions_are_masts():
    assert described(journey(*DAY, spacing_s=60).assign(accuracy=1200.0))[0] == "masts"
