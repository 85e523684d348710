"""How near the corrected results come to the truth, and how often their 95% interval holds it, in repeated audits.

    python benchmarks/audit_coverage.py STUDY [--audits N] [--share S] [--method M] [--fits N]

STUDY is a labelled study, such as GeoLife after `modedetect import` and `modedetect stops`. Its labels are the
truth, so only labelled time counts, and every day with labelled travel is a valid day. Each audit draws its days and
forgets all other labels. With `--fits`, that many audits also fit the method to their days, without each fold of
participants, and the other audits reuse those detections in turn. Without it, the starter model detects.
"""

import argparse
from itertools import cycle

import numpy as np
import pandas as pd

from modedetect.analysis.scoring import splits
from modedetect.analysis.travel import daily_totals
from modedetect.analysis.travel.audit_sample import even_order, sample_size
from modedetect.analysis.travel.difference_estimator import correct_estimate
from modedetect.analysis.travel.measures import ACTIVE_DAY, SHARES, Measures, day_weights
from modedetect.intervals import clip_to_windows, containing_span, spans_of
from modedetect.methods import registry
from modedetect.modes import OTHER
from modedetect.progress import silent
from modedetect.study.access import open_study, visible_participants
from modedetect.study.modelling import training
from modedetect.study.modelling.detection import detect
from modedetect.study.reporting.timeline_loader import TimelineLoader
from modedetect.study.scoring import cross_validation
from modedetect.study.timelines import read_model_detections, read_path, read_true_labels
from modedetect.timeline.overlay import NO_DETECTIONS


class Trial:
    def __init__(self, path, method):
        self.study, self.method = open_study(path, create=False), method
        detect(self.study, method)
        loader = self.loader = TimelineLoader(self.study)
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
            person = self.loader.measure(id, within, read_path(self.study, id), [])
            tables.append(daily_totals.amount_table(person).assign(participant=id))
        return pd.concat(tables)

    def untrained(self):
        return self.measures.by_day(
            self.days, self.amounts({id: read_model_detections(self.study, id) for id in self.people})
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


def draw(days, share, seed):
    random, person = np.random.default_rng(seed), pd.factorize(days["participant"])[0]
    order = even_order(days["participant"], random.random(len(days)), random.random(len(days))[person])
    return np.isin(np.arange(len(days)), order[: sample_size(share, len(days))])


def outcome(measures, days, audited, detected, true_rows):
    true, labelled = measures.values(day_weights(days) @ true_rows), np.where(audited[:, None], true_rows, detected)
    result = correct_estimate(measures, days.assign(audited=audited, drawable=True), detected, labelled)
    low, high = result.interval(result.audit_margin)
    return measures.names.assign(
        true=true,
        detector_error=np.abs(result.detected - true),
        uncorrected_error=np.abs(result.uncorrected - true),
        corrected_error=np.abs(result.estimate - true),
        margin=result.audit_margin,
        covered=(low <= true) & (true <= high),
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
    parser.add_argument("--audits", type=int, default=500)
    parser.add_argument("--share", type=float, default=0.1)
    parser.add_argument("--method", default=registry.DEFAULT)
    parser.add_argument("--fits", type=int, default=0)
    options = parser.parse_args()
    trial = Trial(options.study, options.method)
    samples = [draw(trial.days, options.share, seed) for seed in range(options.audits)]
    detections = [trial.trained_on(audited) for audited in samples[: options.fits]] or [trial.untrained()]
    outcomes = [
        outcome(trial.measures, trial.days, audited, detected, trial.true)
        for audited, detected in zip(samples, cycle(detections))
    ]
    print(f"{len(trial.people)} people, {len(trial.days)} days, {options.audits} audits. Errors are mean absolute.\n")
    print(summary(outcomes))


if __name__ == "__main__":
    main()
