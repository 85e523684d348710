"""What commands share: the study argument, and progress on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from modedetect.progress import Progress

if TYPE_CHECKING:
    from modedetect.study.access import Study

StudyPath = Annotated[Path, typer.Argument(metavar="STUDY", help="The study's folder.", show_default=False)]


def load_study(path: Path, create: bool = False) -> "Study":
    from modedetect.study.access import open_study

    return open_study(path, create)


def warn(text: str) -> None:
    typer.echo(text, err=True)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Yield a progress callback that draws a bar in a terminal, and elsewhere prints a line for each step."""
    if not sys.stderr.isatty():
        steps: set[str] = set()

        def name_step(share: float, text: str) -> None:
            if (step := text.partition(" (")[0]) not in steps:
                steps.add(step)
                warn(step)

        yield name_step
        return
    from rich.console import Console
    from rich.progress import BarColumn, TaskProgressColumn, TextColumn
    from rich.progress import Progress as Bar

    columns = BarColumn(), TaskProgressColumn(), TextColumn("{task.description}", markup=False)
    with Bar(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda share, text: bar.update(task, completed=share, description=text)
