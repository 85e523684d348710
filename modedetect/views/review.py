"""The Review page's one component. Its script, in assets/review/, reads and saves through the app's routes."""

import streamlit as st

from modedetect.modes import NOT_MODES, Modes
from modedetect.study.access import Study
from modedetect.study.edits import outbox_name
from modedetect.study.participants import participants
from modedetect.study.sensors import list_series
from modedetect.study.settings import read_settings
from modedetect.timeline.blind import UNLABELLED
from modedetect.timeline.other_marks import PLACE_KINDS, PURPOSES
from modedetect.timeline.records import mode_records
from modedetect.traces.limits import TraceLimits

_LOADER = """
export default function (component) {
  const mounted = import(`${location.origin}/assets/review/main.js`).then((main) => main.mount(component));
  return () => mounted.then((unmount) => unmount());
}
"""


def show_editor(study: Study) -> None:
    modes, limits = read_settings(study, Modes), read_settings(study, TraceLimits)
    setup = {
        "outbox": outbox_name(study),
        "author": study.actor.author,
        "owner": study.actor.role == "owner",
        "participants": participants(study),
        **mode_records(modes),
        "notModes": NOT_MODES,
        "unlabelled": UNLABELLED,
        "purposes": PURPOSES,
        "placeKinds": PLACE_KINDS,
        "series": [{"name": series.name, "unit": series.level_unit} for series in list_series(study)],
        "gapS": limits.gap_s,
        "stayS": limits.stay_s,
    }
    st.components.v2.component("review", js=_LOADER, isolate_styles=False)(key="review", data=setup)
