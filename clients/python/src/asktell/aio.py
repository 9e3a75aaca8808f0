"""The client for asyncio. The blocking one runs this same code."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

from google.protobuf.field_mask_pb2 import FieldMask
from google.protobuf.message import Message
from typing_extensions import Self, Unpack

from asktell._asking import Asking, AskOptions
from asktell._connection import Connection
from asktell._endpoint import ConnectOptions
from asktell._executors import DaskClient, submitter
from asktell._handle import Handle, study_info
from asktell._optimize import Campaign
from asktell._reading import Reading, encode_points, every
from asktell._runtime import Asyncio
from asktell._spec import Settings, check_keywords, spec_fields
from asktell._telling import Telling
from asktell._values import Point, to_struct
from asktell.errors import InvalidArgument
from asktell.reports import Best, StudyInfo
from asktell.space import Parameter, encode_parameters
from asktell.v1 import optimizer_pb2 as api
from asktell.v1.study_pb2 import StudySpec

if TYPE_CHECKING:
    from pandas import DataFrame

PARALLEL_ON_AN_EXECUTOR = 8


def connect(address: str | None = None, **options: Unpack[ConnectOptions]) -> AsyncClient:
    """As `asktell.connect`, but every call is awaited."""
    return AsyncClient(Connection(Asyncio, address, **options))


class AsyncClient:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def create_study(
        self, name: str, parameters: Mapping[str, Parameter], **settings: Unpack[Settings]
    ) -> AsyncStudy:
        """Creates the study, or opens it if it has this spec, so every worker can run this line."""
        spec = StudySpec(
            name=name, parameters=encode_parameters(parameters), **spec_fields(settings)
        )
        return await self._open(api.CreateStudyRequest(spec=spec))

    async def study(self, name: str) -> AsyncStudy:
        """Opens a study that exists."""
        return await self._open(api.GetStudyRequest(study=name))

    async def studies(self) -> list[StudyInfo]:
        """Every study on the server, by name."""
        studies = await every(self._connection, api.ListStudiesRequest(), "studies")
        return [study_info(study) for study in studies]

    async def delete_study(self, name: str) -> None:
        """Removes a study and all its trials, for good."""
        await self._connection.call(api.DeleteStudyRequest(study=name))

    async def call(self, request: Message) -> Any:
        """Sends any request of `asktell.v1` but Watch's, with retries, and returns the reply."""
        if isinstance(request, api.WatchRequest):
            raise TypeError("Watch is a stream; use study.watch()")
        return await self._connection.call(request)

    async def close(self) -> None:
        """Closes the channel. A later call opens another."""
        await self._connection.runtime.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _open(self, request: Message) -> AsyncStudy:
        return AsyncStudy(Handle(self._connection, (await self._connection.call(request)).study))


class AsyncStudy(Asking, Telling, Reading):
    def __init__(self, handle: Handle) -> None:
        self.name = handle.name
        self._handle = handle

    def __repr__(self) -> str:
        return f"AsyncStudy({self.name!r})"

    async def update(
        self,
        parameters: Mapping[str, Parameter] | None = None,
        *,
        backfill: Point | None = None,
        revision: int | None = None,
        **settings: Unpack[Settings],
    ) -> StudyInfo:
        """Changes the spec, and keeps every result.

        `parameters` are changed or added by name, and `backfill` gives the value that each new one
        had so far. A setting is replaced whole, and None restores its default. Raises `Aborted` if
        `revision` is given and is no longer the study's.
        """
        fields = spec_fields(settings)
        if parameters:
            current = await self._handle.refresh()
            merged = [*current.spec.parameters, *encode_parameters(parameters)]
            fields["parameters"] = list({p.name: p for p in merged}.values())
            revision = current.revision if revision is None else revision
        request = api.UpdateStudyRequest(
            study=self.name,
            spec=StudySpec(**fields),
            update_mask=FieldMask(paths=list(fields)),
            revision=revision,
            backfill=to_struct("backfill", backfill),
        )
        reply = await self._handle.connection.call(request)
        self._handle.adopt(reply.study)
        return study_info(reply.study)

    async def add_candidates(self, points: Iterable[Point] | DataFrame) -> StudyInfo:
        """Adds points to the pool of a study made with `pool=True`. A repeat adds nothing."""
        request = api.AddCandidatesRequest(
            study=self.name, points=encode_points(self._handle, points)
        )
        return study_info((await self._handle.connection.call(request)).study)

    async def optimize(
        self,
        function: Callable[..., Any],
        trials: int | None = 100,
        parallel: int | None = None,
        executor: Executor | DaskClient | None = None,
        *,
        catch: type[Exception] | tuple[type[Exception], ...] = (),
        progress: bool = True,
        **options: Unpack[AskOptions],
    ) -> Best:
        """Calls `function(**parameters)`, which returns a number or a dict of metrics.

        It stops after `trials` calls, or once the budget or the space is spent. `parallel` calls
        run at once, on threads or on `executor`: by default one, or eight on an executor.

        An exception abandons its trial. Unless it is in `catch`, it is raised again once the
        running trials have been told. NaN or `Infeasible` marks a point that cannot work.
        Extras in the dict that are not numbers are kept as the trial's note.
        """
        from tqdm.auto import tqdm

        check_keywords(options, AskOptions)
        if parallel is None:
            parallel = 1 if executor is None else PARALLEL_ON_AN_EXECUTOR
        if parallel < 1 or (trials or 0) < 0:
            raise InvalidArgument("parallel must be at least 1, and trials at least 0")
        await self._handle.refresh()
        to_start = math.inf if trials is None else trials
        with (
            submitter(self._handle.connection.runtime, function, executor, parallel) as submit,
            tqdm(desc=self.name, total=trials, unit="trial", disable=not progress) as bar,
        ):
            await Campaign(self, function, submit, to_start, parallel, catch, options, bar).run()
        return await self.best()
