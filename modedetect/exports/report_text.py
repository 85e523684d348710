"""The contents of the report, and its methods text."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from modedetect import __version__
from modedetect.analysis.bootstrap import RESAMPLES
from modedetect.analysis.exposure.exposure_estimates import Exposure
from modedetect.analysis.scoring.comparison import Comparison
from modedetect.analysis.travel.caveats import implausible_note, unseen_note
from modedetect.analysis.travel.corrected_tables import CorrectedResults
from modedetect.analysis.travel.estimates import Estimates
from modedetect.analysis.travel.measured_timeline import ResultSettings
from modedetect.analysis.travel.measures import CHECKED
from modedetect.analysis.travel.selection import SelectedDays
from modedetect.analysis.travel.zone_tables import ZoneResults
from modedetect.analysis.utrecht import paper
from modedetect.figures.results import checked_note
from modedetect.methods.registry import method_info
from modedetect.modes import Modes
from modedetect.settings import Section

REFERENCES = (
    "Imputing transportation modes from GPS Data in a motorcycle dependent area (the Hanoi study).",
    f"{paper.CITATION} (the Utrecht study).",
    "Angelopoulos, Bates, Fannjiang, Jordan and Zrnic (2023). Prediction-powered inference. Science; arXiv:2301.09633.",
    "World Health Organization (2020). Guidelines on physical activity and sedentary behaviour.",
)


@dataclass(frozen=True)
class ReportContents:
    """Everything that the report says about a study."""

    name: str
    simulated: bool
    as_of: str
    warnings: Sequence[str]
    rules: ResultSettings
    settings: Sequence[Section]
    quality: pd.DataFrame
    """A row for each participant and day with fixes."""
    stops: int
    method: str
    origin: str
    """Where the model came from, as a phrase."""
    accuracy: Comparison | str
    """The scores of just what detected the legs, or a sentence on why there are none."""
    comparison: Comparison | str
    """A text in place of this, or of the corrections, says why there is none."""
    corrections: CorrectedResults | str
    chosen: SelectedDays
    estimates: Estimates | None
    by_wave: Estimates | None
    zones: ZoneResults | None
    exposure: Sequence[Exposure] | str = ()
    """One for each series with readings, or a sentence on why they are left out."""

    @property
    def modes(self) -> Modes:
        return self.rules.modes

    @property
    def with_data(self) -> tuple[int, int]:
        """The numbers of people and of days with data, from which the report counts down."""
        people, days = self.chosen.removed.iloc[1][["people_left", "days_left"]]
        return people, days


def methods_paragraphs(contents: ReportContents) -> list[str]:
    return [
        f"{_detection(contents)} {_accuracy(contents)}",
        _silences(contents),
        f"{_counting(contents)} {_statistics(contents)}",
    ]


def _detection(contents: ReportContents) -> str:
    (people, days), limits = contents.with_data, contents.rules.limits
    method = method_info(contents.method)
    return (
        f"{'Simulated GPS' if contents.simulated else 'GPS'} traces of {people:,} participants "
        f"({contents.quality['fixes'].sum():,.0f} fixes, {days:,} days with data) were processed with "
        f"modedetect {__version__}. "
        f"Stray positions were left out. Fixes with an accuracy worse than {limits.accuracy_m:g} m were used only "
        "where there were no better ones. "
        f"At least {limits.stay_s / 60:g} minutes within {limits.stay_m:g} m was a stay. "
        f"The stretches between stays were {method.report_text}, {contents.origin}."
        + (" Each participant's own labels then adjusted the modes of their other legs." if method.personal else "")
    )


def _silences(contents: ReportContents) -> str:
    limits, count = contents.rules.limits, int(contents.chosen.days["implausible_legs"].sum())
    sentences = [
        f"More than {limits.gap_s / 60:g} minutes without a fix was a silence. A silence that continued the travel "
        "before or after it counted as part of that leg. Where any other silence ended at another place, an unseen "
        "trip was inferred, with the straight-line distance, the likeliest mode and a duration that fitted both. "
        "The rest of a silence counted as a stay where the device's pattern of recording supported that, and "
        "otherwise as missing. Nothing was inferred across a change of device or deployment, while the logger was "
        f"not carried, or in a silence of more than {limits.sleep_h:g} hours. An unseen trip of uncertain time "
        "gave no active minutes and no valid hours unless a person confirmed it.",
        unseen_note(contents.chosen),
        f"On the days that count, {implausible_note(count)}" if count else "",
    ]
    return " ".join(filter(None, sentences))


def _accuracy(contents: ReportContents) -> str:
    comparison, sentences = contents.accuracy, []
    if isinstance(comparison, str):
        sentences.append(comparison)
    else:
        score = comparison.scores().table().iloc[0]
        sentences.append(
            f"Given {len(comparison.rows):,} labelled legs of {comparison.folds.by}s that it was not fitted to, the "
            f"method named {score['accuracy']:.1%} correctly (kappa {score['kappa']:.2f})."
        )
    if contents.estimates and pd.notna((row := contents.estimates.of(CHECKED))["estimate"]):
        sentences.append(checked_note(row))
    return " ".join(sentences)


def _counting(contents: ReportContents) -> str:
    rule, removed = contents.rules.counting, contents.chosen.removed
    (people, days), left = contents.with_data, removed.iloc[-1]
    main = f"the first that it used of {', '.join(rule.ranking)}, or else " * bool(rule.ranking)
    main += f"rail if that was over {rule.rail_percent:g}% of its distance, or else " * (rule.rail_percent < 100)
    active = " or ".join(mode.name for mode in contents.modes.modes if mode.active) or "active"
    return (
        f"Days began at {contents.rules.day_start_hour:02}:00 local time. A day was valid if travel and stays "
        f"accounted for at least {rule.valid_day_h:g} hours of it and the logger was carried; "
        "other days counted as missing. "
        + f"A participant needed {rule.valid_days} valid days. "
        * (rule.valid_days > 1)
        + f"This left {left['days_left']:,} of the {days:,} days, from {left['people_left']:,} of "
        f"the {people:,} participants. A trip ran from one activity to the next, waits for a ride included, and took "
        "its purpose from its destination unless a person gave one. Waits, homes and workplaces were inferred unless a "
        f"person had set them. A trip's main mode was {main}that of its longest distance. "
        f"Active minutes were the time in {active} legs, less halts of a minute or more. Seven times a participant's "
        "daily mean was compared with the recommended 150 minutes a week [4], "
        f"if they had at least {rule.week_days} valid days."
    )


def _statistics(contents: ReportContents) -> str:
    text = (
        "Amounts were averaged over each participant's days and then over participants, and mode shares are ratios of "
        f"those means. The 95% intervals come from {RESAMPLES:,} resamples of participants, widened by Student's t. "
        "The share of people who reach 150 minutes has Wilson's interval, and its differences have Newcombe's."
    )
    if isinstance(contents.corrections, str):
        return f"{text} The intervals do not allow for the detector's errors."
    audited, imported = contents.corrections.table[["audited", "imported"]].iloc[0]
    return (
        f"{text} The detector's errors were measured on {audited:,} randomly drawn, fully labelled days"
        + f" ({imported:,} of them with imported labels, which were taken to be true)" * bool(imported)
        + ", spread evenly over participants, with models that were not fitted to those days. A difference estimator "
        "[3], with the errors pooled over participants by regression, gave a correction. It was shrunk towards zero, "
        "and applied only where it stood out from its sampling error. The intervals after the audit are those of the "
        "full correction, by linearisation."
    )
