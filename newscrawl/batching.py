"""Lets many coroutines share one transaction or one round trip."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any, Generic, TypeVar

Input = TypeVar("Input")
Result = TypeVar("Result")
Each = TypeVar("Each")

# Long enough for a busy crawl to fill a batch, and too short for a quiet one to notice.
LINGER = 0.02
MOST_LINGERS = 10
# Below this size, most of the cost is that of the batch and not of its inputs.
WORTHWHILE_BATCH = 32
LARGEST_BATCH = 500


class Batcher(Generic[Input, Result]):
    """Runs one batch at a time. Each caller gets its own result, or the error of its batch."""

    def __init__(
        self,
        run: Callable[[list[Input]], Awaitable[Sequence[Result] | None]],
        linger: float = LINGER,
        can_wait: Callable[[], bool] = lambda: False,
    ) -> None:
        """`can_wait` is true while the crawl is held up elsewhere, so that waiting for a larger batch costs nothing."""
        self._can_wait = can_wait
        self._run = run
        self._linger = linger
        self._waiting: list[tuple[Input, asyncio.Future[Result]]] = []
        self._runner: asyncio.Task[None] | None = None

    async def submit(self, value: Input) -> Result:
        answer: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((value, answer))
        if self._runner is None or self._runner.done():
            self._runner = asyncio.create_task(self._run_batches())
        return await answer

    async def finish(self) -> None:
        """Wait for all that was submitted. It runs even if its caller was cancelled."""
        if self._runner:
            await self._runner

    async def _let_fill(self) -> None:
        for _ in range(MOST_LINGERS):
            before = len(self._waiting)
            await asyncio.sleep(LINGER if self._can_wait() else self._linger)
            is_filling = self._linger and before < len(self._waiting) < WORTHWHILE_BATCH
            if not (is_filling or self._can_wait()):
                return

    async def _run_batches(self) -> None:
        while self._waiting:
            await self._let_fill()
            batch, self._waiting = self._waiting[:LARGEST_BATCH], self._waiting[LARGEST_BATCH:]
            try:
                results: Sequence[Any] = await self._run([value for value, _ in batch]) or [None] * len(batch)
            except Exception as error:
                for _, answer in batch:
                    if not answer.done():
                        answer.set_exception(error)
            else:
                for (_, answer), result in zip(batch, results, strict=True):
                    if not answer.done():
                        answer.set_result(result)


def chunks(values: Sequence[Each], size: int = 2000) -> Iterator[Sequence[Each]]:
    """`values` in slices, since databases limit the number of parameters in one statement."""
    return (values[start : start + size] for start in range(0, len(values), size))
