"""Read a source of any format. A failure raises a `Refusal`, or a `Question` if an answer would settle it."""

import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

import pandas as pd

from modedetect.errors import Refusal
from modedetect.formats.contents import (
    Answers,
    LabelFile,
    NotData,
    OtherKind,
    Question,
    ReadReport,
    StopFile,
    TraceFile,
)
from modedetect.formats.garbled_text import check_decoded, encoding_question
from modedetect.formats.gis.features import Layer
from modedetect.formats.recognise import head_text, recognise
from modedetect.formats.sensors.series_table import LocalZone, SeriesFile, holds_readings, read_series_table
from modedetect.formats.sources import archives, file_names
from modedetect.formats.sources.decoding import with_encoding
from modedetect.formats.sources.finding import Source
from modedetect.formats.tables.diary import is_diary, read_diary
from modedetect.formats.tables.intervals import ZoneOf
from modedetect.formats.tables.rosters import read_deployment_table, read_participant_table
from modedetect.formats.tables.table import HEAD_ROWS, Table, table_of
from modedetect.formats.tables.table_times import find_time_columns
from modedetect.formats.tables.time_parts import with_whole_time
from modedetect.formats.tracks.fixes import WATCH_SERIES, Records, build_trace
from modedetect.formats.tracks.trace_table import read_trace_table
from modedetect.formats.transit.map_grid import Selection
from modedetect.formats.transit.stop_table import read_stop_layer

if TYPE_CHECKING:
    from modedetect.formats.gis.polygons import ZoneFile

Result = TypeVar("Result")

# Each format's module and reader. A module is imported when first needed, and its libraries with it.
_READERS = {
    "CSV": "tables.delimited.read_delimited",
    "Excel": "tables.excel.read_excel",
    "Excel 97": "tables.excel.read_old_excel",
    "ActiGraph": "sensors.actigraph.read_actigraph",
    "GnssLogger": "tracks.gnss_logger.read_gnss_logger",
    "Parquet": "tables.parquet.read_parquet",
    "JSON": "tables.json_table.read_json_table",
    "GeoJSON": "gis.geojson.read_geojson",
    "GeoPackage": "gis.layers.read_geopackage",
    "shapefile": "gis.layers.read_shapefile",
    "GeoLife": "tracks.geolife.read_plt",
    "GPX": "tracks.gpx.read_gpx",
    "TCX": "tracks.tcx.read_tcx",
    "KML": "tracks.kml.read_kml",
    "KMZ": "tracks.kml.read_kmz",
    "FIT": "tracks.fit.read_fit",
    "NMEA": "tracks.nmea.read_nmea",
    "Google Records": "tracks.google.read_records",
    "Google Timeline": "tracks.google.read_timeline",
    "Google Timeline Edits": "tracks.google.read_timeline_edits",
    "Google Semantic History": "tracks.google.read_semantic_history",
    "OpenPATH": "tracks.openpath.read_openpath",
    "mindLAMP": "tracks.mindlamp.read_mindlamp",
    "Overland": "tracks.overland.read_overland",
    "OwnTracks": "tracks.owntracks.read_owntracks",
    "GTFS": "transit.gtfs.read_gtfs",
    "OpenStreetMap PBF": "transit.osm_pbf.read_pbf",
    "OpenStreetMap XML": "transit.osm.read_osm_xml",
    "Overpass JSON": "transit.osm.read_overpass",
}
_OPENSTREETMAP = ("OpenStreetMap PBF", "OpenStreetMap XML", "Overpass JSON")
_STOPS_ONLY = ("GTFS", *_OPENSTREETMAP)


@dataclass
class _File:
    """A source that is being read, with its format and the report of what was left out."""

    source: Source
    report: ReadReport = field(default_factory=ReadReport)
    format: str = ""
    names: list[str] = field(default_factory=list)
    """The names of its columns, if it is a table."""
    layout: str = ""

    def parsed(self, select: Callable[[], Selection] = Selection) -> Records | Table | Layer | StopFile:
        module, _, reader = _READERS[self.format].rpartition(".")
        read = getattr(import_module(f"modedetect.formats.{module}"), reader)
        selection = [select()] if self.format in _OPENSTREETMAP else []
        parsed: Records | Table | Layer | StopFile = read(self.source, self.report, *selection)
        self.names, self.layout = (parsed.names, parsed.layout) if isinstance(parsed, Table) else ([], self.format)
        return with_whole_time(parsed) if isinstance(parsed, Table) else parsed

    def table(self) -> Table:
        if self.format in _STOPS_ONLY or not isinstance(table := self.parsed(), Table):
            raise Refusal(f"It is {self.format}, but a table (CSV or Excel) is needed here.")
        return table

    def other_kind(self, holds: str, command: str) -> Refusal:
        refusal = OtherKind if self.source.given_directly else NotData
        return refusal(f"It holds {holds}. Add it as {holds}.", holds, hint=f"Use `modedetect {command}`.")


