"""`modedetect open` and `modedetect demo`."""

from pathlib import Path
from typing import Annotated

import typer

from modedetect.cli.terminal import StudyPath, load_study, progress_bar
from modedetect.progress import progress_part

Port = Annotated[int | None, typer.Option(min=1, max=65535, help="By default, the first free one from 8501.")]
Host = Annotated[str, typer.Option(help="The address to listen on. For others, put an HTTPS proxy in front.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the link.")]


def open_(study: StudyPath, port: Port = None, host: Host = "127.0.0.1", no_browser: NoBrowser = False) -> None:
    """Serve the app, and print the link that lets the study's owner in."""
    from modedetect.server.launch import serve

    serve(load_study(study, create=True), host, port, not no_browser)


def demo(
    study: StudyPath = Path("demo-study"), port: Port = None, host: Host = "127.0.0.1", no_browser: NoBrowser = False
) -> None:
    """Build the simulated study if it is not there, and open it."""
    from modedetect.study.demo import build_demo
    from modedetect.study.scoring.retraining import run_evaluation
    from modedetect.study.scoring.speed_patterns import analyse

    is_new = not any(study.glob("*.sqlite"))
    with progress_bar() as progress:
        built = build_demo(study, audit_share=0.25, monitors=True, progress=progress_part(progress, 0, 0.4))
        if is_new:  # So that Compare and Speed patterns open on their figures.
            run_evaluation(built, progress_part(progress, 0.4, 0.8))
            analyse(built, progress_part(progress, 0.8, 1))
    open_(study, port, host, no_browser)
