"""Downloading the stops, lines and streets near the traces. Nothing is asked until the owner starts it."""

from dataclasses import dataclass
from typing import ClassVar
from urllib.parse import urlsplit

import pandas as pd
from pydantic import Field, field_validator

from modedetect.errors import Cancelled, Refusal
from modedetect.formats.contents import ReadReport
from modedetect.formats.transit.map_grid import Selection
from modedetect.progress import Progress, progress_part, silent
from modedetect.settings import Section
from modedetect.store.maps import kept_squares, overpass_answers
from modedetect.study.access import Study, require_owner
from modedetect.study.importing.imports import open_sources
from modedetect.study.importing.outcomes import Outcome, counted, outcome_of_refusal
from modedetect.study.importing.stops import stop_sources, store_and_report
from modedetect.study.importing.uploads import bring_up_to_date
from modedetect.study.running.jobs import start_job
from modedetect.study.running.locking import data_lock
from modedetect.study.settings import change_settings, read_settings
from modedetect.study.streets.area import people_by_square, trace_squares
from modedetect.study.streets.overpass import MOST_ANSWER_BYTES, QueryFailed, download_square, wait

MOST_SQUARES = 40
"""In one download. It also stops after `MOST_ANSWER_BYTES` in all: the public server allows about 1 GB a day."""
_MOST_FAILED_QUERIES = 3
_PAUSE_S = 2
_NAME, _FORMAT = "OpenStreetMap", "downloaded from Overpass"


class Overpass(Section):
    key: ClassVar[str] = "overpass"

    address: str = Field("https://overpass-api.de/api/interpreter", max_length=2000, title="Overpass server")

    @field_validator("address")
    @classmethod
    def _is_web_address(cls, address: str) -> str:
        parts = urlsplit(address)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or " " in address:
            raise ValueError("The address must start with https:// or http://, and hold no spaces.")
        return address


@dataclass(frozen=True)
class DownloadPlan:
    address: str
    squares: list[int]
    """In the grid's order, which tells the server nothing more."""
    later: int
    """How many squares with fewer fixes are left for another download."""

    @property
    def disclosure(self) -> str:
        """Who will learn what."""
        return (
            f"This asks {urlsplit(self.address).hostname} for the map of {counted(len(self.squares), 'square')} of a "
            "fixed grid, each 28 km from south to north. Whoever runs that server will learn this computer's IP "
            "address, that it runs modedetect, and that somebody in the study has been in or near each square. "
            "No fix, time or participant's ID is sent."
        )


def _downloaded(study: Study) -> pd.DataFrame:
    """Return the `source` of each `square` that an earlier download brought."""
    sources, kept = stop_sources(study), kept_squares.read(study.folder)
    return kept.loc[kept["source"].isin(sources["key"][sources["format"] == _FORMAT]), ["source", "square"]]


def plan_download(study: Study, progress: Progress = silent) -> DownloadPlan:
    """Return what a download would ask for: the squares near the traces that no earlier one brought."""
    require_owner(study)
    near = trace_squares(study.folder, progress)
    if near.empty:
        raise Refusal("Add traces first: only the map around them is downloaded.")
    fixes = near[~near["square"].isin(_downloaded(study)["square"])].groupby("square")["fixes"].sum()
    squares = sorted(fixes.nlargest(MOST_SQUARES).index.tolist())
    return DownloadPlan(read_settings(study, Overpass).address, squares, len(fixes) - len(squares))


def download_map(study: Study, plan: DownloadPlan, progress: Progress = silent) -> list[Outcome]:
    """Download and store the squares of a plan. After an interruption, those that had arrived are not asked again."""
    require_owner(study)
    with data_lock(study, progress):
        near, earlier = trace_squares(study.folder), _downloaded(study).drop_duplicates()
        kept_squares.add(study.folder, earlier.merge(near).drop(columns="fixes").itertuples(index=False, name=None))
        # Somebody may have withdrawn, or another download may have ended, since the owner saw the plan.
        wanted = sorted(set(plan.squares) & set(near["square"]) - set(earlier["square"]))
        if not wanted:
            return [Outcome(_NAME, "unchanged", "Every square near the traces has been downloaded.", "stops")]
        arrived, failures = _fetch(study, plan.address, wanted, progress_part(progress, 0, 0.8))
        outcomes = [Outcome(_NAME, "refused", cause, "stops") for cause in failures]
        if arrived:
            stored = _store(study, near[near["square"].isin(arrived)], progress_part(progress, 0.8, 1))
            if left := plan.later + len(wanted) - len(arrived):
                stored.warn(
                    f"Still to come: {counted(left, 'square')}. Download again tomorrow, or add an OpenStreetMap "
                    "extract (.osm.pbf)."
                )
            outcomes.insert(0, stored)
        overpass_answers.discard(study.folder)
    return outcomes


def _fetch(study: Study, address: str, squares: list[int], progress: Progress) -> tuple[list[int], list[str]]:
    """Return the squares whose answers lie ready, and why others' queries failed."""
    arrived: list[int] = []
    failures: list[str] = []
    size, has_asked = 0, False
    for number, square in enumerate(squares):
        if size > MOST_ANSWER_BYTES or len(failures) >= _MOST_FAILED_QUERIES:
            break
        path = overpass_answers.answer_path(study.folder, square)
        step = progress_part(progress, number / len(squares), (number + 1) / len(squares))
        try:
            if not path.exists():
                wait(_PAUSE_S * has_asked, step, "Pausing between requests")
                step(0, f"Downloading square {number + 1} of {len(squares)}")
                has_asked = True
                with overpass_answers.writing(study.folder, square) as draft:
                    download_square(address, square, draft, step)
        except QueryFailed as failure:
            failures.append(f"A square is missing. {failure} Try again later, or add an extract.")
        except Cancelled:
            raise
        except Refusal as refusal:
            raise Refusal(f"{refusal} The next download goes on from here.") from refusal
        else:
            arrived.append(square)
            size += path.stat().st_size
    return arrived, failures


def _store(study: Study, near: pd.DataFrame, progress: Progress) -> Outcome:
    from modedetect.formats.transit.osm import read_overpass_answers

    kept_for = people_by_square(near)
    with open_sources(overpass_answers.answer_path(study.folder, square) for square in sorted(kept_for)) as (files, _):
        try:
            file = read_overpass_answers(files, ReadReport(), Selection(frozenset(kept_for), progress))
        except Cancelled:
            raise
        except Refusal as refusal:
            return outcome_of_refusal(_NAME, refusal, "stops")
    file.format = _FORMAT
    return store_and_report(study, _NAME, file, kept_for)


def set_overpass_address(study: Study, address: str) -> None:
    change_settings(study, Overpass, address=address.strip())


def start_download(study: Study, plan: DownloadPlan) -> int:
    """Run `download_map`, and detect again, in a job of kind `import`."""
    require_owner(study)
    return start_job(study, "import", "Downloading the map", _download_and_detect, plan)


def _download_and_detect(study: Study, plan: DownloadPlan, progress: Progress) -> list[Outcome]:
    outcomes = download_map(study, plan, progress_part(progress, 0, 0.7))
    bring_up_to_date(study, progress_part(progress, 0.7, 1))
    return outcomes
