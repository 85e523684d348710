"""Adding what the sensors read to a participant's rows of an exported table."""

from collections.abc import Iterator, Sequence

import pandas as pd

from modedetect.analysis.exposure.held_readings import HeldReadings, add_series_columns, outside_spans
from modedetect.analysis.exposure.series import Series
from modedetect.study.access import Study
from modedetect.study.reporting.masking import Mask
from modedetect.study.sensors import list_series, read_held

_TABLES = ("legs", "trips", "stays", "days", "minutes")


def series_of_table(study: Study, what: str) -> list[Series]:
    """Return the series that a table has columns for."""
    return list_series(study) if what in _TABLES else []


def with_readings(
    study: Study, participant: str | None, rows: pd.DataFrame, series: Sequence[Series], mask: Mask | None
) -> pd.DataFrame:
    """Add the columns of each series. Shared rows get no readings from hidden time, which would show its true times."""

    def each() -> Iterator[tuple[Series, HeldReadings]]:
        for one in series:
            held = read_held(study, participant if len(rows) else None, one)
            yield one, outside_spans(held, mask.spans) if mask else held

    return add_series_columns(rows, each()) if series else rows
