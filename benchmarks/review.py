"""Time the Review page in a browser, against the same page built from stock widgets.

    python -m benchmarks.review [--people 10] [--days 10] [--repeats 20]

Each simulated day has 30,000 fixes and 25 legs, and the study has 5,000 stops. A time runs from the key or the
mouse's release until the frame that shows its effect has been painted: for a mode, on the map and the profile
alike. "On disk" runs until the page says Saved. The figures are medians.
"""

import argparse
import datetime as dt
import socket
import subprocess
import sys
import tempfile
import time
from statistics import median

import numpy as np
import pandas as pd
from playwright.sync_api import Page, expect, sync_playwright

from modedetect.formats.contents import StopFile
from modedetect.intervals import DAY_S
from modedetect.modes import Modes
from modedetect.study.access import Study, open_study
from modedetect.study.importing.imports import store_fixes
from modedetect.study.importing.stops import store_stops
from modedetect.study.modelling.detection import detect, refresh_for_pages
from modedetect.transit.network import Network
from tests.browser.reviewing import Review
from tests.browser.serving import Server, free_port, launch_browser

FIRST_DAY = dt.datetime(2025, 3, 3, 1, tzinfo=dt.UTC)
TRIP_SPEEDS, LEG_S, TRIPS, STOPS = (1.3, 9, 1.3, 4, 1.3), 600, 5, 5000
REST_MS = 1500
# Resolves to the milliseconds from the next `event` until `shown()` holds and that frame is painted.
STOPWATCH = """([event, shown]) => {
  const map = () => document.querySelector("iframe").contentDocument;
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const holds = eval(shown);
  (window.timings ??= []).push(new Promise((done) => addEventListener(event, ({ timeStamp }) => {
    const painted = new MessageChannel();
    painted.port1.onmessage = () => done(performance.now() - timeStamp);
    const look = () => (holds() ? painted.port2.postMessage(null) : requestAnimationFrame(look));
    requestAnimationFrame(look);
  }, { once: true, capture: true })));
}"""
SAVED = "() => document.querySelector('.saved').dataset.state === 'saved'"


