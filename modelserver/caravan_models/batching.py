"""Gathers concurrent requests into batches for the one thread that runs the model."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

GATHER_SECONDS = 0.02
MODEL_THREAD = ThreadPoolExecutor(1)


@dataclass(frozen=True)
class Limits:
    """The most that a batch may hold. Its tokens include padding."""

    items: int
    tokens: int


@dataclass(eq=False)
class Waiting(Generic[Item, Result]):
    item: Item
    tokens: int
    growth: int
    result: asyncio.Future[Result]


class Batcher(Generic[Item, Result]):
    """Each batch is the oldest request and those nearest to it in length, since padding is wasted work.

    Without pads, it has only those of the same length. That is for a model whose results padding would change.
    """

    def __init__(self, run: Callable[[Sequence[Item]], list[Result]], limits: Limits, *, pads: bool = True) -> None:
        self._run = run
        self._limits = limits
        self._pads = pads
        self._waiting: list[Waiting[Item, Result]] = []
        self._worker: asyncio.Task[None] | None = None

    async def submit(self, item: Item, tokens: int, *, growth: int = 0) -> Result:
        """growth is how many tokens the item may gain while it runs."""
        waiting: Waiting[Item, Result] = Waiting(item, tokens, growth, asyncio.get_running_loop().create_future())
        self._waiting.append(waiting)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await waiting.result

    def _take(self) -> list[Waiting[Item, Result]]:
        oldest = self._waiting[0]
        batch: list[Waiting[Item, Result]] = []
        eligible = [w for w in self._waiting if self._pads or w.tokens == oldest.tokens]
        longest = growth = 0
        for waiting in sorted(eligible, key=lambda w: abs(w.tokens - oldest.tokens))[: self._limits.items]:
            longest, growth = max(longest, waiting.tokens), max(growth, waiting.growth)
            if batch and (longest + growth) * (len(batch) + 1) > self._limits.tokens:
                break
            batch.append(waiting)
        self._waiting = [w for w in self._waiting if w not in batch]
        return batch

    async def _work(self) -> None:
        while self._waiting:
            await self._gather()
            await self._answer(self._take())

    async def _gather(self) -> None:
        """Waits for as long as requests keep coming and the batch has room. Two half batches cost more than one."""
        before = 0
        while before < len(self._waiting) < self._limits.items:
            before = len(self._waiting)
            await asyncio.sleep(GATHER_SECONDS)

    async def _answer(self, batch: list[Waiting[Item, Result]]) -> None:
        try:
            results = await asyncio.wrap_future(MODEL_THREAD.submit(self._run, [w.item for w in batch]))
        except Exception as error:
            if len(batch) > 1:  # Too large for memory, or one request is at fault: halves tell.
                await self._answer(batch[: len(batch) // 2])
                await self._answer(batch[len(batch) // 2 :])
            elif not batch[0].result.done():
                batch[0].result.set_exception(error)
            return
        for waiting, result in zip(batch, results, strict=True):
            if not waiting.result.done():
                waiting.result.set_result(result)
