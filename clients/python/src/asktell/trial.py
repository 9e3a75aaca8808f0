"""Experiments, and what came of them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import KW_ONLY, InitVar, dataclass
from datetime import datetime
from enum import Enum
from types import TracebackType
from typing import TYPE_CHECKING, Any, Literal, SupportsFloat, SupportsIndex, TypeAlias

from typing_extensions import Self

from asktell._lease import Hold
from asktell._runtime import Asyncio, Blocking, Runtime, finish
from asktell._values import Metrics, Point
from asktell.errors import Infeasible

if TYPE_CHECKING:
    from collections.abc import Mapping

    from pandas import DataFrame

    from asktell._handle import Handle


class _Word(str, Enum):
    def __str__(self) -> str:
        return str(self.value)


class State(_Word):
    PENDING = "pending"
    COMPLETED = "completed"
    INFEASIBLE = "infeasible"
    """The point itself cannot work, so later suggestions steer away from it."""
    ABANDONED = "abandoned"
    """A fault, cancellation or retraction. It says nothing about the point."""
    EXPIRED = "expired"
    """The lease ran out. A late result is still accepted."""


class Shortfall(_Word):
    BUDGET_REACHED = "budget_reached"
    SPACE_EXHAUSTED = "space_exhausted"
    WAITING_FOR_PENDING = "waiting_for_pending"
    """Pending trials hold the rest, and may yet release it. The other two are final."""


StateName: TypeAlias = State | Literal["pending", "completed", "infeasible", "abandoned", "expired"]


@dataclass(frozen=True)
class Prediction:
    """The belief about a metric's true value, with its central 95% interval."""

    estimate: float
    sd: float
    low: float
    high: float


@dataclass(repr=False)
class Trial:
    """One experiment, as it stood when it was fetched.

    A `with` block around it renews its lease. An exception that leaves the block abandons the
    trial, but `Infeasible` marks it so and goes no further.
    """

    study: str
    id: int
    """Counts from 1. A previewed trial has 0."""
    state: State
    parameters: dict[str, Any]
    suggested: dict[str, Any]
    """What was asked for, if something else was run."""
    metrics: dict[str, float]
    errors: dict[str, float]
    missing_metrics: list[str]
    amended: bool
    predicted: dict[str, Prediction]
    chosen_by: str
    acquisition: dict[str, Any]
    worker: str
    note: str
    labels: dict[str, str]
    asked_at: datetime | None
    told_at: datetime | None
    expires_at: datetime | None
    handle: InitVar[Handle]

    def __post_init__(self, handle: Handle) -> None:
        self._handle = handle
        self._hold: Hold | None = None

    def __repr__(self) -> str:
        metrics = f", metrics={self.metrics}" if self.metrics else ""
        return f"Trial(id={self.id}, state='{self.state}', parameters={self.parameters}{metrics})"

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_hold": None}

    @property
    def should_stop(self) -> bool:
        """In a `with` block: whether a renewal found that someone has closed the trial."""
        return self._hold is not None and self._hold.is_closed

    def __enter__(self) -> Self:
        return self._enter(Blocking, "async with")

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> bool:
        return finish(self.__aexit__(_, error, __))

    async def __aenter__(self) -> Self:
        return self._enter(Asyncio, "with")

    async def __aexit__(
        self, _: object, error: BaseException | None, __: TracebackType | None
    ) -> bool:
        if self._hold is not None:
            await self._hold.release(error)
        return isinstance(error, Infeasible)

    def _enter(self, runtime: type[Runtime], otherwise: str) -> Self:
        if not isinstance(self._handle.connection.runtime, runtime):
            raise TypeError(f"this client's trials need `{otherwise}`")
        self._hold = Hold(self._handle, self)
        return self


class Batch(list[Trial]):
    """A list of trials. If it is shorter than was asked for, `shortfall` says why."""

    def __init__(
        self, trials: Iterable[Trial], shortfall: Shortfall | None, handle: Handle
    ) -> None:
        super().__init__(trials)
        self.shortfall = shortfall
        self._handle = handle

    def to_dataframe(self) -> DataFrame:
        """A sheet to fill in and give to `tell_dataframe`."""
        from asktell._frames import to_frame

        return to_frame(self._handle, self)


TrialRef: TypeAlias = Trial | SupportsIndex
Outcome: TypeAlias = Metrics | SupportsFloat | None
"""Metrics by name or, if the study has one objective, just its value."""


@dataclass(frozen=True)
class Result:
    """One entry of `tell_batch`, with the arguments of `tell`."""

    trial: TrialRef | Point
    metrics: Outcome = None
    _: KW_ONLY
    errors: Outcome = None
    parameters: Point | None = None
    state: StateName | None = None
    note: str = ""
    labels: Mapping[str, str] | None = None