def simulated_day(day: int, rng: np.random.Generator) -> pd.DataFrame:
    trip = [0] * (LEG_S * 5 // 2) + [speed for speed in TRIP_SPEEDS for _ in range(LEG_S)] + [0] * (LEG_S * 5 // 2)
    speed = np.tile(trip, TRIPS) * rng.normal(1, 0.1, len(trip) * TRIPS)
    heading = 2 * np.pi * np.cumsum(speed) / speed.sum() + np.repeat(rng.normal(0, 0.5, len(speed) // 100), 100)
    noise = [np.convolve(rng.normal(0, 0.6, len(speed)), np.ones(30), "same") for _ in range(2)]
    north, east = np.cumsum(speed * np.cos(heading)) + noise[0], np.cumsum(speed * np.sin(heading)) + noise[1]
    t = FIRST_DAY.timestamp() + day * DAY_S + np.arange(len(speed))
    place = {"lat": 21 + north / 111_195, "lon": 105.8 + east / 103_810}
    return pd.DataFrame({"t": t, **place, "logged_speed": speed, "accuracy": 5.0})


def build(folder: str, people: int, days: int) -> Study:
    study, rng, none = open_study(folder), np.random.default_rng(0), Network.of()
    for person in range(people):
        fixes = pd.concat([simulated_day(day, rng) for day in range(days)], ignore_index=True)
        store_fixes(study, f"P{person:03}", "simulated", fixes)
    place = {"lat": rng.uniform(20.9, 21.1, STOPS), "lon": rng.uniform(105.78, 105.98, STOPS)}
    stops = pd.DataFrame({"name": [f"Stop {number}" for number in range(STOPS)], **place, "kind": "bus"})
    store_stops(study, "simulated", StopFile("csv", stops, none.lines, none.calls))
    detect(study, "rules")
    refresh_for_pages(study)
    return study


def timed(page: Page, act, *conditions: str, event: str = "keydown") -> list[float]:
    page.wait_for_timeout(REST_MS)
    for shown in conditions:
        page.evaluate(STOPWATCH, [event, shown])
    act()
    return page.evaluate("Promise.all(timings.splice(0))")


def modes_to_set(repeats: int) -> list[tuple[str, str]]:
    """Keys and colours of modes that the day does not have, so that their colour on the map is the effect."""
    modes = Modes()
    return [(str(5 + n % 2), modes.modes[4 + n % 2].colour) for n in range(repeats)]


def time_stock(page: Page, study: Study, repeats: int) -> float:
    port = free_port()
    arguments = [str(study.folder.path), "P000", FIRST_DAY.date().isoformat(), str(port)]
    line = [sys.executable, "-m", "benchmarks.review_stock", *arguments]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.2)
            page.goto(f"http://127.0.0.1:{port}")
            page.frame_locator("iframe").locator("path").first.wait_for(state="attached")
            page.locator(".js-line").wait_for(state="attached")
            times = []
            for key, colour in modes_to_set(repeats):
                rgb = ", ".join(str(part) for part in bytes.fromhex(colour[1:]))
                views = f"""[all('path[stroke="{colour}"]', map()), all('.shapelayer path[style*="{rgb}"]')]"""
                shown = f"() => {views}.every((found) => found.length)"
                times += timed(page, lambda key=key: page.keyboard.press(key), shown)
            return median(times)
        finally:
            process.kill()


def time_review(page: Page, server: Server, repeats: int, days: int) -> dict[str, float]:
    page.goto(server.owner_link.replace("?", "review?participant=P000&"))
    review = Review(page)
    review.drawn()
    page.locator(".opinion").first.wait_for()
    print(f"The day has {review.options.count()} legs.")
    times: dict[str, list[float]] = {}

    def note(names: list[str], act, *conditions: str, event: str = "keydown") -> None:
        for name, ms in zip(names, timed(page, act, *conditions, event=event), strict=True):
            times.setdefault(name, []).append(ms)

    for key, colour in modes_to_set(repeats):
        views = f"""[all('[aria-selected=true] [style*="{colour}"]'), all('.band[style*="{colour}"]'),
                     all('path.line[style*="{colour}"]', map())]"""
        shown = f"() => {views}.every((found) => found.length)"
        note(["Set a mode", "Set a mode, on disk"], lambda key=key: review.press(key), shown, SAVED)

    lines = "all('path.line.selected', map())[0]"
    redrawn = f"((before) => () => {lines} !== before)({lines})"
    for _ in range(min(repeats, 8)):
        review.press("ArrowDown", "ArrowDown")
        page.mouse.move(*review.on_profile(0.6))
        note(["Split", "Split, on disk"], lambda: review.press("s"), redrawn, SAVED)
        page.mouse.move(*review.on_profile(1))
        page.mouse.down()
        page.mouse.move(*review.on_profile(0.5), steps=3)
        note(["Move a boundary", "Move a boundary, on disk"], page.mouse.up, redrawn, SAVED, event="pointerup")

    speeds = "all('.js-line').map((line) => line.getAttribute('d')).join()"
    shown = f"((before) => () => {speeds} !== before && {lines})({speeds})"
    for _ in range(min(repeats, days - 1)):
        note(["Next day"], lambda: review.press("n"), shown)
    for _ in range(min(repeats, days - 1)):
        page.reload()  # So that no day is kept or loaded ahead.
        review.drawn()
        note(["Another day, from cold"], lambda: review.press("["), shown)
    return {name: median(values) for name, values in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, usual in {"people": 10, "days": 10, "repeats": 20}.items():
        parser.add_argument(f"--{name}", type=int, default=usual)
    size = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        study = build(folder, size.people, size.days)
        print(f"{size.people * size.days * LEG_S * 10 * TRIPS:,} simulated fixes, {STOPS:,} stops.")
        browser, server = launch_browser(playwright), Server(study)
        try:
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.set_default_timeout(120_000)
            expect.set_options(timeout=120_000)
            times = time_review(page, server, size.repeats, size.days)
        finally:
            server.kill()
        stock = time_stock(page, study, size.repeats)
    for name, ms in {**times, "Set a mode, stock widgets": stock}.items():
        print(f"{name:<28}{ms:6.0f} ms")
    print(f"A key takes {times['Set a mode'] / stock:.3f} of the time of stock widgets.")


if __name__ == "__main__":
    main()
