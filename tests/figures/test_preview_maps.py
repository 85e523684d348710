import folium
import numpy as np
import pytest

from modedetect.figures.preview_maps import traces_map


@pytest.mark.parametrize("count", [1, 2, 40])
def test_one_far_off_stop_does_not_shrink_the_town_to_a_dot(count):
    town = np.c_[np.linspace(52.3, 52.34, count), np.full(count, 4.9)]
    drawn = traces_map([np.array([[0, 52.31, 4.9], [60, 52.32, 4.9]])], np.r_[[[4.9, 52.3]], town])
    [frame] = [child for child in drawn._children.values() if isinstance(child, folium.FitBounds)]
    assert frame.bounds == [town[0].tolist(), town[-1].tolist()]
