"""The imagery under the maps. Tile requests tell a provider where participants go, so a new study has none."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, ClassVar, Literal, Self
from urllib.parse import parse_qsl, urlencode, urlsplit

from pydantic import Field, model_validator

from modedetect.settings import Section
from modedetect.store.maps import imagery_files, tiles
from modedetect.study.access import Study, require_owner
from modedetect.study.settings import About, change_settings, read_settings
from modedetect.study.streets.area import visible_sources

Provider = Literal["none", "esri", "pdok", "osm", "xyz", "wms", "file", "simulated"]
# Leaflet sets these itself, and an address copied from a GIS often holds them.
_WMS_OWN = {"service", "request", "layers", "styles", "format", "bbox", "width", "height", "srs", "crs", "version"}


@dataclass(frozen=True)
class TileLayer:
    """A tile layer, as assets/imagery.js draws it."""

    address: str
    credit: str
    credit_link: str | None = None
    min_zoom: int = 0
    max_zoom: int = 19
    """The deepest zoom with its own tiles. Beyond it they are enlarged."""
    bounds: list[list[float]] | None = None
    layers: str | None = None


PROVIDERS = {
    "esri": TileLayer(
        "https://server.arcgisonline.com/ArcGIS/rest/services/World_Imagery/MapServer/tile/{z}/{y}/{x}",
        "Powered by Esri. Source: Esri, Vantor, Earthstar Geographics, and the GIS User Community",
        "https://www.esri.com",
    ),
    "pdok": TileLayer(
        "https://service.pdok.nl/hwh/luchtfotorgb/wmts/v1_0/Actueel_orthoHR/EPSG:3857/{z}/{x}/{y}.jpeg",
        "Beeldmateriaal Nederland, through PDOK (CC BY 4.0)",
        "https://www.pdok.nl",
        min_zoom=6,
        bounds=[[50.5, 3.25], [54, 7.6]],
    ),
    "osm": TileLayer(
        "https://tile.openstreetmap.org/{z}/{x}/{y}.png",
        "© OpenStreetMap contributors",
        "https://www.openstreetmap.org/copyright",
    ),
}
_OWN_TILES = "/api/tiles/{z}/{x}/{y}"
_SIMULATED = TileLayer(_OWN_TILES, "Simulated aerial picture", None, 11, 19, [[10.97, 106.27], [11.13, 106.43]])


class Imagery(Section):
    key: ClassVar[str] = "imagery"

    provider: Provider = "none"
    address: str = Field("", max_length=2000, title="Address")
    layers: str = Field("", max_length=500, title="Layers")
    credit: str = Field("", max_length=300, title="Credit")
    max_zoom: int = Field(19, ge=0, le=24, title="Deepest zoom")
    file: str = ""
    """Relative to the study, for an upload."""
    min_zoom: int = 0
    bounds: list[list[float]] | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.provider in ("xyz", "wms") and not re.match(r"https?://[^\s/]+\S*$", self.address, re.IGNORECASE):
            raise ValueError("The address must start with https:// or http://, and hold no spaces.")
        places = set(re.findall(r"\{(.*?)\}", self.address))
        if self.provider == "xyz" and places - {"s", "r"} not in ({"z", "x", "y"}, {"z", "x", "-y"}):
            raise ValueError("An XYZ address holds {z}, {x} and {y}, as in https://example.org/{z}/{x}/{y}.png.")
        if self.provider == "wms" and not self.layers.strip():
            raise ValueError("Name the WMS layer to show.")
        return self


def map_backdrop(study: Study) -> dict[str, Any]:
    """Return what the maps can draw under the traces: the imagery's `tiles`, and the credit for the `streets`."""
    layer, osm = _tile_layer(read_settings(study, Imagery)), PROVIDERS["osm"]
    if layer is _SIMULATED and study.actor.role == "participant":
        layer = None  # My trips cannot switch, and looks as it would in a real study.
    is_simulated = read_settings(study, About).simulated
    credit = {"credit": "Simulated town"} if is_simulated else {"credit": osm.credit, "credit_link": osm.credit_link}
    streets = credit if visible_sources(study) else None
    return {"tiles": layer, "streets": streets, "may_turn_on": study.actor.role == "owner"}


def _tile_layer(imagery: Imagery) -> TileLayer | None:
    match imagery.provider:
        case "xyz":
            return TileLayer(imagery.address, imagery.credit, max_zoom=imagery.max_zoom)
        case "wms":
            parts = urlsplit(imagery.address)
            query = urlencode([pair for pair in parse_qsl(parts.query) if pair[0].lower() not in _WMS_OWN])
            return TileLayer(parts._replace(query=query).geturl(), imagery.credit, max_zoom=21, layers=imagery.layers)
        case "file":
            return TileLayer(_OWN_TILES, imagery.credit, None, imagery.min_zoom, imagery.max_zoom, imagery.bounds)
        case "simulated":
            return _SIMULATED
    return PROVIDERS.get(imagery.provider)


def turn_on_aerial_imagery(study: Study) -> None:
    require_owner(study)
    if read_settings(study, Imagery).provider == "none":
        change_settings(study, Imagery, provider="esri")


def use_imagery_file(study: Study, file: str | Path | None, credit: str = "") -> None:
    """Show a GeoTIFF or MBTiles file, which stays where it is and is served by the app. None is the last one."""
    require_owner(study)
    last = imagery_files.locate(study.folder, read_settings(study, Imagery).file)
    path = last if file is None else Path(file).expanduser().resolve()
    found = tiles.read_extent(path)
    stored = imagery_files.stored_name(study.folder, path)
    change_settings(study, Imagery, provider="file", file=stored, credit=credit, **found._asdict())


def upload_imagery(study: Study, name: str, content: BinaryIO, credit: str = "") -> None:
    """Store an uploaded GeoTIFF or MBTiles file in the study, in place of the last one, and show it."""
    require_owner(study)
    path = imagery_files.store_upload(study.folder, name, content)
    use_imagery_file(study, path, credit)
    imagery_files.delete_other_uploads(path)


def read_tile(study: Study, z: int, x: int, y: int) -> tuple[bytes, str] | None:
    """Return a tile of the study's own imagery with its media type, or None where there is none."""
    imagery = read_settings(study, Imagery)
    layer = _tile_layer(imagery)
    if not layer or imagery.provider not in ("file", "simulated"):
        return None
    if not layer.min_zoom <= z <= layer.max_zoom or max(x, y) >= 2**z:
        return None
    if layer is _SIMULATED:
        from modedetect.demo.aerial import draw_tile

        return draw_tile(z, x, y), "image/jpeg"
    tile = tiles.read_tile(imagery_files.locate(study.folder, imagery.file), z, x, y)
    kind = tile and tiles.media_type(tile)
    return (tile, kind) if tile and kind else None
