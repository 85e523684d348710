import pandas as pd
import pytest

from modedetect.analysis.travel.attribute_groups import attribute_groups


def groups(*values):
    return attribute_groups(pd.Series(values, dtype=str))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["1,200", "950", "12,500.5"], ["950", "1200", "12500.5"]),
        (["1.200", "950", "1 500", "2\xa0000"], ["950", "1200", "1500", "2000"]),
        (["1.200,5", "2.000"], ["1200.5", "2000"]),
        (["1,200", "1,75"], ["1.2", "1.75"]),
        (["0,125", "1,200"], ["0.125", "1.2"]),
        (["1.750", "1.625", "2"], ["1.625", "1.75", "2"]),
        (["2", "1", "3+", "1"], ["1", "2", "3+"]),
        (["Male", "male", "Male", "unknown", "f"], ["f", "Male", "unknown"]),
        (["", "NA"], []),
    ],
)
def test_the_whole_column_decides_how_its_values_are_read(values, expected):
    assert groups(*values).cat.categories.tolist() == expected


def test_ages_are_cut_into_thirds_though_one_is_unknown():
    found = groups(*map(str, range(20, 29)), "Unknown", "65+")
    assert found.cat.categories.tolist() == ["20 to 22", "23 to 25", "26 to 28", "65+"]
    assert (found[8], 9 in found.index) == ("26 to 28", False)
