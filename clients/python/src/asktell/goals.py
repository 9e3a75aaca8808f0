"""What is wanted of the metrics: objectives and limits.

`noise_sd` is the known standard deviation of one measurement, and 0 for a deterministic simulation.
By default it is learned. With several objectives, `reference` is the worst value still of interest.
"""

from __future__ import annotations

from dataclasses import KW_ONLY, asdict, dataclass

from asktell.v1 import study_pb2 as api


@dataclass(frozen=True, kw_only=True)
class Objective:
    noise_sd: float | None = None

    def _encode(self, name: str) -> api.Objective:
        return api.Objective(name=name, goal=type(self).__name__.upper(), **asdict(self))


@dataclass(frozen=True, kw_only=True)
class Minimize(Objective):
    reference: float | None = None


@dataclass(frozen=True, kw_only=True)
class Maximize(Objective):
    reference: float | None = None


@dataclass(frozen=True)
class Match(Objective):
    """Come as near to `target` as possible."""

    target: float
    _: KW_ONLY
    reference: float | None = None


@dataclass(frozen=True, kw_only=True)
class Learn(Objective):
    """No optimum: build an accurate model."""


@dataclass(frozen=True, kw_only=True)
class Limit:
    """Bounds on a measured metric. The server learns where they hold."""

    min: float | None = None
    max: float | None = None
    noise_sd: float | None = None

    def _encode(self, metric: str) -> api.MetricLimit:
        return api.MetricLimit(metric=metric, **asdict(self))
