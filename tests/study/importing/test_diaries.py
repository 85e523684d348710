import pytest

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers
from modedetect.study.edits import set_label
from modedetect.study.importing.imports import import_traces
from modedetect.study.labels.diaries import DiaryOptions, import_labels
from modedetect.study.labels.diary_checks import fit_of_labels
from modedetect.study.labels.imported import label_imports, map_modes, remove_labels, shift_labels, unknown_modes
from modedetect.study.participants import participants
from tests.study.walks import at, hints, labels, table, walk, write

MORNING, NOON = "007,2024-06-04 10:00,2024-06-04 10:20,walk", "007,2024-06-04 14:30,2024-06-04 15:00,bike"
BOTH = [(at("08:00"), at("08:20"), "walk"), (at("12:30"), at("13:00"), "bike")]


@pytest.fixture
def walked(empty_study, tmp_path):
    """007 travels in Amsterdam at 10:00 and 14:30 local time."""
    import_traces(empty_study, [write(tmp_path / "007.csv", walk("08:00", 20), walk("12:30", 30, speed=4))])
    return empty_study


@pytest.fixture
def diary(walked, tmp_path):
    def add(*rows, answers=None, name="diary.csv", header="participant,start,end,mode", **options):
        return import_labels(walked, table(tmp_path / name, header, *rows), answers, DiaryOptions(**options))[0]

    return add


def test_each_participants_times_are_local_to_them(walked, diary, tmp_path):
    import_traces(walked, [write(tmp_path / "H.csv", walk("03:00", 20, lon=105.8).eval("lat = lat - 31.3"))])
    outcome = diary(MORNING, NOON, MORNING.replace("007", "H"))
    assert (outcome.labels, outcome.warnings) == (3, [])
    assert (labels(walked, "007"), labels(walked, "H")) == (BOTH, [(at("03:00"), at("03:20"), "walk")])
    assert diary(NOON, MORNING, name="sorted otherwise.csv").status == "unchanged"


def test_an_id_that_lost_its_zeros_is_matched_and_said(walked, diary):
    assert diary(MORNING[2:], NOON[2:]).warnings == ["IDs were matched to the study's: 7 as 007."]
    assert (participants(walked), labels(walked, "007")) == (["007"], BOTH)


def test_an_id_that_fits_two_participants_is_refused(walked, diary, tmp_path):
    import_traces(walked, [write(tmp_path / "07.csv", walk("09:00"))])
    assert diary(MORNING[2:]).cause.startswith("The ID 7 could be 007 or 07")


def test_local_times_of_an_unknown_id_are_never_guessed(walked, diary):
    assert "--timezone" in hints(diary(NOON.replace("007", "X")))
    outcome = diary(MORNING, NOON.replace("007", "X"))
    assert (outcome.labels, sum(outcome.dropped.values()), participants(walked)) == (1, 1, ["007"])
    assert outcome.warnings[0].startswith("Line 3: left out, since no participant with fixes is called X")


def test_labels_with_an_offset_wait_for_their_traces(walked, diary):
    assert "No participant with fixes is called X" in diary("X,2024-06-04T08:00Z,2024-06-04T08:20Z,bus").warnings[0]
    assert labels(walked, "X") == [(at("08:00"), at("08:20"), "bus")]


def test_a_table_without_ids_goes_by_its_name_or_the_option(walked, diary):
    row, header = MORNING[4:], "start,end,mode"
    assert "--participant" in hints(diary(row, header=header))
    assert diary(row, header=header, name="7.csv").labels == 1
    assert diary(NOON[4:], header=header, participant="007").labels == 1
    assert labels(walked, "007") == BOTH


def test_rows_that_overlap_run_backwards_or_cover_no_fixes_are_named(diary):
    others = ["10:10,2024-06-04 10:15", "12:00,2024-06-04 11:00", "20:00,2024-06-04 20:05"]
    remarks = " ".join(diary(MORNING, NOON, *(f"007,2024-06-04 {times},bus" for times in others)).warnings)
    for remark in ("Lines 2 and 4 overlap", "Line 5: left out, with an end before", "Line 6: no fixes"):
        assert remark in remarks


def test_a_diary_that_fits_only_when_shifted_is_pointed_out_and_the_right_reading_replaces_it(walked, diary):
    assert "made 2 hours earlier" in diary(MORNING, NOON, answers=Answers("UTC")).warnings[0]
    outcome = diary(MORNING, NOON, answers=Answers("UTC"), shift_hours=-2)
    assert outcome.warnings == ["It takes the place of 2 labels from an earlier import."]
    assert labels(walked, "007") == BOTH


def test_stored_labels_can_be_checked_shifted_removed_and_brought_back(walked, diary):
    diary(MORNING, NOON, answers=Answers("+05:00"))
    assert fit_of_labels(walked, "007", label_imports(walked)["edits"][0]).shift_hours == 3
    shift_labels(walked, label_imports(walked), 3)
    assert (labels(walked, "007"), label_imports(walked)["name"].tolist()) == (BOTH, ["diary.csv"])
    assert diary(MORNING, NOON, answers=Answers("+05:00")).status == "unchanged"
    remove_labels(walked, label_imports(walked))
    assert labels(walked, "007") == []
    assert diary(MORNING, NOON, answers=Answers("+05:00")).labels == 2


def test_an_edited_diary_adds_up_unless_it_replaces(walked, diary):
    diary(MORNING)
    assert "--replace" in hints(diary(NOON))
    assert labels(walked, "007") == BOTH
    diary(NOON, replace=True)
    assert labels(walked, "007") == BOTH[1:]


def test_replacing_a_diary_spares_another_participants_of_the_same_name(walked, diary):
    diary("X,2024-06-04T08:00Z,2024-06-04T08:20Z,bus")
    diary(MORNING)
    diary(NOON, replace=True)
    assert (labels(walked, "007"), len(labels(walked, "X"))) == (BOTH[1:], 1)


def test_someone_who_was_deleted_from_a_diary_in_its_third_version_loses_their_labels(walked, diary):
    other = "X,2024-06-04T08:00Z,2024-06-04T08:20Z,bus"
    diary(MORNING, other)
    assert diary(MORNING, NOON, other, name="second.csv", ask=True).question.choices == ["diary.csv"]
    diary(MORNING, NOON, other, name="second.csv", replaces="diary.csv")
    diary(NOON, name="second.csv", replace=True)
    assert (participants(walked), labels(walked, "007")) == (["007"], BOTH[1:])


def test_an_import_never_overrides_a_correction(walked, diary):
    set_label(walked, "007", "2024-06-04T08:00Z", "2024-06-04T08:20Z", "bus")
    assert diary(MORNING, NOON).warnings == ["Line 2: a person said otherwise in Review, and that stands."]
    assert [mode for *_, mode in labels(walked, "007")] == ["bus", "bike"]


def test_an_unknown_name_counts_as_other_until_it_is_mapped(walked, diary):
    diary(MORNING.replace("walk", "Xe ôm"))
    assert (unknown_modes(walked), labels(walked, "007")[0][2]) == ({"Xe ôm": 1}, "other")
    with pytest.raises(Refusal, match="no mode 'rocket'"):
        map_modes(walked, {"xe ôm": "rocket"})
    map_modes(walked, {"xe ôm": "car"})
    map_modes(walked, {"XE ÔM": "Motorbike"})
    assert (unknown_modes(walked), labels(walked, "007", "wording")[0][2:]) == ({}, ("motorcycle", "Xe ôm"))
