"""Kill each operation that writes at random moments, and see that nothing is lost or left behind.

python -m benchmarks.crashes [--kills 100] [--seed 0]
"""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path

from tests.study.crashes import OPERATIONS, prepare, trials


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng, names = random.Random(options.seed), list(OPERATIONS)
    with tempfile.TemporaryDirectory() as folder:
        prepare(Path(folder))
        for name, count in Counter(names[kill % len(names)] for kill in range(options.kills)).items():
            runs = trials(Path(folder), name, count, rng)
            print(f"{name}: killed in mid-work {count} times in {runs} runs, and nothing was lost", flush=True)


if __name__ == "__main__":
    main()
