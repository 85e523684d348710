"""Exports that the page prepares for the browser. Only the newest is kept, and only while it is up to date."""

from pathlib import Path

from pydantic import BaseModel

from modedetect.analysis.exposure.series import Sensors
from modedetect.exports.sharing import Sharing
from modedetect.progress import Progress, silent
from modedetect.store import recordings, scratch
from modedetect.study.access import Study, require_owner
from modedetect.study.audit import Audit
from modedetect.study.caching import cache_key
from modedetect.study.modelling.detection import refresh_detections
from modedetect.study.modelling.models import ModelChoice, chosen_model
from modedetect.study.reporting.exports import When, export
from modedetect.study.reporting.zone_results import zones_key
from modedetect.study.settings import About, read_settings
from modedetect.traces.sequences import SequenceLimits


class DownloadRequest(BaseModel):
    """What the Export tab was asked for."""

    what: str
    ending: str
    coordinates: bool = False
    share: bool = False
    as_of: When = None


class Download(BaseModel):
    """A prepared export. `inputs` is the cache key of what it was made from."""

    order: DownloadRequest
    files: list[Path]
    as_of: str
    warnings: list[str]
    inputs: str


def _inputs(study: Study) -> str:
    settings = [read_settings(study, section) for section in (About, Audit, Sharing, SequenceLimits, Sensors)]
    readings = recordings.trace_versions(study.folder, readings=True)
    return cache_key(zones_key(study), chosen_model(study, ModelChoice), readings, settings)


def prepare_download(study: Study, order: DownloadRequest, progress: Progress = silent) -> Download:
    """Export into a scratch folder of the study, and delete the previous download."""
    require_owner(study)
    folder = scratch.replace_download_folder(study.folder)
    refresh_detections(study, progress=progress)
    inputs, name = _inputs(study), f"{order.what}{'-for-sharing' * order.share}{order.ending}"
    exported = export(
        study, order.what, folder / Path(name).name, order.coordinates, order.share, order.as_of, progress
    )
    return Download(order=order, files=exported.files, as_of=exported.as_of, warnings=exported.warnings, inputs=inputs)


def is_current(study: Study, download: Download) -> bool:
    """Return whether the files are still there and the study has not changed since."""
    require_owner(study)
    return download.inputs == _inputs(study) and all(file.is_file() for file in download.files)
