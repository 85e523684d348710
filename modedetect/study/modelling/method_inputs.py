"""Reading what the methods need from a study: its modes, thresholds and stops."""

from functools import lru_cache, partial

from modedetect.methods import registry
from modedetect.methods.interface import MethodInputs
from modedetect.modes import Modes
from modedetect.settings import Section
from modedetect.store.folder import Folder
from modedetect.store.maps import stops, streets
from modedetect.study.access import Study, require_valid_link
from modedetect.study.participants import Habits
from modedetect.study.settings import read_settings
from modedetect.traces.limits import TraceLimits
from modedetect.transit.network import Network
from modedetect.transit.ways import Ways


def read_network(study: Study) -> Network:
    """Return the stops, lines and ways of all the study's sources."""
    require_valid_link(study)
    return _cached_network(study.folder, stops.fingerprint(study.folder))


@lru_cache(maxsize=2)
def _cached_network(folder: Folder, stamp: str) -> Network:
    return Network.of(stops.read(folder), Ways(streets.list_cells(folder), partial(streets.read_cell, folder)))


def read_method_inputs(study: Study, participant: str | None = None) -> MethodInputs:
    """Return the inputs for any method: of the whole study, or of one participant."""
    sections = dict.fromkeys(section for info in registry.METHODS.values() for section in info.settings)
    return MethodInputs(
        modes=read_settings(study, Modes),
        network=read_network(study),
        limits=read_settings(study, TraceLimits),
        settings=tuple(read_settings(study, section) for section in sections),
        never=frozenset(() if participant is None else read_settings(study, Habits, participant).never),
    )


def method_settings(study: Study, method: str) -> list[Section]:
    """Return the values of the settings that a method declares, for the cache keys of its results."""
    return [read_settings(study, section) for section in registry.method_info(method).settings]
