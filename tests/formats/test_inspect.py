import json

import pytest
import typer
from typer.testing import CliRunner

from modedetect.cli.answers import answers_from
from modedetect.cli.inspect import inspect
from modedetect.errors import Refusal


@pytest.fixture
def run(tmp_path):
    app = typer.Typer()
    app.command()(inspect)

    def invoke(content, *options):
        (tmp_path / "a.csv").write_text(content)
        return CliRunner().invoke(app, [str(tmp_path / "a.csv"), *options], catch_exceptions=False).stdout

    return invoke


def test_a_trace_is_described_in_json_and_in_words(run):
    content = "time,lat,lon,speed_kmh\n2024-06-15 12:00:01.5,52.2,5.2,36\n2024-06-15 12:00:00,52.1,5.1,0\n"
    facts = json.loads(run(content, "--json", "--timezone", "europe/amsterdam"))
    expected = {"kind": "trace", "count": 2, "first_lat": 52.1, "first_lon": 5.1, "median_speed_ms": 5.0}
    assert facts.items() >= expected.items()
    assert (facts["first_utc"], facts["last_utc"]) == ("2024-06-15T10:00:00.000Z", "2024-06-15T10:00:01.500Z")
    assert run(content, "--timezone", "UTC").startswith("a.csv: 2 fixes (CSV)")


def test_points_without_times_are_stops_even_with_a_date_of_survey(run):
    facts = json.loads(run("name,lat,lon,date\nDam,52.1,5.1,2024-06-15\n", "--json"))
    assert (facts["kind"], facts["count"]) == ("stops", 1)


def test_a_refusal_names_the_file_and_the_option(run):
    with pytest.raises(Refusal, match=r"a\.csv: .*--timezone"):
        run("time,lat,lon\n2024-06-15 12:00:00,52.1,5.1\n")


@pytest.mark.parametrize(
    ("option", "value"),
    [("timezone", "../etc"), ("date_order", "dym"), ("column", ["height=Z"]), ("speed_unit", "furlongs")],
)
def test_an_option_that_means_nothing_is_refused_by_name(option, value):
    with pytest.raises(Refusal, match="--" + option.replace("_", "-")):
        answers_from(**{option: value})
