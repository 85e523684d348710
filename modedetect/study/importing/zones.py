"""The study's zones, and the files that they came from."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from modedetect.analysis.travel.zones import Zones
from modedetect.errors import Refusal
from modedetect.formats.contents import Answers
from modedetect.formats.reading import read_zones
from modedetect.formats.sources.finding import Source
from modedetect.store.maps import zones
from modedetect.study.access import Study, require_owner
from modedetect.study.importing.imports import open_sources
from modedetect.study.importing.outcomes import ALREADY_HERE, Outcome, join_names, outcome_of_refusal
from modedetect.study.importing.stops import far_off_warning


def import_zones(study: Study, paths: Iterable[str | Path], answers: Answers | None = None) -> list[Outcome]:
    """Store the polygons of files as zones. Files add up, and a zone replaces an earlier one of its name."""
    require_owner(study)
    with open_sources(paths) as (sources, refused):
        return refused + [store_zone_file(study, source, answers or Answers()) for source in sources]


def store_zone_file(study: Study, source: Source, answers: Answers) -> Outcome:
    try:
        file = read_zones(source, answers)
    except Refusal as refusal:
        return outcome_of_refusal(source.name, refusal, "zones")
    earlier = file.zones.merge(zones.read(study.folder), on="name", suffixes=("", "_before"))
    replaced = list(earlier.loc[earlier["shape"] != earlier["shape_before"], "name"])
    if len(earlier) == len(file.zones) and not replaced:
        return Outcome(source.name, "unchanged", ALREADY_HERE, "zones")
    store_zones(study, source.name, file.format, file.zones)
    outcome = Outcome(source.name, "imported", holds="zones", zones=len(file.zones), dropped=file.report.dropped)
    for warning in file.report.warnings:
        outcome.warn(warning, hint="Choose another with --column name=COLUMN." if "are named by" in warning else "")
    if replaced:
        outcome.warn(f"These replace earlier zones of the same name: {join_names(replaced)}.")
    if far_off := far_off_warning(study, Zones(file.zones).spread_points(), "zones"):
        outcome.warn(far_off)
    return outcome


def store_zones(study: Study, name: str, format: str, table: pd.DataFrame) -> None:
    require_owner(study)
    zones.add(study.folder, name, format, table)


def zone_sources(study: Study) -> pd.DataFrame:
    """Return each file's `key`, `name`, `format` and number of `zones`."""
    require_owner(study)
    return zones.sources(study.folder)


def remove_zones(study: Study, key: int) -> None:
    """Remove the zones of one of `zone_sources`."""
    if key not in set(zone_sources(study)["key"]):
        raise Refusal(f"This study has no file of zones numbered {key}.")
    zones.remove(study.folder, key)


def load_zones(study: Study, source: int | None = None) -> Zones:
    """Return the study's zones, or only those of the file with this key."""
    require_owner(study)
    table = zones.read(study.folder)
    return Zones(table if source is None else table[table["source"] == source])
