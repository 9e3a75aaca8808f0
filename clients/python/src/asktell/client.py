"""The blocking client: each method runs its twin in `asktell.aio` to the end."""

from __future__ import annotations

from collections.abc import Callable, Coroutine, Generator, Mapping
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from typing_extensions import Self, Unpack

from asktell._connection import Connection
from asktell._endpoint import ConnectOptions
from asktell._runtime import Blocking, finish
from asktell._spec import Settings
from asktell.aio import AsyncClient, AsyncStudy
from asktell.reports import Change
from asktell.space import Parameter

P = ParamSpec("P")
R = TypeVar("R")


def connect(address: str | None = None, **options: Unpack[ConnectOptions]) -> Client:
    """A client of the server at HOST:PORT, or at https://HOST:PORT for TLS.

    The default is the variable ASKTELL_SERVER, or else localhost:50051. Nothing is sent until the
    first call. Threads may share a client, and it can be pickled for another process.
    """
    return Client(AsyncClient(Connection(Blocking, address, **options)))


def _blocking(
    method: Callable[Concatenate[Any, P], Coroutine[Any, Any, R]],
) -> Callable[Concatenate[Any, P], R]:
    @wraps(method)
    def run(self: Any, /, *arguments: P.args, **keywords: P.kwargs) -> R:
        return finish(method(self._twin, *arguments, **keywords))

    return run


class Client:
    def __init__(self, twin: AsyncClient) -> None:
        self._twin = twin

    def create_study(
        self, name: str, parameters: Mapping[str, Parameter], **settings: Unpack[Settings]
    ) -> Study:
        """Creates the study, or opens it if it has this spec, so every worker can run this line."""
        return Study(finish(self._twin.create_study(name, parameters, **settings)))

    def study(self, name: str) -> Study:
        """Opens a study that exists."""
        return Study(finish(self._twin.study(name)))

    studies = _blocking(AsyncClient.studies)
    delete_study = _blocking(AsyncClient.delete_study)
    call = _blocking(AsyncClient.call)
    close = _blocking(AsyncClient.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Study:
    def __init__(self, twin: AsyncStudy) -> None:
        self.name = twin.name
        self._twin = twin

    def __repr__(self) -> str:
        return f"Study({self.name!r})"

    ask = _blocking(AsyncStudy.ask)
    ask_batch = _blocking(AsyncStudy.ask_batch)
    preview = _blocking(AsyncStudy.preview)
    renew = _blocking(AsyncStudy.renew)
    optimize = _blocking(AsyncStudy.optimize)

    tell = _blocking(AsyncStudy.tell)
    tell_batch = _blocking(AsyncStudy.tell_batch)
    tell_dataframe = _blocking(AsyncStudy.tell_dataframe)
    abandon = _blocking(AsyncStudy.abandon)
    amend = _blocking(AsyncStudy.amend)

    update = _blocking(AsyncStudy.update)
    add_candidates = _blocking(AsyncStudy.add_candidates)

    info = _blocking(AsyncStudy.info)
    trial = _blocking(AsyncStudy.trial)
    trials = _blocking(AsyncStudy.trials)
    amendments = _blocking(AsyncStudy.amendments)
    to_dataframe = _blocking(AsyncStudy.to_dataframe)
    best = _blocking(AsyncStudy.best)
    predict = _blocking(AsyncStudy.predict)
    diagnose = _blocking(AsyncStudy.diagnose)

    def watch(self, cursor: str = "") -> Generator[Change, None, None]:
        """Each change to a trial, from the start or after `cursor`. It waits for more, for ever."""
        changes = self._twin.watch(cursor)
        try:
            while True:
                yield finish(changes.asend(None))
        finally:
            finish(changes.aclose())
