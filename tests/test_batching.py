"""How long a batch waits for more jobs. Time here is counted in turns of the event loop."""

import asyncio

from newscrawl.batching import Batcher


def batch_sizes(turns_apart):
    sizes = []

    async def double(jobs):
        sizes.append(len(jobs))
        return [2 * job for job in jobs]

    async def run():
        batcher, answers = Batcher(double, linger=1e-12), []
        for job in range(100):
            answers.append(asyncio.ensure_future(batcher.submit(job)))
            for _ in range(turns_apart):
                await asyncio.sleep(0)
        assert await asyncio.gather(*answers) == list(range(0, 200, 2))

    asyncio.run(run())
    return sizes


def test_a_batch_waits_while_jobs_keep_coming_but_not_for_ever():
    assert 10 < max(batch_sizes(turns_apart=1)) < 50


def test_a_lone_job_does_not_wait_for_the_next():
    assert set(batch_sizes(turns_apart=8)) == {1}
