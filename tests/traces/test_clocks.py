from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from modedetect.traces.clocks import zone_shifts

ZONES = st.sampled_from(["UTC", "Europe/Amsterdam", "Europe/London", "America/New_York", "Asia/Kathmandu"]).map(
    ZoneInfo
)
CLOCK_CHANGES = st.sampled_from([1_711_846_800, 1_729_990_800, 1_710_054_000, 1_730_613_600])


@given(ZONES, ZONES, CLOCK_CHANGES, st.integers(-40_000, 40_000))
def test_a_shift_gives_the_instant_at_which_the_true_zones_clock_read_the_same(taken, true, change, offset):
    t = change + offset
    shifts, changes = zone_shifts(np.array([change - 50_000.0]), np.array([change + 50_000.0]), taken, true)
    expected = datetime.fromtimestamp(t, taken).replace(tzinfo=true).timestamp()
    assert t + shifts[np.searchsorted(changes, t, "right")] == expected
