import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from modedetect.errors import Refusal
from modedetect.workers import Pool, process_pool, thread_pool


def test_results_come_in_order_and_only_a_few_tasks_are_taken_ahead():
    tasks = iter([(number, 2) for number in range(100)])
    with thread_pool(2) as pool:
        results = pool.map(pow, tasks)
        assert [next(results) for _ in range(4)] == [0, 1, 4, 9]
    assert len(list(tasks)) > 90


def test_without_an_order_a_slow_task_holds_up_no_other():
    others_done = threading.Event()

    def work(number):
        return number if number or others_done.wait(60) else None

    with ThreadPoolExecutor(2) as executor:
        results = Pool(executor, 2).map(work, [(number,) for number in range(20)], ordered=False)
        assert sorted(next(results) for _ in range(19)) == list(range(1, 20))
        others_done.set()
        assert list(results) == [0]


def test_a_process_that_dies_is_reported_in_words_and_the_next_work_gets_new_ones():
    with pytest.raises(Refusal, match="lack of memory"), process_pool() as pool:
        list(pool.map(os._exit, [(1,)]))
    with process_pool() as pool:
        assert list(pool.map(pow, [(3, 2)])) == [9]
