import io
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect
from pyproj import Transformer

from modedetect.study.imagery import Imagery, use_imagery_file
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
        if address.path == "/wms":
            west, south, east, north = map(float, parse_qs(address.query)["bbox"][0].split(","))
            lat, lon = Transformer.from_crs("EPSG:3857", "EPSG:4326").transform((west + east) / 2, (south + north) / 2)
            is_east, is_south = lon > LON, lat < LAT
        else:
            z, x, y = map(int, address.path.strip("/").split("/"))
            corner = tile_at(LAT, LON, z)
            is_east, is_south = x + 0.5 > corner[0], y + 0.5 > corner[1]
        self.send_response(200)
        self.send_header("Content-Type", "image/png")
        self.end_headers()
        self.wfile.write(png(QUADRANTS[2 * is_south + is_east]))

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
    review = Review.open(visit, serve(routine))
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
    change_settings(routine, Imagery, provider="wms", address=f"{tile_server}/wms", layers="photo", credit=credit)
    review.page.reload()
    expect_quadrants(review)
    expect(review.map.get_by_text(credit)).to_be_visible()

    use_imagery_file(routine, write_quadrants(tmp_path / "photo.tif", LAT, LON))
    review.page.reload()
    expect_quadrants(review)
    expect(review.map.get_by_text("Imagery is off")).to_have_count(0)
