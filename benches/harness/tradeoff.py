"""Problems with several metrics: objectives to trade off, targets to hit and limits to keep."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from harness.hypervolume import additions
from harness.problem import Array, Bounds, Point, Real

Metrics = dict[str, float]


@dataclass(frozen=True)
class Tradeoff:
    """`function` gives the objectives, then the limited metrics, which must be at most 0.

    An objective is minimised unless it has a target. Progress is the hypervolume of the results
    that keep the limits, so with one objective the gap to `best` is the usual regret.
    """

    name: str
    bounds: Bounds
    function: Callable[[Array], Sequence[float] | Array]
    reference: tuple[float, ...]  # for each objective, the worst loss that counts
    best: float  # the hypervolume of the true front
    budget: int
    limit_count: int = 0
    targets: dict[str, float] = field(default_factory=dict)
    tolerance: float = 1e-3

    @property
    def space(self) -> list[Real]:
        return [Real(f"x{i}", low, high) for i, (low, high) in enumerate(self.bounds)]

    @property
    def objectives(self) -> list[str]:
        return [f"f{i}" for i in range(len(self.reference))]

    @property
    def limits(self) -> list[str]:
        return [f"g{i}" for i in range(self.limit_count)]

    def measure(self, point: Point) -> Metrics:
        values = self.function(np.array([point[p.name] for p in self.space]))
        return dict(zip(self.objectives + self.limits, map(float, values), strict=True))

    def losses(self, metrics: Metrics) -> list[float]:
        return [
            abs(metrics[name] - self.targets[name]) if name in self.targets else metrics[name]
            for name in self.objectives
        ]

    def gaps(self, results: Sequence[Metrics]) -> Array:
        """The hypervolume that is still missing after each result."""
        counted = [
            self.losses(metrics) if all(metrics[g] <= 0 for g in self.limits) else self.reference
            for metrics in results
        ]
        found = np.cumsum(additions(np.array(counted), np.array(self.reference)))
        return np.asarray(np.maximum(self.best - found, 0.0))


class Trader(Protocol):
    """An optimiser of a Tradeoff."""

    def load(self, points: Sequence[Point]) -> None:
        """Measures the points, and takes them as past results."""

    def round(self) -> Metrics:
        """Asks, measures and tells."""
