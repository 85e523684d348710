"""The study's sources of stops and lines."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers, StopFile
from modedetect.formats.reading import read_stops
from modedetect.formats.sources import find_sources
from modedetect.store import stops
from modedetect.study.access import Study, require_owner
from modedetect.study.imports import Outcome


def import_stops(study: Study, paths: Iterable[str | Path], answers: Answers | None = None) -> list[Outcome]:
    """Store stops, and lines where a file has them. Sources add up."""
    require_owner(study)
    sources, refusals = find_sources(paths)
    outcomes = [Outcome(name, "refused", cause) for name, cause in refusals]
    for source in sources:
        try:
            new = store_stops(study, source.name, read_stops(source, answers or Answers()))
            outcomes.append(Outcome(source.name, "imported" if new else "unchanged"))
        except Refusal as refusal:
            outcomes.append(Outcome(source.name, "refused", str(refusal)))
    return outcomes


def store_stops(study: Study, name: str, file: StopFile) -> bool:
    require_owner(study)
    return stops.add(study.folder, name, file)


def stop_sources(study: Study) -> pd.DataFrame:
    """`key`, `name`, `format`, the numbers of `stops` and `lines`, and when each came in (`at`)."""
    require_owner(study)
    return stops.sources(study.folder)


def remove_stops(study: Study, key: int) -> None:
    require_owner(study)
    stops.remove(study.folder, key)
