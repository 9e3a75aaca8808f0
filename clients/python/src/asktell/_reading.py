"""The calls that change nothing."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing
from typing import TYPE_CHECKING, Any

from google.protobuf.struct_pb2 import Struct

from asktell._connection import Connection
from asktell._handle import Handle, encode_state, predictions, study_info
from asktell._spec import Acquisition, encode_acquisition
from asktell._values import Point, moment, optional, to_struct
from asktell.errors import InvalidArgument
from asktell.reports import Amendment, Best, Change, Fit, Forecast, Rated, StudyInfo
from asktell.trial import StateName, Trial, TrialRef
from asktell.v1 import optimizer_pb2 as api

if TYPE_CHECKING:
    from pandas import DataFrame

# Few enough that the reply stays within the server's limit on size.
POINTS_PER_CALL = 500


class Reading:
    _handle: Handle

    async def info(self) -> StudyInfo:
        """The study's spec and counts, as they are now."""
        return study_info(await self._handle.refresh())

    async def trial(self, trial: TrialRef) -> Trial:
        """A trial as it is now."""
        return await self._handle.trial((await self._get_trial(trial)).trial)

    async def amendments(self, trial: TrialRef) -> list[Amendment]:
        """What a trial was before each correction, oldest first."""
        return [
            Amendment(await self._handle.trial(past.before), past.reason, moment(past, "at"))
            for past in (await self._get_trial(trial)).amendments
        ]

    async def trials(self, *, state: StateName | None = None, worker: str = "") -> list[Trial]:
        """Every trial, or those in one state or of one worker."""
        name = self._handle.name
        request = api.ListTrialsRequest(study=name, state=encode_state(state), worker=worker)
        return await self._handle.trials(await every(self._handle.connection, request, "trials"))

    async def to_dataframe(self) -> DataFrame:
        """A row for each trial, which `tell_dataframe` can read back."""
        from asktell._frames import to_frame

        await self._handle.refresh()
        return to_frame(self._handle, await self.trials())

    async def watch(self, cursor: str = "") -> AsyncGenerator[Change, None]:
        """Each change to a trial, from the start or after `cursor`. It waits for more, for ever."""
        request = api.WatchRequest(study=self._handle.name, cursor=cursor)
        async with aclosing(self._handle.connection.watch(request)) as replies:
            async for reply in replies:
                yield Change(await self._handle.trial(reply.trial), reply.cursor)

    async def best(self) -> Best:
        """The best result so far, as measured and as the model sees it."""
        reply = await self._handle.connection.call(api.BestRequest(study=self._handle.name))
        return Best(
            observed=await self._handle.trials(reply.observed),
            recommended=[self._rated(rated) for rated in reply.recommended],
            predicted=self._rated(reply.predicted) if reply.HasField("predicted") else None,
            expected_gain=optional(reply, "expected_gain"),
        )

    async def predict(
        self, points: Iterable[Point] | DataFrame, *, acquisition: Acquisition | None = None
    ) -> list[Forecast]:
        """The model's belief at each point, and the point's score by `acquisition`."""
        rule = encode_acquisition(acquisition)
        structs, forecasts = encode_points(self._handle, points), []
        for start in range(0, len(structs), POINTS_PER_CALL):
            part = structs[start : start + POINTS_PER_CALL]
            request = api.PredictRequest(study=self._handle.name, points=part, acquisition=rule)
            forecasts += [
                Forecast(predictions(p.metrics), optional(p, "feasibility"), optional(p, "score"))
                for p in (await self._handle.connection.call(request)).points
            ]
        return forecasts

    async def diagnose(self) -> dict[str, Fit]:
        """For each metric, how far its model can be trusted and which parameters matter."""
        reply = await self._handle.connection.call(api.DiagnoseRequest(study=self._handle.name))
        return {
            metric: Fit(
                results=fit.results,
                noise_sd=optional(fit, "noise_sd"),
                importance=dict(sorted(fit.importance.items(), key=lambda share: -share[1])),
                r_squared=optional(fit, "r_squared"),
                coverage=optional(fit, "coverage"),
                surprising_trials=list(fit.surprising_trials),
            )
            for metric, fit in sorted(reply.metrics.items())
        }

    async def _get_trial(self, trial: TrialRef) -> Any:
        request = api.GetTrialRequest(study=self._handle.name, trial=self._handle.trial_id(trial))
        return await self._handle.connection.call(request)

    def _rated(self, rated: api.BestResponse.Rated) -> Rated:
        point = self._handle.point(rated.parameters)
        return Rated(optional(rated, "trial"), point, predictions(rated.metrics))


async def every(
    connection: Connection, request: api.ListTrialsRequest | api.ListStudiesRequest, field: str
) -> list[Any]:
    """The items of all the pages."""
    items = []
    while True:
        page = await connection.call(request)
        items += getattr(page, field)
        if not page.next_page_token:
            return items
        request.page_token = page.next_page_token


def encode_points(handle: Handle, points: Any) -> list[Struct]:
    """Of a frame, only the parameters' columns are read."""
    if hasattr(points, "columns"):
        points = points[[name for name in handle.is_whole if name in points]].to_dict("records")
    elif hasattr(points, "items"):
        raise InvalidArgument("points: is one point; give a list of them")
    return [to_struct("points", point) or Struct() for point in points]
