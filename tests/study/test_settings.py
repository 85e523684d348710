import pytest

from modedetect.errors import Refusal
from modedetect.modes import Modes
from modedetect.study.demo import build_demo
from modedetect.study.modes import set_modes
from modedetect.study.participants import Habits, timezone_of
from modedetect.study.settings import About, change_settings, read_settings
from modedetect.timeline.days import Calendar


def test_the_zone_is_found_from_the_place_unless_it_is_set(study):
    assert timezone_of(study, "S01") == "Asia/Ho_Chi_Minh"
    change_settings(study, Calendar, timezone="Europe/Amsterdam")
    change_settings(study, Habits, "S02", timezone="UTC")
    assert (timezone_of(study, "S01"), timezone_of(study, "S02")) == ("Europe/Amsterdam", "UTC")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"timezone": "Hanoi"}, "Hanoi is not a time zone"),
        ({"day_start_hour": 30}, "Days start at"),
        ({"x": 1}, "no setting x"),
    ],
)
def test_a_bad_setting_is_refused_in_words_and_changes_nothing(empty_study, change, words):
    with pytest.raises(Refusal, match=words):
        change_settings(empty_study, Calendar, **change)
    assert read_settings(empty_study, Calendar) == Calendar()


@pytest.mark.parametrize("name", ["Walk", "indoor", "gap", "", "=1+1", "<b>"])
def test_a_mode_needs_a_plain_name_of_its_own(empty_study, name):
    modes = [mode.model_dump() for mode in Modes().modes]
    with pytest.raises(Refusal, match="name"):
        set_modes(empty_study, [*modes, {**modes[0], "name": name}])


def test_simulated_people_never_enter_a_real_study(empty_study):
    change_settings(empty_study, About, set_up=True)
    with pytest.raises(Refusal, match="real study"):
        build_demo(empty_study.folder.path)
