"""Which of a person's devices is followed, from files to the fixes that cleaning receives."""

import json

import numpy as np
import pandas as pd
import pytest

from modedetect import api
from modedetect.intervals import DAY_S, FOREVER
from modedetect.study.fixes import read_fixes
from modedetect.traces.devices import NOT_FOLLOWED
from tests.journeys import METRES_A_DEGREE, journey

HOUR = 3600
MIDNIGHT = 1_749_945_600
AT_HOME = [(DAY_S, 0)]


def commute(*at_work):
    """A day with a drive of 6 km to work at 8, and back at 16:10."""
    return [(8 * HOUR, 0, *at_work), (600, 10), (8 * HOUR, 0, *at_work), (600, -10), (8 * HOUR - 1200, 0)]


def device(mark, parts, spacing_s=60, start=0):
    """Its fixes carry `mark` as their accuracy, by which a test knows them again."""
    fixes = journey(*parts, spacing_s=spacing_s, jitter_m=mark / 2, origin=(47, 19), start=MIDNIGHT + start + mark)
    return fixes[["t", "lat", "lon"]].assign(accuracy=mark)


@pytest.fixture
def imported(tmp_path):
    """Imports tables or texts by file name for one person, and gives the fixes of an interval."""

    def load(files, **options):
        paths = [tmp_path / name for name in files]
        for path, content in zip(paths, files.values(), strict=True):
            path.write_text(content if isinstance(content, str) else content.to_csv(index=False))
        study = api.open_study(tmp_path / "study", create=True)
        api.import_traces(study, paths, participant="p", **options)
        return lambda start=-FOREVER, end=FOREVER: read_fixes(study, "p", MIDNIGHT + start, MIDNIGHT + end)

    return load


def followed(fixes):
    return fixes[fixes["device"] != NOT_FOLLOWED]


def marks(fixes):
    return set(followed(fixes)["accuracy"])


def changes(fixes):
    return np.count_nonzero(np.diff(followed(fixes)["device"]))


def by_day(name, fixes):
    return {f"{day:.0f} {name}.csv": rows for day, rows in fixes.groupby(fixes["t"] // DAY_S)}


@pytest.mark.parametrize(("phone_s", "tablet_s"), [(60, 60), (600, 10), (5, 3 * HOUR)])
def test_the_phone_that_travels_is_followed_however_often_the_tablet_at_home_logs(imported, phone_s, tablet_s):
    phone, tablet = device(5, commute(), phone_s), device(6, AT_HOME, tablet_s)
    read = imported({"a.csv": tablet, "b.csv": phone})
    assert len(read()) == len(phone) + len(tablet)
    assert (marks(read(HOUR, 23 * HOUR)), marks(read(12 * HOUR, 13 * HOUR))) == ({5}, {5})


def test_devices_in_one_google_file_are_told_apart_and_the_carried_one_differs_by_day(imported):
    both = pd.concat([device(5, commute() + AT_HOME), device(6, AT_HOME + commute(), 240)]).sort_values("t")
    places = [
        {"timestamp": t, "latitudeE7": round(lat * 1e7), "longitudeE7": round(lon * 1e7), "accuracy": n, "deviceTag": n}
        for t, lat, lon, n in both.itertuples(index=False)
    ]
    read = imported({"Records.json": json.dumps({"locations": places})})
    assert (marks(read(8 * HOUR, 17 * HOUR)), marks(read(32 * HOUR, 41 * HOUR))) == ({5}, {6})
    assert changes(read(HOUR, 47 * HOUR)) == 1


def test_a_tablet_at_home_does_not_fill_the_silence_of_a_phone_at_work(imported):
    read = imported({"phone.csv": device(5, commute("silent"), 15), "tablet.csv": device(6, AT_HOME)})
    assert marks(read(8 * HOUR + 60, 16 * HOUR + 1200)) == {5}


def test_a_tablet_at_home_does_not_hide_trips_that_the_phone_did_not_see(imported):
    unseen = [(8 * HOUR, 0), (HOUR, 2, "silent"), (HOUR, 0), (HOUR, -2, "silent"), (HOUR, 0)]
    read = imported({"phone.csv": device(5, unseen), "tablet.csv": device(6, AT_HOME)})
    assert marks(read(8 * HOUR, 11 * HOUR + 60)) == {5}


def test_a_whole_day_away_stays_with_the_phone_though_each_day_is_a_file_of_its_own(imported):
    away = [(20 * HOUR, 0), (HOUR, 20), (2 * DAY_S, 0), (HOUR, -20), (HOUR, 0)]
    files = by_day("phone", device(5, away, 300)) | by_day("tablet", device(6, [(71 * HOUR, 0)]))
    assert marks(imported(files)(DAY_S, 2 * DAY_S)) == {5}


def test_a_tablet_is_not_followed_when_the_phone_dies_elsewhere_or_when_it_strays(imported):
    tablet = device(6, AT_HOME)
    tablet.loc[30::60, "lat"] += 3000 / METRES_A_DEGREE
    read = imported({"phone.csv": device(5, [*commute()[:2], (4 * HOUR, 0)]), "tablet.csv": tablet})
    assert marks(read(8 * HOUR, DAY_S)) == {5}


def test_a_watch_is_followed_for_a_run_on_which_the_phone_stays_at_home(imported):
    run = device(5, [(900, 3), (900, -3)], 5, start=10 * HOUR)
    read = imported({"watch.csv": run, "phone.csv": device(6, AT_HOME)})
    assert (followed(read())["accuracy"] == 5).sum() == len(run)
    assert (marks(read(0, 9 * HOUR)), marks(read(11 * HOUR, DAY_S))) == ({6}, {6})


def test_of_two_devices_carried_together_the_finer_is_followed_until_it_stops(imported):
    logger, phone = device(5, commute()[:3], 5), device(6, commute())
    read = imported({"logger.csv": logger, "phone.csv": phone})
    assert (marks(read(0, 9 * HOUR)), marks(read(16 * HOUR + 700, DAY_S)), changes(read())) == ({5}, {6}, 1)
    assert np.diff(followed(read())["t"]).max() <= 120


@pytest.mark.parametrize("overlap", [0, 1, 3, 300])
def test_successive_files_and_overlapping_copies_are_one_device(imported, overlap):
    whole = device(5, commute())
    fixes = followed(imported({"morning.csv": whole[: 485 + overlap], "the rest.csv": whole[485:]})())
    assert (sorted(set(fixes["t"])), changes(fixes)) == (whole["t"].tolist(), 0)


def test_a_file_that_names_another_device_is_a_change(imported):
    whole = device(5, commute())
    read = imported({"a.csv": whole[:600].assign(device="old"), "b.csv": whole[700:].assign(device="new")})
    assert (len(followed(read())), changes(read())) == (len(whole) - 100, 1)


@pytest.mark.parametrize("seed", range(5))
def test_any_devices_keep_every_fix_once_and_only_one_is_followed_at_a_time(imported, seed):
    random, tables = np.random.default_rng(seed), {}
    for mark in (5, 6, 7):
        parts = [
            (random.integers(60, 8 * HOUR), random.choice([0, 0, 0.5, -0.5])) for _ in range(random.integers(1, 6))
        ]
        tables[f"{mark}.csv"] = device(mark, parts, random.choice([60, 600, 7200]), random.integers(HOUR) * 10)
    fixes = imported(tables, same_person=True)()
    assert fixes["t"].tolist() == sorted(pd.concat(tables.values())["t"])
    assert (np.diff(followed(fixes)["t"]) > 0).all()
