import io
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect
from pyproj import Transformer

from modedetect.study.imagery import Imagery
from modedetect.study.settings import change_settings, read_settings
from tests.browser.reviewing import Review
from tests.pictures import BLUE, GREEN, RED, YELLOW, png, tile_at, write_quadrants

# A corner of the tiles of every zoom from 13, which no trace comes near.
LAT, LON = Transformer.from_crs("EPSG:3857", "EPSG:4326").transform(2408 * 4891.96981025128, 490 * 4891.96981025128)
QUADRANTS = [RED, GREEN, BLUE, YELLOW]


class Tiles(BaseHTTPRequestHandler):
    """Colours each XYZ or WMS tile by the side of that corner on which it lies."""

    def do_GET(self):
        address = urlsplit(self.path)
        asked = parse_qs(address.query)
        version = address.path.removeprefix("/wms/")
        if address.path.startswith("/refusing"):
            return self.send_error(403)
        if address.path.startswith("/wms"):
            if asked["version"] != [version] or {"1.1.1": "srs", "1.3.0": "crs"}[version] not in asked:
                return self.answer("text/xml", b"<ServiceExceptionReport/>")
            west, south, east, north = map(float, asked["bbox"][0].split(","))
            lat, lon = Transformer.from_crs("EPSG:3857", "EPSG:4326").transform((west + east) / 2, (south + north) / 2)
            is_east, is_south = lon > LON, lat < LAT
        else:
            z, x, y = map(int, address.path.strip("/").split("/"))
            corner = tile_at(LAT, LON, z)
            is_east, is_south = x + 0.5 > corner[0], y + 0.5 > corner[1]
        return self.answer("image/png", png(QUADRANTS[2 * is_south + is_east]))

    def answer(self, kind, content):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def tile_server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def expect_quadrants(review):
    review.drawn()
    frame = review.page.locator(".review iframe")
    for _ in range(60):
        frame.evaluate("(f, place) => { f.contentWindow.map.setView(place, 14, { animate: false }) }", [LAT, LON])
        screen = Image.open(io.BytesIO(review.page.screenshot())).convert("RGB")
        places = [review.on_map(LAT + north, LON + east) for north in (0.0005, -0.0005) for east in (-0.0005, 0.0005)]
        if (seen := [screen.getpixel(place) for place in places]) == QUADRANTS:
            return
        review.page.wait_for_timeout(300)
    raise AssertionError(seen)


def test_imagery_is_off_until_one_click_and_then_lies_in_the_right_place(routine, serve, visit, tile_server, tmp_path):
    server = serve(routine)
    review = Review.open(visit, server)
    expect(review.map.get_by_text("Imagery is off")).to_be_visible()
    expect(review.map.locator(".leaflet-tile")).to_have_count(0)

    def with_the_provider_on_loopback(route):
        backdrop = route.fetch().json()
        backdrop["tiles"]["address"] = tile_server + "/{z}/{x}/{y}"
        route.fulfill(json=backdrop)

    review.page.route("**/api/imagery/on", with_the_provider_on_loopback)
    review.map.get_by_role("button", name="Turn on aerial imagery").click()
    expect_quadrants(review)
    expect(review.map.get_by_text("Powered by Esri")).to_be_visible()
    assert read_settings(routine, Imagery).provider == "esri"

    credit = "{{7*7}} <img src=x>"
    for version in ("1.1.1", "1.3.0"):
        address = f"{tile_server}/wms/{version}"
        change_settings(routine, Imagery, provider="wms", address=address, layers="photo", credit=credit)
        review.page.reload()
        expect_quadrants(review)
        expect(review.map.get_by_text(credit)).to_be_visible()
        expect(review.map.get_by_text("No imagery")).to_have_count(0)

    change_settings(routine, Imagery, address=f"{tile_server}/refusing")
    review.page.reload()
    expect(review.map.get_by_text(f"No imagery: {urlsplit(tile_server).netloc} refuses")).to_be_visible()

    photo = write_quadrants(tmp_path / "photo.tif", LAT, LON)
    with visit(server.owner_link).context as settings:
        page = settings.pages[0]
        page.goto(f"{server.address}/settings")
        page.get_by_role("tab", name="Imagery").click()
        page.get_by_text("My own GeoTIFF").click()
        page.locator("input[type=file]").set_input_files(write_quadrants(tmp_path / "upload.tif", 21, 105))
        expect(page.get_by_text("upload.tif")).to_be_visible()
        expect(page.get_by_test_id("stFileChipIconSpinner")).to_have_count(0)
        page.get_by_role("button", name="Save imagery").click()
        expect(page.get_by_text("The study's file is imagery/")).to_be_visible()
        page.get_by_label("Or its path").fill(str(photo))
        page.get_by_role("button", name="Save imagery").click()
        expect(page.get_by_text(f"The study's file is {photo.as_posix()}")).to_be_visible()
    review.page.reload()
    expect_quadrants(review)
    expect(review.map.locator(".imagery-banner")).to_have_count(0)

    photo.unlink()
    review.page.locator(".review iframe").evaluate("(frame) => { frame.contentWindow.map.setZoom(11) }")
    expect(review.map.get_by_text("No imagery: photo.tif is no longer where it was")).to_be_visible()


PROVIDER_TILES = {
    "esri": r"https://server\.arcgisonline\.com/ArcGIS/rest/services/World_Imagery/MapServer/tile/Z/Y/X",
    "pdok": r"https://service\.pdok\.nl/hwh/luchtfotorgb/wmts/v1_0/Actueel_orthoHR/EPSG:3857/Z/X/Y\.jpeg",
    "osm": r"https://tile\.openstreetmap\.org/Z/X/Y\.png",
}


def test_each_provider_is_asked_for_the_tiles_in_view_and_told_nothing_else(routine, serve, visit):
    """The browser's requests are answered here, and none leaves the machine."""
    review, asked = Review.open(visit, serve(routine)), []

    def answer(route):
        asked.append((route.request.url, route.request.headers))
        route.fulfill(content_type="image/png", body=png(GREEN))

    review.page.route(lambda url: url.startswith("https://"), answer)
    for provider, address in PROVIDER_TILES.items():
        change_settings(routine, Imagery, provider=provider)
        review.page.reload()
        review.drawn()
        review.page.locator(".review iframe").evaluate(
            "(frame) => { frame.contentWindow.map.setView([52.09, 5.12], 15, { animate: false }) }"
        )
        expect(review.map.locator(".leaflet-tile-loaded[src*='/15/']").first).to_be_attached()
        pattern = re.sub("/([XYZ])", r"/(?P<\1>\\d+)", address)
        found = [tile for url, _ in asked if (tile := re.fullmatch(pattern, url))]
        tiles = [(int(tile["Z"]), int(tile["X"]), int(tile["Y"])) for tile in found]
        assert (15, 16850, 10810) in tiles  # Utrecht's centre, by the formula of XYZ tiles.
    told = " ".join(value for _, headers in asked for name, value in headers.items() if name in ("referer", "cookie"))
    assert not re.search(r"P1|key=|review", told)
