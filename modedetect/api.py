"""The Python API: the operations behind the pages and commands that programs may rely on. See docs/python.md."""

from modedetect.analysis.scoring.findings import who_leads
from modedetect.analysis.travel.counting import Counting
from modedetect.analysis.travel.selection import Selection
from modedetect.errors import Refusal
from modedetect.exports.sharing import Sharing
from modedetect.formats.contents import Answers
from modedetect.methods.settings import DiscriminantChoice, RuleLimits
from modedetect.modes import Modes
from modedetect.study.access import Study, open_study
from modedetect.study.audit import Audit
from modedetect.study.demo import build_demo
from modedetect.study.edits import set_label, set_purpose, set_wait
from modedetect.study.importing.deployments import import_deployments
from modedetect.study.importing.imports import import_traces
from modedetect.study.importing.recordings import (
    correct_zone,
    list_recordings,
    move_recordings,
    remove_recordings,
    shift_recordings,
    shift_series,
)
from modedetect.study.importing.sensors import import_sensors
from modedetect.study.importing.stops import import_stops
from modedetect.study.importing.zones import import_zones
from modedetect.study.labels.diaries import import_labels
from modedetect.study.modelling.detection import detect
from modedetect.study.modelling.training import train
from modedetect.study.modes import set_modes
from modedetect.study.participants import Habits, participants
from modedetect.study.people.links import assign, make_link, site_address
from modedetect.study.people.withdrawal import readmit, withdraw
from modedetect.study.places import merge_places, part_place, set_place
from modedetect.study.reporting.attributes import import_attributes
from modedetect.study.reporting.error_correction import corrected_results
from modedetect.study.reporting.exports import export, table
from modedetect.study.reporting.exposure import exposure
from modedetect.study.reporting.results import results
from modedetect.study.reporting.zone_results import zone_results
from modedetect.study.reviewing.disagreements import disagreements
from modedetect.study.reviewing.queues import review_queue
from modedetect.study.scoring.comparison import compare
from modedetect.study.scoring.experiments import compare_at_random, compare_on_traces, learning_curve
from modedetect.study.scoring.fixed_models import score_model
from modedetect.study.scoring.sequences import sequences
from modedetect.study.scoring.speed_patterns import analyse
from modedetect.study.sensors import change_series, list_series
from modedetect.study.settings import change_settings, read_settings
from modedetect.study.upkeep import backup, check, restore
from modedetect.timeline.days import Calendar
from modedetect.traces.limits import TraceLimits
from modedetect.traces.sequences import SequenceLimits

__all__ = [
    "Answers",
    "Audit",
    "Calendar",
    "Counting",
    "DiscriminantChoice",
    "Habits",
    "Modes",
    "Refusal",
    "RuleLimits",
    "Selection",
    "SequenceLimits",
    "Sharing",
    "Study",
    "TraceLimits",
    "analyse",
    "assign",
    "backup",
    "build_demo",
    "change_series",
    "change_settings",
    "check",
    "compare",
    "compare_at_random",
    "compare_on_traces",
    "correct_zone",
    "corrected_results",
    "detect",
    "disagreements",
    "export",
    "exposure",
    "import_attributes",
    "import_deployments",
    "import_labels",
    "import_sensors",
    "import_stops",
    "import_traces",
    "import_zones",
    "learning_curve",
    "list_recordings",
    "list_series",
    "make_link",
    "merge_places",
    "move_recordings",
    "open_study",
    "part_place",
    "participants",
    "read_settings",
    "readmit",
    "remove_recordings",
    "restore",
    "results",
    "review_queue",
    "score_model",
    "sequences",
    "set_label",
    "set_modes",
    "set_place",
    "set_purpose",
    "set_wait",
    "shift_recordings",
    "shift_series",
    "site_address",
    "table",
    "train",
    "who_leads",
    "withdraw",
    "zone_results",
]
