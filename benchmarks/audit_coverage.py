"""How often the corrected 95% interval holds the true value, in repeated audits of a tenth of the days.

    python benchmarks/audit_coverage.py STUDY [--audits N] [--method M] [--untrained]

STUDY is a labelled study, such as GeoLife after `modedetect import` and `modedetect stops`. Its labels are the
truth, so only labelled time counts, and every day with labelled travel is a valid day. Each audit draws its days,
forgets all other labels, fits the method without each fold of participants, and detects everyone's days with the
model that did not see them. `--untrained` keeps the starter model instead, which allows thousands of audits.
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd

from modedetect.analysis.scoring import splits
from modedetect.analysis.travel import daily_totals
from modedetect.analysis.travel.difference_estimator import correct_estimate
from modedetect.analysis.travel.measures import ACTIVE_DAY, SHARES, Measures, day_weights
from modedetect.intervals import clip_to_windows, containing_span, spans_of
from modedetect.methods import registry
from modedetect.modes import OTHER
from modedetect.progress import silent
from modedetect.study import training
from modedetect.study.access import open_study, visible_participants
from modedetect.study.detection import detect
from modedetect.study.reporting.timeline_loader import TimelineLoader
from modedetect.study.scoring import cross_validation
from modedetect.study.timelines import read_detections, read_true_labels
from modedetect.timeline.overlay import NO_DETECTIONS, overlay

SHARE = 0.1


class Trial:
    def __init__(self, path, method):
        self.study, self.method = open_study(path, create=False), method
        detect(self.study, method)
        loader = TimelineLoader(self.study)
        self.measures = Measures.of(loader.rules.travel_modes)
        self.people, self.labelled = {}, {}
        for id in visible_participants(self.study):
            person, labels = loader.of(id), read_true_labels(self.study, id)[["start", "end"]]
            labels = labels[person.unobserved_s(*spans_of(labels)) < (labels["end"] - labels["start"]) / 2]
            if len(labels):
                self.people[id], self.labelled[id] = person, labels
        true = self.amounts({id: person.rows for id, person in self.people.items()})
        self.days = true.loc[true["minutes"] > 0, ["participant", "date"]].drop_duplicates(ignore_index=True)
        self.true = self.measures.by_day(self.days, true)

    def amounts(self, rows):
        """Return the daily totals of the given rows, within labelled time only."""
        tables = []
        for id, person in self.people.items():
            within = clip_to_windows(rows[id][NO_DETECTIONS.columns], self.labelled[id])
            person = replace(person, rows=overlay(within, [], person.rules.modes))
            tables.append(daily_totals.amount_table(person).assign(participant=id))
        return pd.concat(tables)

    def untrained(self):
        return self.measures.by_day(
            self.days, self.amounts({id: read_detections(self.study, id) for id in self.people})
        )

    def trained_on(self, audited):
        examples, chosen = training.examples(self.study, self.method), []
        for id, rows in examples[examples["participant"].isin(self.people)].groupby("participant"):
            days = self.people[id].days
            days = days[days["date"].isin(self.days["date"][audited & (self.days["participant"] == id)])]
            chosen.append(rows[containing_span(spans_of(days), rows["start"].to_numpy()) >= 0])
        table = pd.concat(chosen, ignore_index=True)
        folds = splits.by_participant(
            table.drop_duplicates(["person", "start"]), cross_validation.participant_groups(self.study)
        )
        models = cross_validation.fit_folds(self.study, self.method, folds, table, silent)
        found = {id: cross_validation.held_out_detections(self.study, id, models) for id in self.people}
        return self.measures.by_day(self.days, self.amounts(found))

    def draw(self, seed):
        return np.random.default_rng(seed).random(len(self.days)) < SHARE

    def outcome(self, audited, detected):
        true = self.measures.values(day_weights(self.days) @ self.true)
        result = correct_estimate(self.measures, self.days.assign(audited=audited), detected, self.true)
        return self.measures.names.assign(
            true=true,
            uncorrected_error=np.abs(result.detected - true),
            corrected_error=np.abs(result.estimate - true),
            margin=result.audit_margin,
            covered=np.abs(result.estimate - true) <= result.audit_margin,
        )


def summary(outcomes):
    table = pd.concat(outcomes)
    table = table[
        table["measure"].isin([*SHARES.values(), ACTIVE_DAY]) & (table["mode"] != OTHER) & (table["true"] > 0)
    ]
    means = table.groupby(["measure", "mode"], sort=False).mean()
    overall = table.groupby("measure", sort=False).mean(numeric_only=True).drop(columns="true")
    tables = "\n\n".join(part.round(3).to_string() for part in (means, overall))
    return f"{tables}\n\nCovered in all: {table['covered'].mean():.3f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("study")
    parser.add_argument("--audits", type=int, default=40)
    parser.add_argument("--method", default=registry.DEFAULT)
    parser.add_argument("--untrained", action="store_true")
    options = parser.parse_args()
    trial = Trial(options.study, options.method)
    starter = trial.untrained() if options.untrained else None
    samples = map(trial.draw, range(options.audits))
    outcomes = [trial.outcome(days, trial.trained_on(days) if starter is None else starter) for days in samples]
    print(f"{len(trial.people)} people, {len(trial.days)} days, {options.audits} audits. Errors are mean absolute.\n")
    print(summary(outcomes))


if __name__ == "__main__":
    main()
