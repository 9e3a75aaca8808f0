"""The calls that hand trials out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TypedDict

from typing_extensions import Unpack

from asktell._handle import Handle
from asktell._spec import Acquisition, check_keywords, encode_acquisition
from asktell._values import Point, Seconds, to_duration, to_struct
from asktell.errors import Exhausted
from asktell.space import Parameter, encode_parameters
from asktell.trial import Batch, Shortfall, Trial, TrialRef
from asktell.v1 import optimizer_pb2 as api

SHORTFALLS = {api.AskResponse.Shortfall.Value(reason.name): reason for reason in Shortfall}


class AskOptions(TypedDict, total=False):
    fixed: Point
    """Pins parameters, such as today's humidity. The rest are optimised given them."""
    narrow: Mapping[str, Parameter]
    """Tighter ranges or fewer options, such as a ligand that is out of stock."""
    shared: str | Sequence[str]
    """Parameters that are chosen once for the whole batch, such as a plate's temperature."""
    worker: str
    """Recorded on the trials, so that a restarted runner can find its own."""
    acquisition: Acquisition
    lease: Seconds


class Asking:
    _handle: Handle

    async def ask(self, *, request_id: str = "", **options: Unpack[AskOptions]) -> Trial:
        """The next experiment to run. Raises `Exhausted` if there is none."""
        batch = await self.ask_batch(1, request_id=request_id, **options)
        if not batch:
            raise Exhausted(batch.shortfall)
        return batch[0]

    async def ask_batch(
        self, count: int | None = None, *, request_id: str = "", **options: Unpack[AskOptions]
    ) -> Batch:
        """Up to `count` experiments to run together. The default is one, or one generation."""
        return await self._ask(api.AskRequest(count=count, request_id=request_id), options)

    async def preview(self, count: int | None = None, **options: Unpack[AskOptions]) -> Batch:
        """What `ask_batch` would return now, without creating trials."""
        return await self._ask(api.AskRequest(count=count, preview=True), options)

    async def renew(self, trials: Iterable[TrialRef]) -> list[int]:
        """Restarts these trials' leases, and returns the ids of those that are closed."""
        ids = [self._handle.trial_id(trial) for trial in trials]
        request = api.RenewRequest(study=self._handle.name, trials=ids)
        return list((await self._handle.connection.call(request)).closed)

    async def _ask(self, request: api.AskRequest, options: AskOptions) -> Batch:
        request.study = self._handle.name
        if options:
            request.MergeFrom(_encode(options))
        reply = await self._handle.connection.call(request)
        trials = await self._handle.trials(reply.trials)
        return Batch(trials, SHORTFALLS.get(reply.shortfall), self._handle)


def _encode(options: AskOptions) -> api.AskRequest:
    check_keywords(options, AskOptions)
    shared = options.get("shared")
    return api.AskRequest(
        fixed=to_struct("fixed", options.get("fixed")),
        narrow=encode_parameters(options.get("narrow") or {}),
        shared=[shared] if isinstance(shared, str) else shared,
        worker=options.get("worker"),
        acquisition=encode_acquisition(options.get("acquisition")),
        lease=to_duration(options.get("lease")),
    )
