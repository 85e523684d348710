"""Time every command, export and page on one data set, with the peak memory of any one process.

python -m benchmarks.cohort small                  one simulated day
python -m benchmarks.cohort cohort                 500 simulated people, 40 million fixes
python -m benchmarks.cohort year                   one simulated person, a year at 1 Hz
python -m benchmarks.cohort TRACES --stops STOPS   real files, such as GeoLife
"""

import argparse
import datetime as dt
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.csv
from playwright.sync_api import sync_playwright

from modedetect.demo.town import build_town
from modedetect.demo.travellers import simulate
from modedetect.intervals import DAY_S
from modedetect.study.access import open_study
from modedetect.study.running.jobs import active_jobs
from tests.browser.serving import Server, launch_browser

SIZES = {"small": (1, 1, None), "cohort": (500, 7, None), "year": (1, 365, 1)}
"""People, days, and the spacing of fixes where it is not each device's own."""
FIRST = 4
"""A traveller whose logger never sleeps."""
LABELLED_PEOPLE, LABELLED_DAYS = 50, 3
EXPORTS = ["legs", "trips", "stays", "days", "labels", "sequences", "minutes", "fixes"]
PAGES = ["study", "traces", "review", "compare", "speed-patterns", "results", "settings"]


def _write_days(fixes: pd.DataFrame, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for day, rows in fixes.groupby(fixes["t"] // DAY_S):
        columns = {"time": pa.array(rows["t"].astype("int64"), pa.timestamp("s", "UTC"))}
        columns |= {"lat": rows["lat"].round(6), "lon": rows["lon"].round(6), "speed_ms": rows["logged_speed"].round(2)}
        pyarrow.csv.write_csv(pa.table(columns), folder / f"{int(day)}-{int(rows['t'].iloc[0])}.csv")


def write_simulated(work: Path, people: int, days: int, spacing_s: int | None) -> int:
    """A CSV file for each person and day, a diary, stops, and one further day. Returns the number of fixes."""
    town, diaries, count, first = build_town(), [], 0, dt.date(2025, 3, 3)
    for number in range(FIRST, FIRST + people):
        for done in range(0, days, 28):
            traveller = simulate(town, number, min(28, days - done), 0, spacing_s, first + dt.timedelta(done))
            _write_days(traveller.fixes, work / "traces" / traveller.id)
            count += len(traveller.fixes)
            if done == 0 and number < FIRST + LABELLED_PEOPLE:
                truth = traveller.truth
                diaries.append(
                    truth[truth["end"] < truth["start"].min() + LABELLED_DAYS * DAY_S].assign(participant=traveller.id)
                )
    diary = pd.concat(diaries)
    edges = {edge: pd.to_datetime(diary[edge], unit="s", utc=True) for edge in ("start", "end")}
    diary.assign(**edges).to_csv(work / "diary.csv", index=False)
    town.stops.stops.to_csv(work / "stops.csv", index=False)
    extra = simulate(town, FIRST, 1, 0, spacing_s, first + dt.timedelta(days + 1))
    _write_days(extra.fixes, work / "one more day" / extra.id)
    return count


def timed(title: str, *arguments: object) -> None:
    started, peak = time.perf_counter(), 0
    line = [sys.executable, "-m", "modedetect", *map(str, arguments)]
    with tempfile.TemporaryFile("w+", encoding="utf-8") as errors:
        process = psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, *(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
            time.sleep(0.03)
        errors.seek(0)
        refusal = f" refused: {errors.read().strip().splitlines()[-1][:150]}" if process.returncode else ""
    print(f"| {title} | {time.perf_counter() - started:.1f} s | {peak / 2**30:.2f} GB |{refusal}", flush=True)


def time_commands(work: Path, traces: Path, stops: Path) -> None:
    study = work / "study"
    timed("--help", "--help")
    timed("import", "import", study, traces)
    timed("stops", "stops", study, stops)
    if (work / "diary.csv").exists():
        timed("labels", "labels", study, work / "diary.csv")
    timed("train", "train", study)
    timed("detect", "detect", study)
    if (work / "one more day").exists():
        timed("import, one more day", "import", study, work / "one more day")
        timed("detect, one more day", "detect", study)
    timed("evaluate", "evaluate", study)
    timed("speed-patterns", "speed-patterns", study)
    for what in EXPORTS:
        timed(f"export {what}", "export", study, what, work / ("out.parquet" if what == "fixes" else "out.csv"))
    timed("export model", "export", study, "model", work / "out.model")
    timed("export report", "export", study, "report", work / "out.html")
    timed("backup", "backup", study, work / "backup.zip")
    timed("check", "check", study)


def time_pages(work: Path) -> None:
    """From a click in the navigation until the page is drawn: the first time, and once its results are computed."""
    study = open_study(work / "study")
    server = Server(study)
    try:
        with sync_playwright() as playwright:
            page = launch_browser(playwright).new_page(viewport={"width": 1366, "height": 768})
            page.set_default_timeout(600_000)
            page.goto(server.owner_link)

            def visit(name: str) -> float:
                page.wait_for_selector('[data-test-script-state="notRunning"]')
                started = time.perf_counter()
                page.click(f'[data-testid="stTopNavLink"][href$="/{name}"]')
                page.wait_for_url(f"**/{name}*")
                page.wait_for_selector(
                    '[role="option"]' if name == "review" else '[data-test-script-state="notRunning"]'
                )
                seconds = time.perf_counter() - started
                page.screenshot(path=work / f"{name}.png")
                while active_jobs(study):
                    time.sleep(0.5)
                return seconds

            order = [*PAGES[1:], PAGES[0]]
            first, again = ({name: visit(name) for name in order} for _ in range(2))
            for name in PAGES:
                print(f"| page {name} | {again[name]:.1f} s | first visit {first[name]:.1f} s |", flush=True)
    finally:
        server.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--stops", type=Path)
    parser.add_argument("--people", type=int, help="fewer or more simulated people")
    parser.add_argument("--keep", type=Path, help="work in this new folder, and keep the study and screenshots")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        work = options.keep or Path(temporary)
        work.mkdir(exist_ok=True)
        if options.data in SIZES:
            people, days, spacing_s = SIZES[options.data]
            print(f"{write_simulated(work, options.people or people, days, spacing_s):,} simulated fixes", flush=True)
            time_commands(work, work / "traces", work / "stops.csv")
        else:
            time_commands(work, Path(options.data), options.stops)
        time_pages(work)


if __name__ == "__main__":
    main()
