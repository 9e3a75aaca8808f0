"""Unit cubes in which a quarter of the experiments fail."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from harness.problem import Array

FAILING_SHARE = 0.25


@dataclass(frozen=True)
class Hazard:
    name: str
    dimensions: int
    budget: int
    danger: Callable[[Array], Array]  # of one point a row; the highest quarter fails
    at_random: bool = False  # instead, each experiment fails by chance, wherever it is

    @cached_property
    def sample(self) -> Array:
        return np.random.default_rng(0).random((100_000, self.dimensions))

    @cached_property
    def threshold(self) -> float:
        return float(np.quantile(self.danger(self.sample), 1 - FAILING_SHARE))

    def fails(self, x: Array, rng: np.random.Generator) -> bool:
        if self.at_random:
            return rng.random() < FAILING_SHARE
        return bool(self.danger(x[None])[0] > self.threshold)

    def point_at(self, quantile: float, rng: np.random.Generator) -> Array:
        """A point away from the bounds, with this share of the cube safer than it."""
        ranked = self.sample[np.argsort(self.danger(self.sample))]
        middle = int(quantile * len(ranked))
        band = ranked[middle - 500 : middle + 500]
        return np.asarray(rng.choice(band[np.abs(band - 0.5).max(axis=1) < 0.42]))

    def distance_to_safety(self, x: Array) -> float:
        """How near to `x` an experiment can work."""
        from scipy.optimize import minimize

        if self.at_random or self.danger(x[None])[0] <= self.threshold:
            return 0.0
        safe = self.sample[self.danger(self.sample) <= self.threshold]
        nearest = minimize(
            lambda u: np.sum((u - x) ** 2),
            safe[np.argmin(np.sum((safe - x) ** 2, axis=1))],
            bounds=[(0, 1)] * self.dimensions,
            constraints={"type": "ineq", "fun": lambda u: self.threshold - self.danger(u[None])[0]},
            tol=1e-10,
        )
        return float(np.sqrt(nearest.fun))


def total(rows: Array) -> Array:
    return np.asarray(rows.sum(axis=1))


def around(*centres: list[float]) -> Callable[[Array], Array]:
    return lambda rows: -np.min([np.sum((rows - c) ** 2, axis=1) for c in centres], axis=0)


HAZARDS = [
    Hazard("corner_2d", 2, 80, total),
    Hazard("disc_2d", 2, 80, around([0.45, 0.6])),
    Hazard("islands_2d", 2, 80, around([0.2, 0.75], [0.8, 0.3])),
    Hazard("slab_4d", 4, 100, lambda rows: rows[:, 0]),
    Hazard("curved_4d", 4, 100, lambda rows: rows[:, 0] * rows[:, 1] + 0.3 * rows[:, 2] ** 2),
    Hazard("corner_6d", 6, 120, total),
    Hazard("at_random_2d", 2, 80, total, at_random=True),
    Hazard("at_random_6d", 6, 120, total, at_random=True),
]
