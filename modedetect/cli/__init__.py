"""The command line: a thin layer over `modedetect.study`. Commands import what they need when they run."""

import atexit
import gc
import sys

import typer

from modedetect import __version__
from modedetect.cli import (
    evaluate,
    exporting,
    importing,
    inspect,
    modelling,
    people,
    recordings,
    sensors,
    serving,
    speed_patterns,
    upkeep,
)
from modedetect.errors import Refusal, error_message

app = typer.Typer(
    help=f"modedetect {__version__}: detect, correct and report transport modes in GPS traces.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("demo")(serving.demo)
app.command("open")(serving.open_)
app.command("inspect")(inspect.inspect)
app.command("import")(importing.import_)
app.command("stops")(importing.stops)
app.command("zones")(importing.zones)
app.command("labels")(importing.labels)
app.command("deployments")(importing.deployments)
app.command("sensors")(sensors.sensors)
app.command("recordings")(recordings.recordings)
app.command("train")(modelling.train)
app.command("detect")(modelling.detect)
app.command("evaluate")(evaluate.evaluate)
app.command("speed-patterns")(speed_patterns.speed_patterns)
app.command("participants")(exporting.participants)
app.command("export")(exporting.export)
app.command("link")(people.link)
app.command("withdraw")(people.withdraw)
app.command("backup")(upkeep.backup)
app.command("restore")(upkeep.restore)
app.command("check")(upkeep.check)


def main() -> None:
    # Loading the libraries makes many lasting objects. Searching them for cycles, at the start and again at the
    # exit, would take a fifth of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except Refusal as refusal:
        sys.exit(refusal.with_hint)
    except OSError as error:
        sys.exit(error_message(error))
