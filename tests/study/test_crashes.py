import random

from tests.study.crashes import OPERATIONS, prepare, trials


def test_a_kill_at_a_random_moment_loses_nothing_and_a_rerun_gives_the_unbroken_result(tmp_path):
    prepare(tmp_path)
    rng = random.Random(4)
    assert sum(trials(tmp_path, name, 1, rng) for name in OPERATIONS) >= len(OPERATIONS)
