"""The empty map of the Review page. The page's script draws each day on it, so pan and zoom are kept."""

import folium
from branca.element import MacroElement
from folium.template import Template

from modedetect.figures.maps import base_map


class _ExposeMap(MacroElement):
    """Sets `window.map`, where assets/review/map.js looks for the Leaflet map."""

    _template = Template("{% macro script(this, kwargs) %}window.map = {{ this._parent.get_name() }};{% endmacro %}")


def review_map() -> folium.Map:
    # The arrow keys and Shift belong to the editor.
    base = base_map(banner=True, keyboard=False, boxZoom=False, zoomSnap=0.25)
    base.default_css = [*base.default_css, ("review", "/assets/review/map.css")]
    _ExposeMap().add_to(base)  # type: ignore[no-untyped-call]
    return base
