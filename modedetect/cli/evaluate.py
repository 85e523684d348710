"""`modedetect evaluate`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from modedetect.cli.speed_patterns import speed_patterns
from modedetect.cli.terminal import StudyPath, load_study, progress_bar, warn
from modedetect.errors import Refusal

if TYPE_CHECKING:
    import pandas as pd

    from modedetect.analysis.scoring.comparison import Comparison
    from modedetect.analysis.scoring.scores import Scores
    from modedetect.study.access import Study

Tables = dict[str, "pd.DataFrame"]


def evaluate(
    study: StudyPath,
    method: Annotated[
        list[str] | None, typer.Option(metavar="M", help="Score only this method. Repeat for more.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Score this model file instead, on people it was not fitted to.")
    ] = None,
    other_people: Annotated[
        bool,
        typer.Option(
            "--other-people", help="Confirm that the model was fitted to other people, if its file does not say."
        ),
    ] = False,
    test: Annotated[
        Literal["unseen", "random", "traces", "speed-patterns"],
        typer.Option(
            help="What to test on: the legs of people left out of training, random legs as in the Hanoi study, whole "
            "traces, or the Utrecht analysis (which takes only --groups and --json)."
        ),
    ] = "unseen",
    labels: Annotated[
        Literal["all", "audit", "hard", "confirmed", "corrected", "imported"],
        typer.Option(help="Score only some labels, such as those of the random audit sample."),
    ] = "all",
    minutes: Annotated[bool, typer.Option("--minutes", help="Count minutes, not legs.")] = False,
    groups: Annotated[bool, typer.Option("--groups", help="Merge the modes into walk, bike and motorised.")] = False,
    by: Annotated[Literal["device", "spacing"] | None, typer.Option(help="Also break the scores down.")] = None,
    curve: Annotated[bool, typer.Option("--curve", help="Add the learning curve, and what to label next.")] = False,
    since: Annotated[
        int | None,
        typer.Option(
            metavar="MODEL",
            help="Add whether the labels given since the model of this number helped. 0 is the starter model.",
        ),
    ] = None,
    later_days: Annotated[
        bool,
        typer.Option(
            "--later-days", help="Add how much labelling a person's first two days improves their later days."
        ),
    ] = False,
    fit_thresholds: Annotated[
        bool, typer.Option("--fit-thresholds", help="Add fitted thresholds for the rules, scored on unseen people.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score the methods on labels that they were not fitted to."""
    if model and (method or test != "unseen" or curve or since is not None or later_days or fit_thresholds):
        raise Refusal(
            "--model cannot be combined with --method, --test, --curve, --since, --later-days or --fit-thresholds."
        )
    if test == "speed-patterns":
        speed_patterns(study, merged=groups, as_json=as_json)
        return
    from modedetect.analysis.scoring import findings
    from modedetect.study.scoring import experiments, retraining
    from modedetect.study.scoring.fixed_models import score_model
    from modedetect.study.scoring.later_days import later_days_table, score_later_days

    target, methods = load_study(study), method or ()
    then = None if since is None else retraining.labels_time(target, since)
    tables: Tables = {}
    with progress_bar() as progress:
        if model:
            unseen = score_model(target, model, other_people, progress)
        else:
            unseen = retraining.evaluate(target, methods, progress)
        others = {"random": experiments.compare_at_random, "traces": experiments.compare_on_traces}
        whole = others[test](target, methods, progress) if test in others else unseen
        if curve:
            tables["learning_curve"] = experiments.learning_curve(target, progress)
            tables["labels_by_mode"] = unseen.needs(unseen.methods[-1]).drop(columns="need")
            tables["forest_importances"] = unseen.details.drop(columns="method")
        if then is not None:
            change = experiments.before_and_after(target, retraining.learning_method(target), then, progress)
            tables["before_and_after"] = change.scores().table().rename(columns={"method": "labels"})
        if later_days:
            tables["later_days"] = later_days_table(score_later_days(target, progress))
        if fit_thresholds:
            tables |= _thresholds(target, unseen)
    comparison = whole.only(labels)
    if comparison.rows.empty:
        raise Refusal(f"--labels {labels} leaves no legs to score. {findings.describe_labels(whole)}")
    scores = comparison.scores(minutes, groups)
    sentences = [findings.who_leads(comparison, scores), *findings.describe_basis(whole, labels)]
    if test == "random":
        sentences.append(
            findings.describe_random_split_bias(
                scores, unseen.only(labels).scores(minutes, groups), comparison.folds.by
            )
        )
    if then is not None:
        sentences.append(
            f"Did the labels since model {since} help? {findings.describe_change(change, change.scores())}"
        )
    if test == "traces":
        tables["cutting_of_all_labels"] = comparison.details
    if by:
        tables[f"by_{by}"] = comparison.breakdown(by, minutes, groups)
    tables |= _raters(target)
    for name, why in comparison.missing.items():
        warn(f"The {name} method is not scored. {why}")
    typer.echo(_as_json(comparison, scores, sentences, tables) if as_json else _as_text(scores, sentences, tables))


