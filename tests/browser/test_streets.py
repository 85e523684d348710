import io

from PIL import Image
from playwright.sync_api import expect

from modedetect.study.imagery import use_imagery_file
from modedetect.study.importing.stops import import_stops
from modedetect.study.people.links import make_link
from modedetect.study.streets.download import set_overpass_address
from tests.browser.reviewing import Review
from tests.openstreetmap import node, way, write_extract
from tests.overpass_server import overpass_server
from tests.pictures import BLUE, GREEN, RED, YELLOW, write_quadrants
from tests.routine import degrees

WATER = {"light": (0xC3, 0xDB, 0xE8), "dark": (0x16, 0x34, 0x4A)}
PHOTO = RED, GREEN, BLUE, YELLOW
LAT, LON = degrees(3000, 3000)


def expect_colour(review, *colours):
    """Wait for one of these colours on the map just north-west of the middle of the lake."""
    frame = review.page.locator(".review iframe")
    for _ in range(100):
        frame.evaluate("(f, place) => { f.contentWindow.map.setView(place, 15, { animate: false }) }", [LAT, LON])
        screen = Image.open(io.BytesIO(review.page.screenshot())).convert("RGB")
        if (seen := screen.getpixel(review.on_map(LAT + 0.0005, LON - 0.0005))) in colours:
            return
        review.page.wait_for_timeout(300)
    raise AssertionError(seen)


def test_streets_lie_under_every_map_and_one_key_switches_to_imagery(routine, serve, visit, tmp_path, monkeypatch):
    corners = [(-0.005, -0.005), (-0.005, 0.005), (0.005, 0.005), (0.005, -0.005)]
    lake = [node(n, LAT + north, LON + east) for n, (north, east) in enumerate(corners, 1)]
    import_stops(routine, [write_extract(tmp_path / "lake.osm", [*lake, way(1, [1, 2, 3, 4, 1], natural="water")])])
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = serve(routine)
    review = Review.open(visit, server)
    review.drawn()
    expect_colour(review, WATER["light"])
    expect(review.map.get_by_role("link", name="© OpenStreetMap contributors")).to_be_visible()

    review.map.get_by_role("button", name="Dismiss").click()
    review.page.emulate_media(color_scheme="dark")
    review.page.reload()
    review.drawn()
    expect_colour(review, WATER["dark"])
    expect(review.map.get_by_text("Imagery is off")).to_have_count(0)
    review.press("/")
    expect(review.map.get_by_text("Imagery is off")).to_be_visible()

    phone = visit(server.address + make_link(routine, "participant", "P1"))
    expect(phone.get_by_role("link", name="© OpenStreetMap contributors")).to_be_attached()
    phone.close()

    use_imagery_file(routine, write_quadrants(tmp_path / "photo.tif", LAT, LON))
    review.page.reload()
    review.drawn()
    expect_colour(review, *PHOTO)
    review.press("/")
    expect_colour(review, WATER["dark"])
    review.map.get_by_role("button", name="Show imagery").click()
    expect_colour(review, *PHOTO)

    with overpass_server() as overpass:
        set_overpass_address(routine, overpass.address)
        page = review.page
        page.goto(f"{server.address}/traces?tab=Stops")
        page.get_by_role("button", name="Download from OpenStreetMap").click()
        expect(page.get_by_role("dialog")).to_contain_text("This asks 127.0.0.1 for the map of")
        assert not overpass.asked
        page.get_by_role("button", name="Download", exact=True).click()
        expect(page.get_by_text("(downloaded from Overpass)")).to_be_visible()
        assert overpass.asked
