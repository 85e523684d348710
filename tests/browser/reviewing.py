"""Driving the Review page."""

from playwright.sync_api import expect

from modedetect.study.timelines import read_timeline


class Review:
    def __init__(self, page):
        self.page, self.map = page, page.frame_locator(".review iframe")
        self.options = page.get_by_role("listbox").get_by_role("option")
        self.selected = page.get_by_role("option", selected=True)
        self.details = page.get_by_role("region", name="The selection")
        self.state = page.locator(".saved")
        expect(self.selected).to_have_count(1)

    @classmethod
    def open(cls, visit, server, query="", link=None):
        token = (link or server.owner_link).partition("?")[2]
        return cls(visit(f"{server.address}/review?{token}&{query}"))

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def saved(self):
        expect(self.state).to_have_text("Saved")

    def expect_modes(self, *modes):
        expect(self.options.locator("b")).to_have_text(list(modes))

    def drawn(self):
        expect(self.page.locator(".speed .js-line").first).to_be_attached()
        expect(self.map.locator("path.casing, path.stay").first).to_be_attached()
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 50)))")

    def on_profile(self, share):
        """The point that lies a share of the way through the selection."""
        box = self.page.locator(".selection").bounding_box()
        return box["x"] + share * box["width"], box["y"] + box["height"] * 0.8

    def on_map(self, lat, lon):
        frame = self.page.locator(".review iframe")
        point = frame.evaluate("(frame, place) => frame.contentWindow.map.latLngToContainerPoint(place)", [lat, lon])
        box = frame.bounding_box()
        return box["x"] + point["x"], box["y"] + point["y"]

    def view(self):
        return self.page.locator(".review iframe").evaluate("(f) => f.contentWindow.map.getBounds().toBBoxString()")

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=4)
        self.page.mouse.up()


def labels(study, participant="P1", columns=("start", "end", "mode", "source")):
    rows = read_timeline(study, participant).query("source != 'detected'")
    return list(rows[list(columns)].itertuples(index=False, name=None))