def _thresholds(study: "Study", unseen: "Comparison") -> Tables:
    import pandas as pd

    from modedetect.methods.settings import SPEED_LIMITS
    from modedetect.study.scoring import tuning

    limits, (_, held) = tuning.fit_thresholds(study, unseen), tuning.tuning_split(study, unseen)
    speeds = pd.DataFrame({"threshold": SPEED_LIMITS, "metres_a_second": [getattr(limits, n) for n in SPEED_LIMITS]})
    return {"fitted_thresholds": speeds, "thresholds_on_unseen_legs": tuning.held_back_scores(held, limits)}


def _raters(study: "Study") -> Tables:
    from modedetect.study.scoring.raters import agreement, rated_legs, rater_scores

    legs = rated_legs(study)
    if legs.empty:
        return {}
    scores = rater_scores(study, legs)
    matrix = scores.confusion_table().query("legs > 0").rename(columns={"labelled": "other", "named": "blind"})
    return {"agreement_between_raters": agreement(scores), "raters_matrix": matrix[["other", "blind", "legs"]]}


def _records(table: "pd.DataFrame") -> Any:
    """Return the rows as JSON values, with null for NaN."""
    return json.loads(table.to_json(orient="records"))


def _as_json(comparison: "Comparison", scores: "Scores", sentences: list[str], tables: Tables) -> str:
    methods, by_mode = {}, scores.by_mode().set_index("method")
    for row in _records(scores.table()):
        name = row.pop("method")
        confusion = scores.confusion(name)
        methods[name] = row | {
            "modes": scores.modes,
            "confusion": (confusion.round(2) if scores.minutes else confusion.astype(int)).tolist(),
            "by_mode": _records(by_mode.loc[[name]]),
        }
    about = {
        "split": "leg" if comparison.kind == "random" else comparison.folds.by,
        "counted_in": "minutes" if scores.minutes else "legs",
        "participants": comparison.rows["participant"].nunique(),
        "legs": comparison.subset_sizes(),
        "labels_not_scored": comparison.left_out,
        "findings": sentences,
        "not_scored": comparison.missing,
    }
    return json.dumps({"methods": methods, **about, **{name: _records(t) for name, t in tables.items()}}, indent=1)


def _as_text(scores: "Scores", sentences: list[str], tables: Tables) -> str:
    import pandas as pd

    from modedetect.analysis.scoring.formatting import format_scores

    parts = ["\n".join(sentences), format_scores(scores.table()).to_string(index=False)]
    for name, modes in scores.by_mode().groupby("method", sort=False):
        matrix = pd.DataFrame(scores.confusion(name).round().astype(int), scores.modes, scores.modes)
        parts.append(
            f"{name}: {'minutes' if scores.minutes else 'legs'}, a row for each true mode\n{matrix.to_string()}"
        )
        parts.append(format_scores(modes[: scores.listed].drop(columns="method")).to_string(index=False))
    for name, table in tables.items():
        parts.append(f"{name.replace('_', ' ').capitalize()}\n{format_scores(table).to_string(index=False)}")
    return "\n\n".join(parts).replace("–", "-")
