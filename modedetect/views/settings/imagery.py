"""Choosing the imagery under the maps."""

import streamlit as st
from streamlit_folium import st_folium

from modedetect.errors import Refusal
from modedetect.figures.maps import base_map
from modedetect.study.access import Study
from modedetect.study.imagery import Imagery, Provider, upload_imagery, use_imagery_file
from modedetect.study.settings import About, change_settings, read_settings
from modedetect.views.settings.forms import saving
from modedetect.views.text import escape_markdown

_UPLOAD_BOX, _PATH = "imagery upload", "imagery path"
_CHOICES: dict[Provider, tuple[str, str]] = {
    "none": ("None", "The maps show the study's own streets. Nothing leaves this machine."),
    "simulated": ("The simulated town", "An aerial picture that the simulator draws."),
    "file": ("My own GeoTIFF or MBTiles file", "Served by this app. Nothing leaves this machine."),
    "esri": ("Esri World Imagery", "Aerial and satellite photographs of the world, under Esri's terms."),
    "pdok": ("PDOK aerial photographs", "The Netherlands, at 8 cm a pixel."),
    "osm": ("OpenStreetMap", "A street map."),
    "xyz": ("Another tile server (XYZ)", "Such as your institute's."),
    "wms": ("A web map service (WMS)", "Version 1.1.1 or 1.3.0. It must offer EPSG:3857."),
}


def imagery_form(study: Study) -> None:
    imagery = read_settings(study, Imagery)
    choices = [choice for choice in _CHOICES if choice != "simulated" or read_settings(study, About).simulated]
    left, right = st.columns([2, 3])
    with left.container(border=True):
        st.subheader("Imagery")
        provider = st.radio(
            "Under every map of this study",
            choices,
            choices.index(imagery.provider),
            format_func=lambda choice: _CHOICES[choice][0],
            captions=[_CHOICES[choice][1] for choice in choices],
        )
    with right:
        if provider not in ("none", "file", "simulated"):
            st.warning(
                "Each browser that shows a map, a participant's too, asks this provider for the places on it. "
                "From that, the provider can learn where participants live and go.",
                icon=":material/visibility:",
            )
        if provider == "file":
            _own_file(study, imagery)
        else:
            fields = _address(imagery, provider) if provider in ("xyz", "wms") else {}
            if st.button("Save imagery", type="primary"):
                with saving():
                    change_settings(study, Imagery, provider=provider, **fields)
        if provider == imagery.provider not in ("none", "simulated"):
            # The whole world, or the own file: a preview must not tell a provider where the study is.
            bounds = (
                imagery.bounds if provider == "file" else [[50.7, 3.3], [53.6, 7.3]] if provider == "pdok" else None
            )
            st_folium(base_map(bounds), f"preview {imagery!r}", 320, use_container_width=True, returned_objects=[])


def _address(imagery: Imagery, provider: Provider) -> dict[str, object]:
    example = "https://tiles.example.org/{z}/{x}/{y}.png" if provider == "xyz" else "https://maps.example.org/wms"
    fields: dict[str, object] = {"address": st.text_input("Address", imagery.address, placeholder=example).strip()}
    left, right = st.columns([1, 2])
    if provider == "wms":
        fields["layers"] = left.text_input("Layers", imagery.layers)
    else:
        fields["max_zoom"] = left.number_input("Deepest zoom", 0, 24, imagery.max_zoom)
    return {**fields, "credit": right.text_input("Credit, shown on the map", imagery.credit)}


def _empty_upload_box() -> None:
    """An uploader cannot be cleared, so it is replaced by one with another key."""
    st.session_state[_UPLOAD_BOX] = st.session_state.get(_UPLOAD_BOX, 0) + 1


def _own_file(study: Study, imagery: Imagery) -> None:
    """Ask for an upload or a path. Giving one empties the other, so what is saved is what the form shows."""
    upload = st.file_uploader(
        "Upload the file",
        ["tif", "tiff", "mbtiles"],
        key=f"{_UPLOAD_BOX} {st.session_state.get(_UPLOAD_BOX, 0)}",
        on_change=lambda: st.session_state.update({_PATH: ""}),
    )
    left, right = st.columns(2)
    label = "Or its path on the study's machine, to leave it where it is"
    path = left.text_input(label, key=_PATH, on_change=_empty_upload_box).strip().strip('"')
    credit = right.text_input("Credit, shown on the map", imagery.credit)
    if imagery.file:
        st.caption(f"The study's file is {escape_markdown(imagery.file)}.")
    if st.button("Save imagery", type="primary"):
        with saving():
            if upload:
                upload_imagery(study, upload.name, upload, credit)
            elif path or imagery.file:
                use_imagery_file(study, path or None, credit)
            else:
                raise Refusal("Upload a file, or give its path.")
