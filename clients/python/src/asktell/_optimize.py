"""The loop behind `optimize`: keep the workers busy, and lose no result to a failure."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from asktell._asking import AskOptions
from asktell._connection import log, warn
from asktell._executors import Submit
from asktell._lease import Heartbeat, close
from asktell._returned import REFUSALS, tell_returned
from asktell.errors import Infeasible, StudyWarning
from asktell.trial import Shortfall, Trial

if TYPE_CHECKING:
    from tqdm import tqdm

    from asktell.aio import AsyncStudy

POLL_SECONDS = 1.0
# An abandoned point is free again, so a function that always fails would never end the budget.
FAILURES_IN_A_ROW = 20


@dataclass
class Campaign:
    study: AsyncStudy
    function: Callable[..., Any]
    submit: Submit
    to_start: float
    parallel: int
    catch: type[Exception] | tuple[type[Exception], ...]
    options: AskOptions
    bar: tqdm[Any]

    def __post_init__(self) -> None:
        self._handle = self.study._handle
        self._heartbeat = Heartbeat(self._handle)
        self._finished = self._handle.connection.runtime.signal()
        self._held: dict[int, Trial] = {}
        self._futures: dict[int, Future[Any]] = {}
        self._failures = 0

    async def run(self) -> None:
        try:
            while self.to_start or self._futures:
                await self._start_more()
                if self.to_start or self._futures:
                    await self._settle_finished()
        except (Exception, KeyboardInterrupt):
            await self._drain()
            raise
        finally:
            self._heartbeat.stop()
            await self._hand_back()

    async def _start_more(self) -> None:
        count = int(min(self.parallel - len(self._futures), self.to_start))
        if not count:
            return
        batch = await self.study.ask_batch(count, **self.options)
        self.to_start -= len(batch)
        self._held.update((trial.id, trial) for trial in batch)
        for trial in batch:
            self._heartbeat.add(trial)
            # Bound here, since a parameter may share its name with an executor's own keyword.
            future = self.submit(partial(self.function, **trial.parameters))
            self._futures[trial.id] = future
            future.add_done_callback(lambda _: self._finished.set())
        if batch.shortfall and not self._may_free_up(batch.shortfall):
            self.to_start, self.bar.total = 0, self.bar.n + len(self._futures)

    def _may_free_up(self, shortfall: Shortfall) -> bool:
        """Others' trials that have no lease may be pending for ever."""
        has_leases = self._handle.spec.HasField("lease") or "lease" in self.options
        return shortfall is Shortfall.WAITING_FOR_PENDING and (has_leases or bool(self._futures))

    async def _settle_finished(self) -> None:
        if not any(future.done() for future in self._futures.values()):
            await self._finished.wait(POLL_SECONDS)
        for number, future in list(self._futures.items()):
            if future.done():
                await self._settle(self._held[number], future)

    async def _settle(self, trial: Trial, future: Future[Any]) -> None:
        error = CancelledError() if future.cancelled() else future.exception()
        if error is None and future.result() is None:
            error = TypeError("the function returned None; return a number or a dict of metrics")
        if error is None:
            await self._tell(trial, future.result())
            self._failures = 0
            return
        self._forget(trial)
        await close(self._handle, trial, error)
        if isinstance(error, Infeasible):
            return
        self._failures += 1
        if not isinstance(error, self.catch) or self._failures >= FAILURES_IN_A_ROW:
            raise error
        warn(StudyWarning(f"trial {trial.id} was abandoned: {error!r}", "trial_failed", trial.id))

    async def _tell(self, trial: Trial, outcome: Any) -> None:
        """An interrupted Tell keeps its trial held, so it is repeated on the way out."""
        try:
            told = await tell_returned(self.study, trial, outcome)
        except Exception as error:
            self._forget(trial)
            if not isinstance(error, REFUSALS):
                _log_unsent(trial.id, outcome)
            raise
        shown = self._handle.declared_metrics
        self.bar.set_postfix(
            {m: told.metrics[m] for m in shown if m in told.metrics}, refresh=False
        )
        self._forget(trial)

    def _forget(self, trial: Trial) -> None:
        del self._held[trial.id], self._futures[trial.id]
        self._heartbeat.remove(trial)
        self.bar.update()

    async def _drain(self) -> None:
        """Work under way may have cost hours, so its results are still collected."""
        if running := sum(not future.done() for future in self._futures.values()):
            log.warning("asktell: waiting for %d running trials; Ctrl-C abandons them", running)
        while self._futures:
            try:
                await self._settle_finished()
            except Exception as error:
                log.warning("asktell: another trial failed: %r", error)

    async def _hand_back(self) -> None:
        results = {n: future.result() for n, future in self._futures.items() if _has_result(future)}
        for future in self._futures.values():
            future.cancel()
        try:
            for number, outcome in results.items():
                try:
                    await self._tell(self._held[number], outcome)
                except REFUSALS as error:
                    log.error("asktell: %s", error)
        finally:
            for number in results.keys() & self._held.keys():
                _log_unsent(number, results[number])
        for trial in self._held.values():
            if not await close(self._handle, trial, CancelledError("optimize stopped")):
                break


def _has_result(future: Future[Any]) -> bool:
    return future.done() and not future.cancelled() and future.exception() is None


def _log_unsent(trial: int, outcome: Any) -> None:
    log.error("asktell: the result of trial %d may not be stored: %r", trial, outcome)
