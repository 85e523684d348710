import io
import shutil
import sqlite3
from contextlib import closing

import pytest
from PIL import Image

from modedetect.errors import Refusal
from modedetect.study.access import open_study
from modedetect.study.imagery import Imagery, map_backdrop, read_tile, upload_imagery, use_imagery_file
from modedetect.study.settings import change_settings
from tests.pictures import BLUE, GREEN, RED, YELLOW, png, tile_at, write_quadrants

LAT, LON = 21.03, 105.85


def colour_at(study, lat, lon, z):
    x, y = tile_at(lat, lon, z)
    tile, _ = read_tile(study, z, int(x), int(y))
    return Image.open(io.BytesIO(tile)).convert("RGB").getpixel((int(x % 1 * 256), int(y % 1 * 256)))


def write_mbtiles(path, tile):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("CREATE TABLE tiles (zoom_level, tile_column, tile_row, tile_data)")
        db.execute("INSERT INTO tiles VALUES (1, 1, 1, ?)", (tile,))  # The north-east quarter of the world.
    return path


def test_a_new_study_has_no_tiles(empty_study):
    assert map_backdrop(empty_study)["tiles"] is None


def test_an_uploaded_geotiff_lies_in_the_right_place_and_moves_with_the_study(empty_study, tmp_path):
    with write_quadrants(tmp_path / "photo.tif", LAT, LON).open("rb") as file:
        upload_imagery(empty_study, "photo.TIF", file)
    study = open_study(shutil.move(empty_study.folder.path, tmp_path / "moved"))
    corners = [(LAT + north, LON + east) for north in (0.001, -0.001) for east in (-0.001, 0.001)]
    assert [colour_at(study, *corner, 13) for corner in corners] == [RED, GREEN, BLUE, YELLOW]
    assert read_tile(study, 13, 0, 0) is None


def test_mbtiles_rows_count_from_the_south(empty_study, tmp_path):
    use_imagery_file(empty_study, write_mbtiles(tmp_path / "ảnh #1.mbtiles", png(RED)))
    assert colour_at(empty_study, LAT, LON, 1) == RED
    assert read_tile(empty_study, 1, 1, 1) is None
    assert [round(edge) for corner in map_backdrop(empty_study)["tiles"].bounds for edge in corner] == [0, 0, 85, 180]


def test_files_that_cannot_be_shown_are_refused_with_the_cause(empty_study, tmp_path):
    (tmp_path / "text.tif").write_text("<VRTDataset rasterXSize='1' rasterYSize='1'/>")
    causes = {
        tmp_path / "text.tif": "cannot be read as a GeoTIFF",
        write_quadrants(tmp_path / "scan.tif", LAT, LON, crs=None): "no coordinate system",
        write_mbtiles(tmp_path / "vector.mbtiles", b"\x1f\x8b"): "Vector tiles",
    }
    for path, cause in causes.items():
        with path.open("rb") as file, pytest.raises(Refusal, match=f"^{path.name} .*{cause}"):
            upload_imagery(empty_study, path.name, file)
    assert map_backdrop(empty_study)["tiles"] is None


@pytest.mark.parametrize(
    "address", ["javascript:x/{z}/{x}/{y}", "http://127.0.0.1/tiles", "http://127.0.0.1/{z}/{x}/{y}?k={key}"]
)
def test_an_address_that_is_no_tile_address_is_refused(empty_study, address):
    with pytest.raises(Refusal, match="address"):
        change_settings(empty_study, Imagery, provider="xyz", address=address)


def test_a_wms_address_copied_from_a_gis_loses_only_the_request(empty_study):
    address = "http://127.0.0.1/wms?map=town&SERVICE=WMS&REQUEST=GetCapabilities"
    change_settings(empty_study, Imagery, provider="wms", address=address, layers="photo")
    assert map_backdrop(empty_study)["tiles"].address == "http://127.0.0.1/wms?map=town"
