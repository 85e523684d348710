"""A simulated aerial picture of the town, drawn a tile at a time. People's homes and workplaces lie under its roofs."""

import io
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image, ImageDraw
from scipy.ndimage import gaussian_filter, map_coordinates
from scipy.spatial import KDTree

from modedetect.arrays import Floats, Ints
from modedetect.demo.street_map import Feature, town_features
from modedetect.demo.streets import Streets
from modedetect.demo.town import CENTRE_LAT, CENTRE_LON, build_town
from modedetect.traces.geometry import METRES_PER_DEGREE

_TILE_PX, _OVERSAMPLING = 256, 2
_FIELD, _SOIL = np.array([92, 116, 70]), np.array([140, 132, 104])
_WATER, _SHADOW = "#3f6468", "#3c4434"
_ROOFS = np.array([(168, 92, 68), (150, 84, 66), (176, 112, 84), (150, 152, 154), (188, 186, 178), (96, 122, 146)])
_TREES = ("#3d5a34", "#48683a", "#55733f")
_LINES = (
    ("footway", 2.5, "#bdb298"),
    ("cycleway", 3.5, "#9a7468"),
    ("street", 9, "#a19d92"),
    ("main", 20, "#aaa69c"),
    ("street", 6, "#74757a"),
    ("main", 14, "#5f6167"),
    ("main", 0.3, "#dedbd0"),
    ("rail", 7, "#85796c"),
    ("rail", 1.7, "#403a36"),
    ("rail", 1.1, "#85796c"),
)
"""Kind, width in metres and colour, from the bottom up."""
_SHADOW_M = np.array([1.8, 1.4])
_DETAIL_FROM_PX_PER_M = 0.3
_REACH_M = 30


class _Scene(NamedTuple):
    features: list[Feature]
    bounds: Floats
    """The lowest and the highest corner of each feature."""
    roofs: Floats
    """Four corners each. The first side faces the street."""
    roof_colours: Ints
    trees: Floats
    """East, north and radius."""
    grain: Floats


@cache
def _scene() -> _Scene:
    town, rng = build_town(), np.random.default_rng(0)
    features = town_features(town.graph, town.lines[-1].points)
    roofs = _lay_roofs(town.graph, rng)
    centres = roofs.mean(axis=1)
    trees = np.repeat(centres, 2, axis=0) + rng.normal(size=(2 * len(roofs), 2)) * 22
    is_front = np.arange(len(roofs)) < 2 * len(town.graph.blocks)
    roofs = roofs[is_front | _is_clear(centres, features, 15)]
    trees = trees[_is_clear(trees, features, 12)]
    grain = gaussian_filter(rng.normal(size=(256, 256)), 1.5, mode="wrap")
    return _Scene(
        features,
        np.array([(one.points.min(axis=0), one.points.max(axis=0)) for one in features]),
        roofs,
        rng.choice(_ROOFS, len(roofs)) + rng.integers(-12, 12, (len(roofs), 1)),
        np.column_stack([trees, rng.uniform(2.5, 6, len(trees))]),
        grain / grain.std(),
    )


def _lay_roofs(graph: Streets, rng: np.random.Generator) -> Floats:
    """Return roofs on both sides of each block: first a large one halfway, where the travellers' doors are."""
    before, halfway, after = (graph.points[nodes] @ [1, 1j] for nodes in graph.blocks.T)
    rows = [(halfway, after - before, side, 11, 15, 43) for side in (1j, -1j)]
    for end in (before, after):
        for share in (0.22, 0.39, 0.56, 0.73):
            for side in (1j, -1j):
                front, half_width, depth = rng.uniform((13, 5, 9), (18, 8, 19), (len(end), 3)).T
                rows.append((halfway + share * (end - halfway), end - halfway, side, half_width, front, front + depth))
    roofs = []
    for middle, street, side, half_width, front, back in rows:
        corners = [(-half_width, front), (half_width, front), (half_width, back), (-half_width, back)]
        roofs.append(np.column_stack([middle + street / abs(street) * (along + side * out) for along, out in corners]))
    roofs[2:] = [row[rng.random(len(row)) < 0.85] for row in roofs[2:]]
    return np.stack([np.vstack(roofs).real, np.vstack(roofs).imag], axis=-1)


