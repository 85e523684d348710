import time

import pytest

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers
from modedetect.study.importing.deployments import deployments, import_deployments, remove_deployments, waves
from modedetect.study.importing.imports import import_traces
from modedetect.study.importing.recordings import correct_zone, list_recordings, move_recordings
from modedetect.study.participants import participants
from modedetect.study.people.withdrawal import withdraw
from tests.study.walks import at, hints, labels, table, times, walk, write

HEADER = "device,participant,wave,from,to"
ANN, BOB = "L7,Ann,1,2024-06-04 07:00,2024-06-04 09:00", "L7,Bob,2,2024-06-04 11:05,2024-06-04 14:00"
UTC = Answers("UTC")


def deploy(study, tmp_path, *rows, **options):
    return import_deployments(study, table(tmp_path / "table.csv", HEADER, *rows), UTC, **options)[0]


def logger(tmp_path, name="L7.csv", **columns):
    """Ann walks at 08:00. The courier drives from 11:00, and hands the logger to Bob on a bus at 11:05."""
    rows = walk("08:00").assign(mode="walk"), walk("11:00", 5).assign(mode=""), walk("11:05", 20).assign(mode="bus")
    return write(tmp_path / name, *rows, **columns)


def holders(study):
    rows = list_recordings(study).fillna({"participant": "nobody"})
    return dict(zip(rows["participant"], rows["fixes"], strict=True))


@pytest.mark.parametrize("table_first", [True, False])
@pytest.mark.parametrize(
    ("name", "columns"), [("L7.csv", {}), ("l07_2024-06-05.csv", {}), ("L7/a.csv", {}), ("all.csv", {"device": "L7"})]
)
def test_a_loggers_file_and_its_labels_are_divided_in_either_order(empty_study, tmp_path, table_first, name, columns):
    logger(tmp_path / "in", name, **columns)
    steps = [lambda: deploy(empty_study, tmp_path, ANN, BOB), lambda: import_traces(empty_study, [tmp_path / "in"])]
    for step in steps if table_first else steps[::-1]:
        step()
    assert participants(empty_study) == ["Ann", "Bob"]
    assert holders(empty_study) == {"Ann": 60, "nobody": 30, "Bob": 120}
    assert times(empty_study, "Bob") == walk("11:05", 20)["t"].tolist()
    assert labels(empty_study, "Bob") == [(at("11:05"), at("11:24:51"), "bus")]
    assert deployments(empty_study)["fixes"].tolist() == [60, 120]
    assert import_traces(empty_study, [tmp_path / "in"])[0].status == "unchanged"


@pytest.fixture
def divided(empty_study, tmp_path):
    deploy(empty_study, tmp_path, ANN, BOB)
    assert import_traces(empty_study, [logger(tmp_path)])[0].outside == 30
    return empty_study


def test_waves_are_the_deployments_intervals(divided):
    assert list(waves(divided).itertuples(index=False, name=None)) == [
        ("Ann", "1", at("07:00"), at("09:00")),
        ("Bob", "2", at("11:05"), at("14:00")),
    ]


def test_a_later_table_adds_up_and_wins_for_the_same_device_and_time(divided, tmp_path):
    assert deploy(divided, tmp_path, ANN).status == "unchanged"
    deploy(divided, tmp_path, BOB.replace("Bob", "Cas"))
    assert holders(divided) == {"Ann": 60, "nobody": 30, "Cas": 120}
    assert (participants(divided), labels(divided, "Cas")[0][2]) == (["Ann", "Cas"], "bus")
    deploy(divided, tmp_path, ANN, replace=True)
    assert holders(divided) == {"Ann": 60, "nobody": 150}
    deploy(divided, tmp_path, BOB)
    assert (participants(divided), labels(divided, "Bob")[0][2]) == (["Ann", "Bob"], "bus")


def test_labels_outside_every_deployment_make_no_participant_and_an_earlier_table_can_be_looked_up(divided, tmp_path):
    before = time.time()
    deploy(divided, tmp_path, ANN, replace=True)
    assert participants(divided) == ["Ann"]
    assert waves(divided.as_of(before))["participant"].tolist() == ["Ann", "Bob"]


def test_without_the_table_the_file_is_whole_again(divided):
    remove_deployments(divided)
    assert (holders(divided), len(labels(divided, "L7"))) == ({"L7": 210}, 2)


def test_a_corrected_zone_divides_the_file_anew(divided):
    correct_zone(divided, [1], "-01:00")  # The walk is now at 09:00, just after Ann's time.
    assert holders(divided) == {"nobody": 60, "Bob": 150}


def test_a_divided_file_cannot_be_moved_and_other_files_are_left_alone(divided, tmp_path):
    with pytest.raises(Refusal, match="deployments say"):
        move_recordings(divided, [1], "Cas")
    import_traces(divided, [write(tmp_path / "Dee.csv", walk("20:00"))])
    assert len(times(divided, "Dee")) == 60


def test_withdrawal_erases_a_deployment_and_never_hands_the_rest_to_the_logger(divided, tmp_path):
    for wearer in ("Ann", "Bob"):
        withdraw(divided, wearer)
        assert not any(wearer.encode() in p.read_bytes() for p in divided.folder.path.glob("*.sqlite*"))
    deploy(divided, tmp_path, "L8,Cas,1,2024-06-04,2024-06-05")
    correct_zone(divided, [1], "+01:00")
    assert (participants(divided), holders(divided)) == ([], {"nobody": 30})
    assert "withdrew" in deploy(divided, tmp_path, ANN).cause


def test_where_devices_and_people_share_numbers_a_named_participant_is_no_device(empty_study, tmp_path):
    deploy(empty_study, tmp_path, "1,2,,2024-06-04,2024-06-04", "2,1,,2024-06-04,2024-06-04")
    paths = [write(tmp_path / "1.csv", walk("08:00")), write(tmp_path / "phone.csv", walk("09:00"), participant="1")]
    import_traces(empty_study, paths)
    assert (times(empty_study, "2")[0], times(empty_study, "1")[0]) == (at("08:00"), at("09:00"))
    move_recordings(empty_study, [2], "2")
    assert len(times(empty_study, "2")) == 120


def test_a_table_in_local_time_asks_for_the_zone(empty_study, tmp_path):
    assert "--timezone" in hints(import_deployments(empty_study, table(tmp_path / "t.csv", HEADER, ANN))[0])
