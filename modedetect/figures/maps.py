"""The base of every folium map. Its scripts and styles come from the app, not from another host."""

from collections.abc import Sequence

import folium
from branca.element import MacroElement
from folium.template import Template

Bounds = Sequence[Sequence[float]]
"""[[south, west], [north, east]]"""

MAX_ZOOM = 21


class _Backdrop(MacroElement):
    """Loads assets/backdrop.js, which fetches the imagery, so that no address passes through folium's templates."""

    _template = Template(
        """{% macro script(this, kwargs) %}
        import("/assets/backdrop.js").then((module) =>
            module.showBackdrop(L, {{ this._parent.get_name() }}, { banner: {{ this.banner | tojson }} }));
        {% endmacro %}"""
    )

    def __init__(self, banner: bool) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.banner = banner


def base_map(bounds: Bounds | None = None, banner: bool = False, **options: object) -> folium.Map:
    """Return a map with the study's imagery. With `banner` it says when imagery is off, and offers to turn it on."""
    base = folium.Map(tiles=None, control_scale=True, maxZoom=MAX_ZOOM, **options)  # type: ignore[arg-type]
    base.default_js = [("leaflet", "/assets/leaflet/leaflet.js")]
    base.default_css = [("leaflet", "/assets/leaflet/leaflet.css"), ("backdrop", "/assets/backdrop.css")]
    _Backdrop(banner).add_to(base)
    if bounds is not None:
        base.fit_bounds(bounds, padding=(16, 16), max_zoom=17)
    return base
