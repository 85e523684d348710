"""`modedetect train` and `modedetect detect`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from modedetect.cli.terminal import StudyPath, load_study, progress_bar
from modedetect.errors import Refusal

_METHOD_HELP = "A method, such as context, rules, forest or discriminant."


def train(
    study: StudyPath,
    method: Annotated[str | None, typer.Option(metavar="M", help=f"{_METHOD_HELP} By default context.")] = None,
) -> None:
    """Fit a model to the labels, and make it the study's model."""
    from modedetect.methods.registry import DEFAULT
    from modedetect.study.modelling import training
    from modedetect.study.modelling.models import model_history

    target = load_study(study)
    with progress_bar() as progress:
        choice = training.train(target, method or DEFAULT, progress)
    summary = next((record.summary for record in model_history(target) if record.key == choice.model), None)
    if summary:
        legs = ", ".join(f"{count:,} {mode}" for mode, count in summary["legs"].items())
        typer.echo(f"Fitted {choice.method} to legs of {summary['people']} participants: {legs}.")
    typer.echo(f"The study's model is now {choice.method}.")


def detect(
    study: StudyPath,
    method: Annotated[str | None, typer.Option(metavar="M", help=_METHOD_HELP)] = None,
    model: Annotated[Path | None, typer.Option(metavar="FILE", help="A model from `export STUDY model`.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler whose workers share the study's folder.")
    ] = None,
) -> None:
    """Detect with the study's model, or with the one named. Exports go on using that one."""
    from modedetect.study.modelling import detection
    from modedetect.study.modelling.models import chosen_model
    from modedetect.study.running.parallel import on_cluster

    if method and model:
        raise Refusal("Give --method or --model, not both.")
    target = load_study(study)
    with on_cluster(scheduler) if scheduler else nullcontext(), progress_bar() as progress:
        count = detection.detect(target, method, model, progress)
    typer.echo(
        f"Detections by {chosen_model(target).method} are up to date. Participants that needed updating: {count:,}."
    )
