import numpy as np
import pandas as pd

from modedetect.analysis.scoring.thresholds import fit_limits
from modedetect.figures.rule_regions import regions
from modedetect.methods.rules import mode_by_rules
from modedetect.methods.settings import RuleLimits


def test_fitting_moves_only_the_threshold_that_was_wrong():
    rows = [(2, 1, "walk"), (7.5, 3.5, "bike"), (11, 5, "motorcycle"), (11, 3.5, "motorcycle"), (20, 10, "car")]
    legs = pd.DataFrame(rows, columns=["p95_speed", "median_speed", "mode"]).assign(near_stops=0)
    fitted = fit_limits(legs, RuleLimits(stop_m=50))
    assert mode_by_rules(legs, fitted).tolist() == legs["mode"].tolist()
    assert 7.5 < fitted.bike_p95 < 8
    assert fitted == RuleLimits(stop_m=50, bike_p95=fitted.bike_p95)


def test_the_drawn_regions_have_the_areas_of_the_papers_table():
    cells = regions(RuleLimits())
    area = (cells["right"] - cells["left"]) * (cells["top"] - cells["bottom"])
    assert np.isclose(area[cells["mode"] == "walk"].sum(), 3.5 * 2)
    assert np.isclose(area[cells["mode"] == "bike"].sum(), 6 * 4 - 3.5 * 2)
    assert cells.loc[cells["mode"] == "car", ["left", "bottom"]].min().tolist() == [6, 12]
    bus = cells[cells["near_stops"] == "bus"]
    assert (bus["left"].min(), bus["top"].max()) == (3.5, 15)
