"""Times the Utrecht sweep against refitting scikit-learn's neighbours classifier in a loop.

    python benchmarks/sweep.py [--loop-splits N]

The size is the paper's: 12 people, 3,250 sequences, 495 splits and 63 combinations. The sequences are
simulated. Both sides are timed in CPU seconds, and score the sequences of over a minute. The loop is let off
weighting its votes and collecting ties, which only favours it.
"""

import argparse
import time

import numpy as np
import pandas as pd
from sklearn.neighbors import KNeighborsClassifier

from modedetect.analysis.scoring.agreement import kappa
from modedetect.analysis.utrecht import validation
from modedetect.demo.town import build_town
from modedetect.demo.travellers import simulate
from modedetect.modes import STATIONARY, Modes
from modedetect.traces.cleaning import clean
from modedetect.traces.limits import TraceLimits
from modedetect.traces.sequences import SequenceLimits, find_sequences

PEOPLE, SEQUENCES, K = 12, 3250, 5


def simulated_sequences() -> pd.DataFrame:
    town, tables = build_town(), []
    for number in range(1, PEOPLE + 1):
        traveller = simulate(town, number, days=14, spacing_s=1)
        legs = traveller.truth[traveller.truth["mode"] != STATIONARY]
        trace = clean(traveller.fixes.assign(device=0), TraceLimits())
        found = find_sequences(trace, legs, SequenceLimits(), TraceLimits()).dropna()
        tables.append(found.assign(participant=traveller.id, mode=legs["mode"].to_numpy()[found["interval"]]))
    table = pd.concat(tables).sample(SEQUENCES, random_state=0)
    return table.assign(duration_s=table["end"] - table["start"])


def loop(plan: validation.Design, splits: int) -> None:
    table, count = plan.sequences, len(plan.modes)
    classes, long = table["class"].to_numpy(), table["duration_s"].to_numpy() > 60
    person = table["person"].to_numpy()
    for metrics in validation.COMBINATIONS:
        points = table[list(metrics)].to_numpy()
        for held_out in plan.held_out.T[:splits]:
            held = held_out[person]
            named = KNeighborsClassifier(K).fit(points[~held], classes[~held]).predict(points[held & long])
            kappa(np.bincount(classes[held & long] * count + named, minlength=count**2).reshape(count, count))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--loop-splits", type=int, default=495, help="time the loop on fewer splits, and scale")
    plan = validation.make_design(simulated_sequences(), Modes().names)
    splits = plan.held_out.shape[1]
    timed = min(parser.parse_args().loop_splits, splits)
    long = (plan.sequences["duration_s"] > 60).sum()
    print(f"{len(plan.sequences)} sequences ({long} over a minute), {splits} splits, 63 combinations")

    began = time.process_time()
    validation.score_combinations(plan, K)
    ours = time.process_time() - began
    print(f"sweep: {ours:.1f} s of CPU, with loading or compiling its inner loop")

    began = time.process_time()
    loop(plan, timed)
    theirs = (time.process_time() - began) * splits / timed
    print(f"scikit-learn loop: {theirs:.1f} s" + (f", scaled from {timed} splits" if timed < splits else ""))
    print(f"ratio: {theirs / ours:.1f}")


if __name__ == "__main__":
    main()