def _is_clear(points: Floats, features: list[Feature], metres: float) -> np.ndarray:
    """Return which points lie clear of all lines and water."""
    lines = shapely.segmentize([shapely.LineString(one.points) for one in features if len(one.points) > 1], 8)
    water = shapely.MultiPolygon([shapely.Polygon(one.points) for one in features if one.kind == "water"])
    apart, _ = KDTree(shapely.get_coordinates(lines)).query(points, distance_upper_bound=metres)
    return np.asarray(np.isinf(apart) & ~shapely.contains_xy(water, points))


def _tile_metres(z: int, x: int, y: int) -> Floats:
    """Return the town's metres of a tile's lowest and highest corner."""
    lon = 360 * np.array([x, x + 1]) / 2**z - 180
    lat = np.degrees(np.arctan(np.sinh(np.pi * (1 - 2 * np.array([y + 1, y]) / 2**z))))
    degrees = np.column_stack([(lon - CENTRE_LON) * np.cos(np.radians(CENTRE_LAT)), lat - CENTRE_LAT])
    return np.asarray(METRES_PER_DEGREE * degrees)


def _ground(grain: Floats, low: Floats, high: Floats) -> Image.Image:
    steps = np.linspace(low, high, _TILE_PX // 2)
    places = np.array(np.meshgrid(steps[::-1, 1], steps[:, 0], indexing="ij"))
    broad, patchy, fine = (map_coordinates(grain, places / size, order=1, mode="grid-wrap") for size in (90, 13, 1.1))
    bare = (0.4 + 0.18 * broad + 0.14 * patchy).clip(0, 1)[..., None]
    colours = _FIELD + bare * (_SOIL - _FIELD) + 3 * fine[..., None]
    return Image.fromarray(colours.astype(np.uint8)).resize((_TILE_PX * _OVERSAMPLING,) * 2, Image.Resampling.BILINEAR)


@lru_cache(maxsize=500)
def draw_tile(z: int, x: int, y: int) -> bytes:
    """Return an XYZ tile as a JPEG."""
    inputs, (low, high) = _scene(), _tile_metres(z, x, y)
    picture = _ground(inputs.grain, low, high)
    pen, scale = ImageDraw.Draw(picture), picture.width / (high - low)

    def pixels(points: Floats) -> list[list[float]]:
        flat = ((points - (low[0], high[1])) * scale * (1, -1)).reshape(len(points), -1 if len(points) else 0)
        return list(flat.tolist())

    def shows(lowest: Floats, highest: Floats) -> Ints:
        return np.flatnonzero(((highest > low - _REACH_M) & (lowest < high + _REACH_M)).all(axis=1))

    features = [inputs.features[row] for row in shows(inputs.bounds[:, 0], inputs.bounds[:, 1])]
    for water in (one for one in features if one.kind == "water"):
        pen.polygon(pixels(water.points[None])[0], _WATER)
    for kind, width_m, colour in _LINES:
        if width := round(width_m * scale[0]):
            for line in (pixels(one.points[None])[0] for one in features if one.kind == kind):
                pen.line(line, colour, width)
                for joint in zip(line[::2], line[1::2], strict=True) if width > 4 else ():
                    pen.circle(joint, width / 2 - 1, colour)
    rows = shows(inputs.roofs[:, 0] - _REACH_M, inputs.roofs[:, 0] + _REACH_M)
    roofs, colours = inputs.roofs[rows], inputs.roof_colours[rows]
    layers = [(roofs, colours)]
    if scale[0] > _DETAIL_FROM_PX_PER_M:
        near = shows(inputs.trees[:, :2], inputs.trees[:, :2])
        for row, centre in zip(near, pixels(inputs.trees[near, :2]), strict=True):
            radius = inputs.trees[row, 2] * scale[0]
            pen.circle(np.add(centre, _SHADOW_M * scale * (1, -1)).tolist(), radius, _SHADOW)
            pen.circle(centre, radius, _TREES[row % len(_TREES)])
        ridge = (roofs[:, :2] + roofs[:, :1:-1]) / 2
        shaded_half = np.concatenate([roofs[:, :2], ridge[:, ::-1]], axis=1)
        layers = [(roofs + _SHADOW_M, colours // 6 + 36), *layers, (shaded_half, colours * 5 // 6)]
    for shapes, fills in layers:
        for shape, fill in zip(pixels(shapes), fills.tolist(), strict=True):
            pen.polygon(shape, tuple(fill))
    picture.reduce(_OVERSAMPLING).save(jpeg := io.BytesIO(), "JPEG", quality=85)
    return jpeg.getvalue()
