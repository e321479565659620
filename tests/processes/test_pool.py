"""Calls that reach a worker together. The functions are the standard library's, which any worker can import."""

import asyncio
import os
import threading
import time

import pytest

from newscrawl.drops import Drop, Reason
from newscrawl.processes.pool import ProcessPool

pytestmark = pytest.mark.slow


def outcomes(calls, size=1, timeout=30):
    async def run():
        return await asyncio.gather(*(pool.call(*call) for call in calls), return_exceptions=True)

    with ProcessPool(size, timeout) as pool:
        return [each.detail if isinstance(each, Drop) else each for each in asyncio.run(run())]


def test_each_call_of_a_backlog_gets_its_own_result():
    assert outcomes([(abs, -number) for number in range(2000)], size=3) == list(range(2000))


def test_an_error_a_crash_or_an_overrun_costs_no_call_that_came_with_it():
    calls, expected = [(abs, -number) for number in range(60)], list(range(60))
    calls[5], expected[5] = (os._exit, 3), "the worker crashed with status 3"
    calls[9], expected[9] = (time.sleep, 600), "the worker took over 2 seconds"
    calls[12], expected[12] = (divmod, 1, 0), "ZeroDivisionError"
    found = outcomes(calls, timeout=2)
    found[12] = found[12].partition(":")[0]
    assert found == expected


def test_a_call_that_hangs_while_it_is_loaded_has_the_same_time_limit():
    class SlowToLoad:
        def __reduce__(self):
            return time.sleep, (600,)

    assert outcomes([(repr, SlowToLoad())], timeout=1) == ["the worker took over 1 seconds"]


def test_the_time_limit_is_for_each_call_and_not_for_those_that_came_together():
    assert outcomes([*[(time.sleep, 0.6)] * 5, *[(abs, 1)] * 40], timeout=2) == [None] * 5 + [1] * 40


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_calls_that_come_back_from_behind_a_slow_one_reach_a_worker_that_had_gone_idle(tmp_path):
    # Opening a pipe waits for its other end, so these two finish only on two workers at once.
    os.mkfifo(pipe := tmp_path / "pipe")
    ends = [(os.open, pipe, os.O_RDONLY), (os.open, pipe, os.O_WRONLY)]

    gate = threading.Barrier(3, timeout=30)

    def hold():
        gate.wait()
        gate.wait()

    async def run():
        calls = [asyncio.ensure_future(pool.call(abs, 1, unless=hold)) for _ in range(2)]
        await asyncio.to_thread(gate.wait)
        # Behind two busy workers these pile up, and the first three go out together.
        calls += [asyncio.ensure_future(pool.call(*call)) for call in [(time.sleep, 1), *ends, *[(abs, 1)] * 6]]
        await asyncio.to_thread(gate.wait)
        return await asyncio.gather(*calls)

    with ProcessPool(2, 10) as pool:
        assert all(descriptor > 0 for descriptor in asyncio.run(run())[3:5])


def test_a_call_that_is_vetoed_or_cancelled_before_its_turn_is_not_made(tmp_path):
    async def run():
        first = asyncio.ensure_future(pool.call(time.sleep, 0.5))
        await asyncio.sleep(0.1)
        cancelled = asyncio.ensure_future(pool.call(os.mkdir, tmp_path / "cancelled"))
        await asyncio.sleep(0)
        cancelled.cancel()
        vetoed = pool.call(os.mkdir, tmp_path / "vetoed", unless=lambda: Drop(Reason.SLOW_PATTERN, "no"))
        return await asyncio.gather(first, vetoed, pool.call(os.mkdir, tmp_path / "made"), return_exceptions=True)

    with ProcessPool(1, 30) as pool:
        assert asyncio.run(run())[1].reason is Reason.SLOW_PATTERN
    assert [each.name for each in tmp_path.iterdir()] == ["made"]
