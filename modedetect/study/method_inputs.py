"""Reading what the methods need from a study: its modes, thresholds and stops."""

from functools import lru_cache

from modedetect.methods.interface import Scene
from modedetect.methods.settings import DiscriminantChoice, RuleLimits
from modedetect.modes import Modes
from modedetect.settings import Section
from modedetect.store import stops
from modedetect.store.folder import Folder
from modedetect.study.access import Study, require_entry
from modedetect.study.participants import Habits
from modedetect.study.settings import read_settings
from modedetect.traces.limits import TraceLimits
from modedetect.traces.sequences import SequenceLimits
from modedetect.transit.network import Network


def network(study: Study) -> Network:
    """Return the stops and lines of all the study's sources."""
    require_entry(study)
    return _network(study.folder, stops.stamp(study.folder))


@lru_cache(maxsize=2)
def _network(folder: Folder, stamp: str) -> Network:
    return Network.of(stops.read(folder))


def scene_of(study: Study, participant: str | None = None) -> Scene:
    return Scene(
        modes=read_settings(study, Modes),
        network=network(study),
        limits=read_settings(study, TraceLimits),
        rules=read_settings(study, RuleLimits),
        discriminant=read_settings(study, DiscriminantChoice),
        sequences=read_settings(study, SequenceLimits),
        never=frozenset(() if participant is None else read_settings(study, Habits, participant).never),
    )


def method_settings(study: Study, method: str) -> list[Section]:
    """The settings that only this method reads, for the keys of what it computes."""
    sections: dict[str, list[type[Section]]] = {
        "rules": [RuleLimits],
        "forest": [RuleLimits],
        "discriminant": [DiscriminantChoice, SequenceLimits],
    }
    return [read_settings(study, section) for section in sections.get(method, [])]
