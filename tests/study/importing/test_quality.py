from modedetect.study.importing.imports import import_traces
from modedetect.study.importing.quality import by_participant, is_measured, quality
from tests.study.walks import walk, write


def test_each_local_day_has_its_hours_spacing_gaps_outliers_and_doubles(empty_study, tmp_path):
    morning = walk("08:00")
    morning.loc[30, "lon"] = 5.5
    # 00:30 UTC is 02:30 in Amsterdam, and so still the evening before.
    night, next_day = walk("2024-06-05T00:30"), walk("2024-06-05T08:00", 30, step=30)
    paths = [write(tmp_path / "a.csv", morning, night, next_day), write(tmp_path / "b.csv", next_day[:7])]
    import_traces(empty_study, paths, "A")
    assert not is_measured(empty_study)
    days = quality(empty_study)
    assert is_measured(empty_study)
    assert days.drop(columns=["participant", "start", "end"]).to_dict("list") == {
        "date": ["2024-06-04", "2024-06-05"],
        "style": ["on the move", "continuous"],
        "fixes": [120, 67],
        "recorded_s": [2 * 590, 1770],
        "spacing_s": [10, 30],
        "gaps": [1, 0],
        "longest_gap_s": [16.5 * 3600 - 590, 0],
        "outliers": [1, 0],
        "doubles": [0, 7],
    }
    assert by_participant(days)[["days", "fixes", "last"]].to_numpy().tolist() == [[2, 187, "2024-06-05"]]
