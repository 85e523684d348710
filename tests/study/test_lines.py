import io
import zipfile

import pandas as pd
import pytest

from modedetect.errors import Forbidden
from modedetect.exports.sharing import Sharing
from modedetect.formats.transit.map_grid import SQUARES
from modedetect.store.maps import stops
from modedetect.study.access import require_participant
from modedetect.study.importing.imports import store_fixes
from modedetect.study.importing.stops import remove_stops, stop_sources
from modedetect.study.people.my_trips import my_day
from modedetect.study.people.own_data import zip_own_data
from modedetect.study.reporting.exports import export, table
from modedetect.study.reviewing.leg_predictions import leg_details
from modedetect.study.settings import change_settings
from tests.bus_lines import ODD_NAME, RIDE, add_rider
from tests.journeys import journey
from tests.people import action, apply_actions, study_as
from tests.renaming import rename

FOUND, NOTHING = [ODD_NAME, "2000 m", "4500 m"], ["", "", ""]


@pytest.fixture
def rider(empty_study):
    return add_rider(empty_study)


def lines(study, **options):
    return table(study, "legs", **options)[["line", "board_stop", "alight_stop"]].to_numpy().tolist()


def choice(name, mode="bus"):
    return action("line", *RIDE, shown=mode, text=name)


def test_legs_name_a_rides_line_and_stops_as_text_while_the_study_has_the_line(rider, tmp_path):
    assert lines(rider) == lines(rider) == [NOTHING, FOUND, NOTHING]
    export(rider, "legs", tmp_path / "legs.csv")
    assert pd.read_csv(tmp_path / "legs.csv")["line"][1] == f"'{ODD_NAME}"
    remove_stops(rider, int(stop_sources(rider)["key"][0]))
    assert lines(rider) == [NOTHING] * 3
    assert leg_details(rider, "P1", *RIDE)["lines"] is None


def test_a_choice_of_line_can_be_undone_outlasts_a_rename_and_holds_only_for_its_mode(rider):
    before, none = pd.Timestamp.now("UTC"), choice("")
    apply_actions(rider, "P1", choice("7"), none)
    assert lines(rider)[1] == NOTHING
    apply_actions(rider, "P1", action("undo", target=none["id"]))
    assert lines(rider)[1] == ["7", *FOUND[1:]]
    assert lines(rider, as_of=before)[1] == FOUND
    rename(rider, {"bus": "coach"})
    assert lines(rider)[1][0] == "7"
    apply_actions(rider, "P1", action("label", *RIDE, mode="train"))
    assert lines(rider)[1] == NOTHING


def test_a_shared_table_has_no_line_for_a_leg_that_enters_a_circle_even_a_chosen_one(rider):
    assert lines(rider, share=True)[1] == FOUND
    apply_actions(rider, "P1", choice("7"))
    change_settings(rider, Sharing, hidden_m=2000)
    assert lines(rider, share=True) == [NOTHING] * 3


def test_a_participant_sees_the_line_but_cannot_choose_it_and_a_blind_rater_sees_none(rider):
    participant = study_as(rider, "participant", "P1")
    assert my_day(participant, "2025-06-15")["lines"] == [
        {"start": RIDE[0], "end": RIDE[1], "mode": "bus", "line": ODD_NAME}
    ]
    with pytest.raises(Forbidden):
        apply_actions(participant, "P1", choice("my own words"))
    candidates = leg_details(rider, "P1", *RIDE)["lines"]["candidates"]
    assert [(one["name"], one["halts"], one["stops"]) for one in candidates] == [(ODD_NAME, 4, 4), ("7", 1, 1)]
    assert leg_details(rider, "P1", *RIDE, blind=True)["lines"] is None


def test_a_trace_in_a_square_that_was_kept_for_another_is_told_of_no_line_or_stop_there(rider):
    [file], participant = stops.read(rider.folder), study_as(rider, "participant", "P1")
    remove_stops(rider, int(stop_sources(rider)["key"][0]))
    store_fixes(rider, "P2", "logger", journey((600, 1), origin=(52, 5)))

    def keep_for(id):
        squares = SQUARES.at(file.stops["lat"], file.stops["lon"]).tolist()
        stops.add(rider.folder, "extract", file, {square: [require_participant(rider, id)] for square in squares})
        assert lines(rider)[1] == FOUND
        with zipfile.ZipFile(io.BytesIO(zip_own_data(participant))) as download:
            own = pd.read_csv(download.open("legs.csv"))["board_stop"].dropna().tolist()
        return len(my_day(participant, "2025-06-15")["lines"]), own

    assert keep_for("P2") == (0, [])
    assert keep_for("P1") == (1, ["2000 m"])
