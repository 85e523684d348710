"""`modedetect speed-patterns`."""

import json
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from modedetect.cli.terminal import StudyPath, load_study, progress_bar, warn
from modedetect.errors import Refusal

if TYPE_CHECKING:
    import pandas as pd

    from modedetect.analysis.utrecht.speed_patterns import SpeedPatterns
    from modedetect.modes import Modes

_COMBINATIONS_PRINTED = 3


def speed_patterns(
    study: StudyPath,
    merged: Annotated[bool, typer.Option("--merged", help="Count the motorised modes as one.")] = False,
    development_side: Annotated[
        bool, typer.Option("--development-side", help="Also use splits in which the people who are scored lack a mode.")
    ] = False,
    metric: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A metric for the scores by duration, such as p95_kmh. Repeat it for more."),
    ] = None,
    use_best: Annotated[
        bool, typer.Option("--use-best", help="Fit the study's discriminant to the best combination.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print every table in full, as JSON.")] = False,
) -> None:
    """Run the Utrecht analysis on the study's labels: which speed metrics tell the modes apart?"""
    from modedetect.analysis.utrecht import paper, summaries
    from modedetect.modes import Modes
    from modedetect.study.scoring.speed_patterns import analyse, use_metrics
    from modedetect.study.settings import read_settings
    from modedetect.traces.sequences import validate_metrics

    target, metrics = load_study(study), validate_metrics(metric or paper.FIGURE_2_METRICS)
    with progress_bar() as progress:
        patterns = replace(analyse(target, progress, merged), both_sides=not development_side)
        durations = summaries.duration_table(patterns.sequences, patterns.by_duration(metrics, progress))
    modes = read_settings(target, Modes)
    typer.echo(_as_json(patterns, metrics, durations) if as_json else _as_text(patterns, metrics, durations, modes))
    if patterns.why_no_scores:
        remedy = " The option is --development-side." if "development side" in patterns.why_no_scores else ""
        raise Refusal(patterns.why_no_scores + remedy)
    if use_best:
        with progress_bar() as progress:
            use_metrics(target, patterns.best_metrics, progress)
        warn(f"The study's discriminant now uses {summaries.metric_names(patterns.best_metrics)}.")


def _as_json(patterns: "SpeedPatterns", metrics: tuple[str, ...], durations: "pd.DataFrame") -> str:
    def records(table: "pd.DataFrame") -> Any:
        return json.loads(table.to_json(orient="records"))

    result = {
        "modes": patterns.modes,
        "left_out": patterns.left_out,
        "best_metrics": patterns.best_metrics,
        "time": records(patterns.time),
        "table_1": records(patterns.table_one),
        "ranking": records(patterns.ranking.drop(columns="combination")),
        "duration_metrics": metrics,
        "durations": records(durations),
    }
    return json.dumps(result, indent=2)


def _as_text(patterns: "SpeedPatterns", metrics: tuple[str, ...], durations: "pd.DataFrame", modes: "Modes") -> str:
    from modedetect.analysis.utrecht import formatting, paper, summaries

    table_one = paper.beside_table_one(patterns.table_one, patterns.merged, modes)
    parts = [
        formatting.format_time(patterns.time),
        "Sequences of each mode, as medians (IQR):",
        formatting.format_table_one(table_one),
    ]
    if patterns.left_out:
        parts.append(f"Left out of the scores, as only one person used it: {', '.join(patterns.left_out)}.")
    if not patterns.why_no_scores:
        ranking = patterns.ranking
        leads = (ranking.groupby("size").cumcount() < _COMBINATIONS_PRINTED) | ranking["paper_kappa_median"].notna()
        parts += [
            patterns.validation,
            "The best combinations of each size, and the paper's, for sequences of over a minute:",
            formatting.format_ranking(ranking[leads]),
            f"By duration, with {summaries.metric_names(metrics)}:",
            formatting.format_durations(durations),
        ]
    return "\n\n".join(part if isinstance(part, str) else part.to_string(index=False) for part in parts)
