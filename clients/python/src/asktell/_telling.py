"""The calls that record outcomes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from asktell._handle import Handle, encode_state
from asktell._values import Point, to_struct
from asktell.errors import Error, InvalidArgument
from asktell.trial import Outcome, Result, State, StateName, Trial, TrialRef
from asktell.v1 import optimizer_pb2 as api

if TYPE_CHECKING:
    from pandas import DataFrame


class Telling:
    _handle: Handle

    async def tell(
        self,
        trial: TrialRef | Point,
        metrics: Outcome = None,
        *,
        errors: Outcome = None,
        parameters: Point | None = None,
        state: StateName | None = None,
        note: str = "",
        labels: Mapping[str, str] | None = None,
        request_id: str = "",
    ) -> Trial:
        """Records the outcome of a trial or, given a dict of parameters, of past work.

        `errors` are standard errors, and `parameters` what was really run where that differs. NaN
        for an objective makes an asked trial infeasible. More metrics may follow later.
        """
        result = Result(
            trial,
            metrics,
            errors=errors,
            parameters=parameters,
            state=state,
            note=note,
            labels=labels,
        )
        request = api.TellRequest(study=self._handle.name, request_id=request_id)
        try:
            request.MergeFrom(self._encode(result))
        except InvalidArgument as error:
            error.request = request
            raise
        return await self._handle.trial((await self._handle.connection.call(request)).trial)

    async def abandon(self, trial: TrialRef, note: str = "") -> Trial:
        """Gives a trial up. That says nothing about its point, which is free again."""
        return await self.tell(trial, state=State.ABANDONED, note=note)

    async def tell_batch(
        self, results: Iterable[Result | tuple[TrialRef | Point, Outcome]], *, request_id: str = ""
    ) -> list[int]:
        """Records results or (trial, metrics) pairs, and returns their trial ids.

        They are stored all together or not at all. With a `request_id`, a repeat adds nothing.
        """
        entries: list[api.TellRequest] = []
        for result in results:
            try:
                entries.append(
                    self._encode(result if isinstance(result, Result) else Result(*result))
                )
            except InvalidArgument as error:
                raise InvalidArgument(f"results[{len(entries)}].{error}") from None
        request = api.TellBatchRequest(
            study=self._handle.name, results=entries, request_id=request_id
        )
        return list((await self._handle.connection.call(request)).trials) if entries else []

    async def tell_dataframe(self, frame: DataFrame, *, request_id: str = "") -> list[int]:
        """Records a frame's rows as `tell_batch` does, and returns their trial ids.

        A row with a `trial` is that trial's result, unless its `study` is another one. Any other
        row is past work. An empty cell is not measured, and a trial with no result is passed over.
        """
        from asktell._frames import to_results

        await self._handle.refresh()
        rows = list(to_results(self._handle, frame))
        try:
            return await self.tell_batch((result for _, result in rows), request_id=request_id)
        except Error as error:
            if place := re.match(r"results\[(\d+)\]\.", str(error)):
                label, _ = rows[int(place[1])]
                error.args = (f"row {label}, {str(error).removeprefix(place[0])}",)
            raise

    async def amend(
        self,
        trial: TrialRef,
        metrics: Outcome = None,
        *,
        errors: Outcome = None,
        parameters: Point | None = None,
        state: StateName | None = None,
        reason: str = "",
        request_id: str = "",
    ) -> Trial:
        """Corrects an outcome. None removes a metric, and `state="abandoned"` retracts it all."""
        request = api.AmendRequest(
            study=self._handle.name,
            trial=self._handle.trial_id(trial),
            metrics=self._handle.metrics("metrics", metrics),
            errors=self._handle.metrics("errors", errors),
            parameters=to_struct("parameters", parameters),
            state=encode_state(state),
            reason=reason,
            request_id=request_id,
        )
        return await self._handle.trial((await self._handle.connection.call(request)).trial)

    def _encode(self, result: Result) -> api.TellRequest:
        subject: Any = result.trial
        is_past_work = hasattr(subject, "items")
        if is_past_work and result.parameters is not None:
            raise InvalidArgument("parameters: are given twice; past work needs only the first")
        return api.TellRequest(
            trial=None if is_past_work else self._handle.trial_id(subject),
            metrics=self._handle.metrics("metrics", result.metrics),
            errors=self._handle.metrics("errors", result.errors),
            parameters=to_struct("parameters", subject if is_past_work else result.parameters),
            state=encode_state(result.state),
            note=result.note,
            labels=result.labels,
        )