def _read_or_refuse(source: Source, answers: Answers, read: Callable[[_File], Result]) -> Result:
    """Recognise a source's format and call `read`. Any error that a damaged file causes becomes a refusal."""
    file = _File(source)
    try:
        if source.place.may_end_early:
            file.report.cut_short()
        file.format = recognise(source)
        return _read_decoded(file, answers.encoding, read)
    except Exception as error:
        if isinstance(error, EOFError) and source.place.packing == "gzip" and not source.place.may_end_early:
            return _read_or_refuse(replace(source, place=archives.allow_truncation(source.place)), answers, read)
        if _is_skippable(source, error):
            raise NotData("It comes with the data, and holds no positions.") from error
        if isinstance(error, Refusal):
            raise
        raise Refusal(_cause(error, file.format)) from error


def _read_decoded(file: _File, encoding: str | None, read: Callable[[_File], Result]) -> Result:
    """Call `read`, and ask for the encoding if an ID, a mode or the name of a missing column may be garbled."""
    file.source = with_encoding(file.source, encoding)
    try:
        contents = read(file)
    except Question as question:
        lacks_column = question.topic.startswith("columns.") and not file_names.is_companion(file.source.name)
        if lacks_column and (on_encoding := encoding_question(file.source, file.names, file.layout)):
            raise on_encoding from question
        raise
    check_decoded(file.source, contents, file.names, file.layout)
    return contents


def _is_skippable(source: Source, error: Exception) -> bool:
    """Return whether a file that failed is a companion file, such as a README, and can be skipped.

    A file that raised a question about its times or participants holds data, whatever its name.
    """
    is_data = isinstance(error, Question) and error.topic not in ("columns.lat", "columns.lon", "columns.time")
    return not (is_data or source.given_directly or isinstance(error, NotData)) and file_names.is_companion(source.name)


def _cause(error: Exception, format: str) -> str:
    if isinstance(error, MemoryError):
        return "It needs more memory than this computer has free. Split it."
    if isinstance(error, OSError) and error.strerror:
        return f"It cannot be read: {error.strerror.lower()}."
    if isinstance(error, zipfile.BadZipFile | zlib.error | EOFError) or not format:
        return "Its packed data is damaged or cut short. Copy or download it again."
    return f"It cannot be read as {format}: it is damaged, or laid out in a way that is not known."


def _table_in(parsed: Records | Table | Layer | StopFile) -> Table | None:
    """Return the table of a parsed file, if it has one with rows."""
    table = (parsed.tracks or parsed.points) if isinstance(parsed, Layer) else parsed
    return table if isinstance(table, Table) and table.has_rows else None


def _is_stop_list(table: Table, source: Source) -> bool:
    names = " ".join([source.file_name, *table.keys])
    return bool(re.search(r"(?<![a-z])(bus)?(stop|station|halte)", names)) and not _holds_fixes(table)


def _trace(file: _File, parsed: Records | Table | Layer, answers: Answers) -> TraceFile:
    if isinstance(parsed, Layer):
        parsed = parsed.as_trace()
    if isinstance(parsed, Table):
        return read_trace_table(parsed, file.source, answers)
    try:
        trace = build_trace(file.format, parsed, answers, file.report)
    except Question as question:
        question.layout = file.format
        question.preview = pd.DataFrame({"lat": parsed.lat[:HEAD_ROWS], "lon": parsed.lon[:HEAD_ROWS]})
        raise
    return replace(trace, layout=file.format, other_columns=[name for name in WATCH_SERIES if name in parsed.readings])


def _stops(file: _File, parsed: Records | Table | Layer | StopFile, answers: Answers) -> StopFile:
    if isinstance(parsed, Records):
        raise file.other_kind("traces", "import")
    if isinstance(parsed, StopFile):
        return parsed
    return read_stop_layer(parsed if isinstance(parsed, Layer) else Layer(parsed), answers)


def read_trace(source: Source, answers: Answers) -> TraceFile:
    """Return the fixes of a file in any format, and the labels in its mode column."""

    def read(file: _File) -> TraceFile:
        if file.format in _STOPS_ONLY or isinstance(parsed := file.parsed(), StopFile):
            raise file.other_kind("stops", "stops")
        if (table := _table_in(parsed)) and not answers.columns:
            if is_diary(table):
                raise file.other_kind("labels", "labels")
            if _is_stop_list(table, source):
                raise file.other_kind("stops", "stops")
        if table and holds_readings(table, answers):
            raise file.other_kind("readings", "sensors")
        return _trace(file, parsed, answers)

    return _read_or_refuse(source, answers, read)


def may_hold_fixes(source: Source) -> bool:
    """Return whether a file looks like a trace, from its format and at most the first rows of a table."""

    def read(file: _File) -> bool:
        if file.format not in ("CSV", "Excel", "Excel 97"):
            return file.format not in (*_STOPS_ONLY, "ActiGraph")
        table = file.table()
        return any(table.find(role) is not None for role in ("lat", "y", "position")) and _holds_fixes(table)

    try:
        return not file_names.is_companion(source.name) and _read_or_refuse(source, Answers(), read)
    except Refusal as refusal:
        return isinstance(refusal, Question)


