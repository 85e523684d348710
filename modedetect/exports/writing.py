"""Writing a table in the format that its file's ending names, with its codebook."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from modedetect.analysis.exposure.series import Series
from modedetect.errors import Refusal
from modedetect.exports import typed_formats
from modedetect.exports.codebook import build_codebook
from modedetect.exports.delimited import write_csv
from modedetect.exports.time_formats import with_iso_times, with_local_times, with_utc_and_local_times
from modedetect.files import atomic_write, require_replaceable

_ISO, _UTC = "ISO 8601, with the local offset", "UTC"
FORMATS = {
    ".csv": "CSV",
    ".xlsx": "Excel",
    ".dta": "Stata",
    ".parquet": "Parquet",
    ".gpkg": "GeoPackage",
    ".geojson": "GeoJSON",
}
MAP_ENDINGS = (".gpkg", ".geojson")
PrepareTimes = Callable[[pd.DataFrame], pd.DataFrame]


class TableSpec(NamedTuple):
    """The name of a table, and what the writer needs besides its rows."""

    name: str
    modes: Sequence[str]
    shape: str
    """Its kind of geometry, in the map formats."""
    provenance: Mapping[str, str]
    """Further columns for the codebook, which say where the table came from."""
    series: Sequence[Series] = ()


def checked_ending(path: Path) -> str:
    """Return the file's ending in lower case, or refuse one that names no format."""
    if (ending := path.suffix.lower()) not in FORMATS:
        raise Refusal(f"{path.name}: end the name with one of {', '.join(FORMATS)}, which chooses the format.")
    return ending


def _time_format(ending: str, what: str) -> tuple[PrepareTimes, str]:
    """Return a function that prepares a table's times for a format, and the codebook's unit for them."""
    if ending == ".gpkg":
        from modedetect.exports.geographic import with_local_texts

        return with_local_texts, _UTC
    # Labels are read back, where a second column of times would be ambiguous.
    clocks: PrepareTimes = (
        with_local_times if what != "labels" and ending in (".xlsx", ".parquet") else lambda piece: piece
    )
    if ending == ".xlsx":
        return lambda piece: with_iso_times(clocks(piece)), _ISO
    if ending == ".dta":
        return with_utc_and_local_times, _UTC
    return clocks, _UTC if ending == ".parquet" else _ISO


def write_table(pieces: Iterable[pd.DataFrame], path: Path, spec: TableSpec) -> list[Path]:
    """Write one or more pieces as one table, whole or not at all.

    Returns the table's file and the codebook's. In Excel the codebook is a second sheet instead.
    """
    ending = checked_ending(path)
    prepare, time_unit = _time_format(ending, spec.name)
    written = [path] if ending == ".xlsx" else [path, path.with_name(f"{path.stem}-{ending[1:]}-codebook.csv")]
    for target in written:
        require_replaceable(target)
    with atomic_write(path) as draft:
        prepared = map(prepare, pieces)
        first = next(prepared)
        book = build_codebook(spec.name, first.columns, spec.modes, time_unit, spec.series).assign(**spec.provenance)
        if ending == ".dta":
            book["column"] = book["column"].map(typed_formats.stata_name)
        draft.touch()  # A folder that cannot be written fails here, in the same words for every format.
        draft.unlink()
        _write(chain([first], prepared), draft, ending, book, spec)
    for codebook_path in written[1:]:
        with atomic_write(codebook_path) as draft:
            write_csv([book], draft)
    return written


def _write(pieces: Iterator[pd.DataFrame], path: Path, ending: str, book: pd.DataFrame, spec: TableSpec) -> None:
    if ending in MAP_ENDINGS:
        from modedetect.exports import geographic

        if ending == ".gpkg":
            geographic.write_geopackage(pieces, path, spec.name, spec.shape)
        else:
            geographic.write_geojson(pieces, path)
    elif ending == ".csv":
        write_csv(pieces, path)
    elif ending == ".parquet":
        typed_formats.write_parquet(pieces, path)
    else:
        (typed_formats.write_excel if ending == ".xlsx" else typed_formats.write_stata)(pieces, path, book)
