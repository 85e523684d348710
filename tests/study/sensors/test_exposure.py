import numpy as np
import pandas as pd
import pytest

from modedetect.analysis.exposure.exposure_estimates import EXPOSURE_SHARE, LEVEL, TIME_SHARE, WHOLE, estimate_exposure
from modedetect.analysis.exposure.exposure_totals import AT_HOME, AT_WORK, INDOORS, UNKNOWN, exposure_totals
from modedetect.analysis.exposure.held_readings import Recorded, hold_readings
from modedetect.analysis.exposure.series import Series
from modedetect.analysis.travel.selection import Selection, select_days
from modedetect.figures.exposure import exposure_table
from modedetect.study.importing.sensors import import_sensors
from modedetect.study.reporting.exports import export, table
from modedetect.study.reporting.exposure import exposure
from modedetect.study.reporting.results import load_travel
from modedetect.study.sensors import change_series
from tests.measured_timelines import HOUR, at, measured_timeline

PM = Series(id=1, name="pm25")


def test_a_days_readings_are_summed_by_mode_and_place_and_indoors_besides():
    parts = [("stationary", 8 * HOUR), ("bus", HOUR), ("indoor", 7 * HOUR), ("gap", HOUR)]
    timeline = measured_timeline("2025-03-03T00:00Z", parts, hour=0, spacing_s=20)
    t = at("2025-03-03T00:00Z") + HOUR * np.arange(17.0)
    held = hold_readings([Recorded(t, np.array([10.0] * 8 + [50] + [20] * 7 + [30]), HOUR)], PM)
    totals = exposure_totals(timeline, PM, held).set_index("setting")[["amount", "seconds"]] / HOUR
    assert totals.T.to_dict("list") == {
        AT_HOME: [80, 8],
        "bus": [50, 1],
        AT_WORK: [140, 7],
        INDOORS: [140, 7],
        UNKNOWN: [30, 1],
    }


def test_each_person_counts_once_and_days_without_readings_do_not_count(built_study):
    chosen = select_days(load_travel(built_study), Selection())
    first, second = chosen.days["date"].unique()[:2]
    rows = [
        ("S01", first, "bus", 100, 2),
        ("S01", first, AT_HOME, 100, 10),
        ("S01", second, AT_HOME, 140, 12),
        ("S01", "1999-01-01", "bus", 999, 9),
        ("S02", first, AT_HOME, 80, 8),
        ("S02", first, INDOORS, 30, 4),
    ]
    totals = pd.DataFrame(rows, columns=["participant", "date", "setting", "amount", "seconds"]).assign(series=1)
    found = estimate_exposure(chosen, totals, PM).table.set_index(["measure", "setting"])
    # The mean days add up to 50 in 1 s of bus, and 200 in 19 s at home.
    assert found["estimate"][LEVEL].to_dict() == pytest.approx(
        {"bus": 50, AT_HOME: 200 / 19, INDOORS: 7.5, WHOLE: 12.5}
    )
    assert (found["estimate"][TIME_SHARE, "bus"], found["estimate"][EXPOSURE_SHARE, "bus"]) == pytest.approx((5, 20))
    assert found.loc[(LEVEL, "bus"), ["people", "days", "people_there"]].tolist() == [2, 3, 1]
    assert np.isnan(found["low"][LEVEL, "bus"])


def test_results_and_the_report_follow_the_readings_and_the_shared_report_leaves_them_out(study, tmp_path):
    legs = table(study, "legs").query("participant == 'S01' and mode == 'walk'")
    t = pd.date_range(legs["start"].min().floor("D"), legs["end"].max(), freq="s")
    walking = pd.IntervalIndex.from_arrays(legs["start"], legs["end"], "left").get_indexer(t) >= 0
    pd.DataFrame({"time": t.as_unit("s").asi8, "no2": np.where(walking, 0.042, 0.007)}).to_parquet(
        tmp_path / "S01.parquet"
    )
    import_sensors(study, [tmp_path / "S01.parquet"])
    levels = exposure_table(exposure(study, "no2")).set_index("Where")["no2"]
    assert (levels["walk"], levels[AT_HOME]) == ("0.0420", "0.0070")
    assert "0.0420" in export(study, "report", tmp_path / "a.html").files[0].read_text(encoding="utf-8")
    assert "<td>0.0420" not in export(study, "report", tmp_path / "b.html", share=True).files[0].read_text(
        encoding="utf-8"
    )
    change_series(study, "no2", missing=[0.007])
    assert set(exposure(study, "no2").table["setting"]) == {"walk", WHOLE}
