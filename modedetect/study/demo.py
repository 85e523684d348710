"""The simulated study."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from modedetect.demo.monitor import record_on_monitor
from modedetect.demo.phones import PHONES
from modedetect.demo.town import ZONE, Town, build_town
from modedetect.demo.travellers import Traveller, simulate
from modedetect.demo.zones import town_zones
from modedetect.errors import Refusal
from modedetect.formats.sensors.series_columns import Heading
from modedetect.formats.sensors.series_table import Readings, SeriesFile
from modedetect.intervals import DAY_S, clip_to_windows
from modedetect.modes import Modes
from modedetect.progress import Progress, progress_part, silent
from modedetect.study.access import Study, open_study, visible_participants
from modedetect.study.audit import Audit, audit_days
from modedetect.study.edits import save_edits
from modedetect.study.imagery import Imagery
from modedetect.study.importing.imports import store_fixes
from modedetect.study.importing.sensor_files import split_series
from modedetect.study.importing.sensors import ReadingImporter
from modedetect.study.importing.stops import stop_sources, store_stops
from modedetect.study.importing.zones import store_zones
from modedetect.study.labels.imported import imported_edits
from modedetect.study.modelling.detection import refresh_detections
from modedetect.study.running.locking import data_lock
from modedetect.study.settings import About, change_settings, read_settings
from modedetect.study.streets.area import visible_sources
from modedetect.timeline.days import date_at, day_start

_TOWN = "Simulated bus lines and railway"
_PHONES = {9: PHONES["masts"], 10: PHONES["on the move"], 11: PHONES["strays"], 12: PHONES["duty-cycled"]}
"""The travellers whose phones have faults, unless one spacing is asked for."""
_MONITORED = Heading("pm25", "µg/m³"), Heading("steps", "steps", is_count=True)


def build_demo(
    path: str | Path,
    people: int = 12,
    days: int = 5,
    labelled_days: int = 2,
    audit_share: float | None = None,
    spacing_s: int | None = None,
    progress: Progress = silent,
    monitors: bool = False,
) -> Study:
    """Make a simulated motorcycle town's study, unless it is there.

    Each traveller's first days are labelled, and with `audit_share` also an audit sample of that size.
    With `monitors`, each wears one that reads fine particles and counts steps.
    """
    study = open_study(path)
    with data_lock(study, progress):
        about = read_settings(study, About)
        if not about.simulated and (about.set_up or visible_participants(study)):
            raise Refusal(f"{path} is a real study, and simulated people must not enter it. Name a new folder.")
        if about.set_up:
            if stop_sources(study)["name"].eq(_TOWN).any() and not visible_sources(study):
                _add_town(study, build_town())  # An earlier version's demo has only its stops.
            return study
        town = build_town()
        change_settings(study, About, name="Demo town", simulated=True)
        change_settings(study, Modes, common_motor="motorcycle")
        _add_town(study, town)
        store_zones(study, "Simulated districts and park", "simulated", town_zones())
        if audit_share:
            change_settings(study, Audit, share=audit_share)
        unlabelled = {}
        for number in range(1, people + 1):
            progress(0.4 * number / people, "Simulating travellers")
            phone = None if spacing_s else _PHONES.get(number)
            traveller = simulate(town, number, days, spacing_s=spacing_s, phone=phone)
            device = "Simulated logger" if traveller.device.sleeps_at_home else "Simulated phone"
            store_fixes(study, traveller.id, f"{traveller.id} (simulated)", traveller.fixes, device)
            if monitors:
                _store_monitor(study, traveller, number)
            truth = traveller.truth.rename(columns={"mode": "wording"})
            until = day_start(date_at(truth["start"].min(), ZONE, 0), ZONE, 0) + labelled_days * DAY_S
            labels = truth[truth["start"] < until].assign(end=lambda rows, until=until: rows["end"].clip(upper=until))
            save_edits(study, traveller.id, list(imported_edits(labels)))
            unlabelled[traveller.id] = truth[truth["end"] > until].assign(start=truth["start"].clip(lower=until))
        refresh_detections(study, progress=progress_part(progress, 0.4, 1))
        if audit_share:
            _label_audit_sample(study, unlabelled)
        change_settings(study, About, set_up=True)
    return study


def _add_town(study: Study, town: Town) -> None:
    store_stops(study, _TOWN, town.stops)
    if read_settings(study, Imagery).provider == "none":
        change_settings(study, Imagery, provider="simulated")


def _store_monitor(study: Study, traveller: Traveller, number: int) -> None:
    rows = record_on_monitor(np.random.default_rng(number), traveller)
    parts = [Readings(one, None, None, rows["t"].to_numpy(), rows[one.name].to_numpy(), None) for one in _MONITORED]
    file = split_series(f"{traveller.id} (simulated monitor)", SeriesFile("table", parts))
    ReadingImporter(study).store_as(traveller.id, file)


def _label_audit_sample(study: Study, unlabelled: Mapping[str, pd.DataFrame]) -> None:
    for participant, days in audit_days(study).query("in_sample").groupby("participant"):
        labels = clip_to_windows(unlabelled[participant], days.sort_values("start"))
        save_edits(study, participant, list(imported_edits(labels)))
