import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modedetect.traces.geometry import distance_m, to_plane


@pytest.mark.parametrize(
    ("points", "metres"),
    [
        ((0, 0, 1, 0), 111_195),
        ((0, 179.5, 0, -179.5), 111_195),
        ((60, 10, 60, 10.01), 556),
        ((89.5, 0, 89.5, 180), 111_195),
        ((0, 0, 0, 180), 20_015_114),
    ],
)
def test_distances_are_those_of_the_sphere(points, metres):
    assert distance_m(*points) == pytest.approx(metres, abs=1)


@given(st.floats(-80, 80), st.floats(-180, 180), st.floats(-0.01, 0.01), st.floats(-0.01, 0.01))
def test_an_unrolled_step_keeps_its_length_anywhere(lat, lon, north, east):
    lats, lons = np.array([lat, lat + north]), np.array([lon, (lon + east + 180) % 360 - 180])
    assert abs(to_plane(lats, lons)[1]) == pytest.approx(distance_m(lats[0], lons[0], lats[1], lons[1]), abs=0.02)
