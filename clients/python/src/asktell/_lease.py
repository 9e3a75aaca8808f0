"""Keeps running trials from expiring, and hands back those that came to nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from asktell._connection import log
from asktell.errors import Error, FailedPrecondition, Infeasible, NotFound
from asktell.v1 import optimizer_pb2 as api

if TYPE_CHECKING:
    from asktell._handle import Handle
    from asktell.trial import Trial

RENEWALS_PER_LEASE = 3
LONGEST_INTERVAL_SECONDS = 60.0
# Handing back is a courtesy, which must not hold up an exception or a Ctrl-C for long.
HAND_BACK_SECONDS = 5.0
# At four bytes each, half of what the server takes.
NOTE_CHARACTERS = 8_192


class Heartbeat:
    """Renews, in the background, the leases of the trials that it has been given."""

    def __init__(self, handle: Handle) -> None:
        self.closed: set[int] = set()
        self._handle = handle
        self._trials: set[int] = set()
        self._stop = handle.connection.runtime.signal()
        self._task: object = None

    def add(self, trial: Trial) -> None:
        leases = [self._handle.spec.lease.ToTimedelta().total_seconds()]
        if trial.expires_at and trial.asked_at:
            # Both by the server's clock. It is too long only if the trial has been renewed.
            leases.append((trial.expires_at - trial.asked_at).total_seconds())
        if lease := min((seconds for seconds in leases if seconds > 0), default=None):
            self._trials.add(trial.id)
            interval = min(lease / RENEWALS_PER_LEASE, LONGEST_INTERVAL_SECONDS)
            self._task = self._task or self._handle.connection.runtime.spawn(self._beat(interval))

    def remove(self, trial: Trial) -> None:
        self._trials.discard(trial.id)

    def stop(self) -> None:
        self._stop.set()

    async def _beat(self, interval: float) -> None:
        # The first renewal is at once, since a trial may have waited for its turn.
        while True:
            if trials := self._trials.copy():
                await self._renew(trials)
            if await self._stop.wait(interval):
                return

    async def _renew(self, trials: set[int]) -> None:
        request = api.RenewRequest(study=self._handle.name, trials=trials)
        try:
            reply = await self._handle.connection.call(request)
        except NotFound:
            self.closed |= trials
        except Error as error:
            log.warning("asktell: leases were not renewed: %s", error)
        else:
            self.closed.update(reply.closed)


class Hold:
    """The span of a `with` block around one trial."""

    def __init__(self, handle: Handle, trial: Trial) -> None:
        self._handle = handle
        self._trial = trial
        self._heartbeat = Heartbeat(handle)
        self._heartbeat.add(trial)

    @property
    def is_closed(self) -> bool:
        return self._trial.id in self._heartbeat.closed

    async def release(self, error: BaseException | None) -> None:
        self._heartbeat.stop()
        # After a Tell that failed there is a result, so the trial stays open to take it.
        has_result = isinstance(error, Error) and isinstance(
            error.request, api.TellRequest | api.TellBatchRequest
        )
        if error is not None and not has_result:
            await close(self._handle, self._trial, error)


async def close(handle: Handle, trial: Trial, error: BaseException) -> bool:
    """Records why a trial gave no result. False if the server could not be told."""
    note = repr(error)[:NOTE_CHARACTERS]
    state = "INFEASIBLE" if isinstance(error, Infeasible) else "ABANDONED"
    request = api.TellRequest(study=handle.name, trial=trial.id, state=state, note=note)
    if isinstance(error, Infeasible):
        await handle.connection.call(request)
        return True
    try:
        await handle.connection.call(request, at_most=HAND_BACK_SECONDS)
    except FailedPrecondition:
        pass  # It was told before the exception.
    except Error as failure:
        log.warning("asktell: trial %d stays pending: %s", trial.id, failure)
        return False
    return True
