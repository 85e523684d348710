import pandas as pd
import pytest

from modedetect.formats.contents import Question


def fixes(date, count=5, zone="Z", who=""):
    return "".join(f"{who}{date}T08:{n // 60:02}:{n % 60:02}{zone},52.{3000 + n},4.9\n" for n in range(count))


def first_times(file):
    times = pd.to_datetime(file.fixes["t"], unit="s")
    return times.groupby(times.dt.date).min().dt.strftime("%Y-%m-%d %H:%M").tolist()


def test_dates_that_may_be_a_rollover_are_asked_about_and_then_corrected_or_kept(trace):
    text = "time,lat,lon\n" + fixes("2004-10-30")
    with pytest.raises(Question, match=r"dated 2004-10-30.*2024-06-15.*\n.*--rollover yes"):
        trace(text)
    assert first_times(trace(text, rollover="yes")) == ["2024-06-15 08:00"]
    assert first_times(trace(text, rollover="no")) == ["2004-10-30 08:00"]


def test_only_the_fixes_after_a_rollover_within_a_file_are_corrected(trace):
    text = "time,lat,lon\n" + fixes("2019-04-06") + fixes("1999-08-22")
    assert first_times(trace(text, rollover="yes")) == ["2019-04-06 08:00", "2019-04-07 08:00"]


def test_local_times_get_the_offset_of_their_true_date(trace):
    text = "time,lat,lon\n" + fixes("2004-11-15", zone="")  # Winter, but really 1 July.
    assert first_times(trace(text, rollover="yes", timezone="Europe/Amsterdam")) == ["2024-07-01 06:00"]


@pytest.mark.parametrize(
    ("date", "count"), [("1980-01-06", 1), ("1980-01-06", 90), ("2015-01-01", 1), ("2080-01-06", 2)]
)
def test_stray_dates_are_left_out_and_counted(trace, date, count):
    got = trace("time,lat,lon\n" + fixes(date, count) + fixes("2024-06-15", 20))
    assert (first_times(got), got.dropped) == (["2024-06-15 08:00"], {"a date far from all others": count})


def test_a_few_fixes_years_after_the_others_are_no_strays(trace):
    assert len(trace("time,lat,lon\n" + fixes("2017-05-01", 75) + fixes("2024-05-01", 3)).fixes) == 78


def test_a_second_wave_and_a_person_with_few_fixes_are_no_strays(trace):
    rows = fixes("2021-05-01", 11, who="A,") + fixes("2024-05-01", 99, who="A,") + fixes("2019-05-01", 2, who="B,")
    assert len(trace("participant,time,lat,lon\n" + rows).fixes) == 112