def read_stops(source: Source, answers: Answers, select: Callable[[], Selection] = Selection) -> StopFile:
    """Return the stops and lines of a file in any format. A trace is refused: each fix would become a stop.

    If it is OpenStreetMap's, `select` is called, and says which part to read.
    """

    def read(file: _File) -> StopFile:
        parsed = file.parsed(select)
        if (table := _table_in(parsed)) and not answers.columns:
            if is_diary(table):
                raise file.other_kind("labels", "labels")
            if table.find("name") is None and _holds_fixes(table):
                raise file.other_kind("traces", "import")
        return _stops(file, parsed, answers)

    return _read_or_refuse(source, answers, read)


def read_zones(source: Source, answers: Answers) -> "ZoneFile":
    """Return the named polygons of a GeoJSON file, a GeoPackage or a shapefile."""
    from modedetect.formats.gis.polygons import FORMATS, read_polygons

    def read(file: _File) -> "ZoneFile":
        refusal = Refusal if source.given_directly else NotData
        if file.format not in FORMATS:
            raise refusal(f"It is {file.format}. Zones can be GeoJSON, a GeoPackage or a shapefile.")
        if (zones := read_polygons(file.source, file.format, answers, file.report)) is None:
            raise refusal(" ".join(["It has no polygons.", *file.report.warnings]))
        return zones

    return _read_or_refuse(source, answers, read)


def is_geolife_labels(source: Source) -> bool:
    """Return whether this is GeoLife's labels.txt, which is imported with the traces beside it."""
    if source.file_name != "labels.txt":
        return False
    try:
        return bool(re.match(r"(?i)\W*Start Time\W+End Time\W+Transportation Mode", head_text(source)))
    except Exception:  # Reading it as a trace will name the damage.
        return False


def _labels(file: _File, table: Table, answers: Answers, zone_of: ZoneOf | None) -> LabelFile:
    if is_geolife_labels(file.source):
        answers = Answers(timezone="UTC")
    return read_diary(table, answers, zone_of)


def read_labels(source: Source, answers: Answers, zone_of: ZoneOf | None = None) -> LabelFile:
    """Return the labels in a table.

    For local times when `answers` has no zone, `zone_of` gives a participant's zone, or the study's for None.
    """
    return _read_or_refuse(source, answers, lambda file: _labels(file, file.table(), answers, zone_of))


def read_deployments(source: Source, answers: Answers, zone_of: ZoneOf | None = None) -> pd.DataFrame:
    """Return a table of `device`, `participant`, `wave` (text), `start` and `end`.

    An end that is only a date includes that day.
    """
    return _read_or_refuse(source, answers, lambda file: read_deployment_table(file.table(), answers, zone_of))


def read_participants(source: Source, encoding: str | None = None) -> pd.DataFrame:
    """Return a table of `participant` and the file's other columns, all as text."""
    return _read_or_refuse(
        replace(source, given_directly=True),
        Answers(encoding=encoding),
        lambda file: read_participant_table(file.table()),
    )


def read_series(source: Source, answers: Answers, local_zone: LocalZone | None = None, ask: bool = False) -> SeriesFile:
    """Return the readings in a sensor's table, or in a GPS table's other columns. `ask` which, or take them all."""

    def read(file: _File) -> SeriesFile:
        parsed = None if file.format in _STOPS_ONLY else file.parsed()
        if isinstance(parsed, Records) and parsed.readings:
            parsed = table_of(file.format, parsed.readings, file.report)
        table = parsed if isinstance(parsed, Table) else parsed and _table_in(parsed)
        if not isinstance(table, Table):
            raise (Refusal if source.given_directly else NotData)(f"It is {file.format}, and holds no readings.")
        return read_series_table(table, answers, local_zone, ask, source.given_directly)

    return _read_or_refuse(source, answers, read)


def read_any(source: Source, answers: Answers) -> TraceFile | StopFile | LabelFile | SeriesFile:
    """Read a file as what it holds: a trace (points with times), stops (points without), labels or readings."""

    def read(file: _File) -> TraceFile | StopFile | LabelFile | SeriesFile:
        parsed = file.parsed()
        if isinstance(parsed, StopFile):
            return parsed
        if isinstance(parsed, Layer) and not parsed.tracks and not parsed.points.has_rows:
            return _stops(file, parsed, answers)
        if table := _table_in(parsed):
            table.chosen = answers.columns
            if is_diary(table):
                return _labels(file, table, answers, None)
            if holds_readings(table, answers):
                return read_series_table(table, answers)
            if not _holds_fixes(table):
                return _stops(file, parsed, answers)
        return _trace(file, parsed, answers)

    return _read_or_refuse(source, answers, read)


def _holds_fixes(table: Table) -> bool:
    """Return whether a table of points is a trace, and not a list of stops.

    A time column is not enough: stops may carry the time of their last edit, and a trace may lack times.
    """
    if {"stoplat", "highway", "publictransport"} & set(table.keys):
        return False
    if table.find("speed") is not None:
        return True
    if timed := [table.head[n] for rank, n in table.candidates("time") if rank < 3]:
        return table.find("name") is None or len(timed[0].unique()) > len(timed[0]) / 2
    with table.asking(Answers(columns=table.chosen)):
        return table.find("name") is None and find_time_columns(table) is not None
