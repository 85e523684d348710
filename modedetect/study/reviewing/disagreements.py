"""List the disagreements between people that wait for the owner's ruling."""

import pandas as pd

from modedetect.modes import Modes
from modedetect.study.access import Study, require_team
from modedetect.study.caching import compute_cached
from modedetect.study.settings import read_settings
from modedetect.study.timelines import read_log
from modedetect.timeline.disagreements import COLUMNS, open_disagreements
from modedetect.timeline.edits import in_force


def _participant_disagreements(study: Study, participant: str) -> pd.DataFrame:
    return open_disagreements(in_force(read_log(study, participant)), read_settings(study, Modes))


def disagreements(study: Study) -> pd.DataFrame:
    """Return `participant`, `start`, `end`, the winning `mode` and its `author`, `other_mode` and `other_author`."""
    require_team(study)
    return compute_cached(study, "disagreements", _participant_disagreements, depends="labels").reindex(
        columns=["participant", *COLUMNS]
    )
