"""Exporting a study's tables."""

from pathlib import Path

import pandas as pd

from modedetect.errors import Refusal
from modedetect.exports.clock import instants
from modedetect.exports.delimited import write_csv
from modedetect.files import written_whole
from modedetect.modes import NOT_TRAVEL, Modes
from modedetect.progress import Progress, silent
from modedetect.study.access import Study, require_owner
from modedetect.study.detection import refresh
from modedetect.study.models import export_model
from modedetect.study.participants import zones
from modedetect.study.settings import read_settings
from modedetect.study.timelines import log, stored_path, timeline
from modedetect.timeline.edits import in_force
from modedetect.timeline.legs import labels_in_force, merged, travelled_m


def _legs(study: Study, participant: str) -> pd.DataFrame:
    rows = merged(timeline(study, participant))
    rows = rows.loc[~rows["mode"].isin(NOT_TRAVEL), ["start", "end", "mode", "source", "confidence"]]
    metres = travelled_m(stored_path(study, participant), rows["start"], rows["end"])
    return rows.assign(duration_s=rows["end"] - rows["start"], distance_m=metres.round(1))


def _labels(study: Study, participant: str) -> pd.DataFrame:
    rows = labels_in_force(in_force(log(study, participant)), read_settings(study, Modes))
    return rows[["start", "end", "mode", "source", "author"]]


def export(study: Study, what: str, out: str | Path, progress: Progress = silent) -> None:
    require_owner(study)
    if what == "model":
        return export_model(study, out)
    if what not in ("legs", "labels"):
        raise Refusal(f"There is no table {what}.")
    if what == "legs":
        refresh(study, progress=progress)
    rows = _legs if what == "legs" else _labels
    table = pd.concat(rows(study, id).assign(participant=id, timezone=zone) for id, zone in zones(study).items())
    table = table.assign(start=instants(table["start"]), end=instants(table["end"]))
    with written_whole(Path(out)) as draft:
        write_csv([table[["participant", *table.columns.drop("participant")]]], draft)
