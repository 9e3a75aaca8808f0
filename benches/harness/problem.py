"""What a benchmark problem is. Every problem is minimised and knows its best value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Point = dict[str, Any]
Result = tuple[Point, float]
Bounds = Sequence[tuple[float, float]]
Function = Callable[[Array], float]


@dataclass(frozen=True)
class Real:
    name: str
    low: float
    high: float

    def draw(self, rng: np.random.Generator) -> float:
        return float(rng.uniform(self.low, self.high))


@dataclass(frozen=True)
class Integer:
    name: str
    low: int
    high: int

    def draw(self, rng: np.random.Generator) -> int:
        return int(rng.integers(self.low, self.high, endpoint=True))


@dataclass(frozen=True)
class Choice:
    """Numbers are ordered levels; strings are unordered categories."""

    name: str
    options: tuple[Any, ...]

    @property
    def ordered(self) -> bool:
        return not isinstance(self.options[0], str)

    def draw(self, rng: np.random.Generator) -> Any:
        return self.options[rng.integers(len(self.options))]


Parameter = Real | Integer | Choice


@dataclass(frozen=True)
class Problem:
    name: str
    space: tuple[Parameter, ...]
    function: Callable[[Point], float]
    best: float
    budget: int
    noise: float = 0.0  # the standard deviation of one measurement
    tolerance: float = 1e-3  # regret below this is not worth an experiment

    @property
    def continuous(self) -> bool:
        return all(isinstance(p, Real) for p in self.space)

    def draw(self, rng: np.random.Generator) -> Point:
        return {p.name: p.draw(rng) for p in self.space}

    def random_results(self, count: int, rng: np.random.Generator) -> list[Result]:
        points = [self.draw(rng) for _ in range(count)]
        return [(point, self.function(point)) for point in points]

    def measure(self, point: Point, rng: np.random.Generator) -> float:
        return self.function(point) + self.noise * rng.normal()

    def regret(self, point: Point) -> float:
        return max(self.function(point) - self.best, 0.0)

    def to_unit(self, points: Sequence[Point]) -> Array:
        """The real parameters of each point, scaled to the unit cube."""
        reals = [p for p in self.space if isinstance(p, Real)]
        return np.array([[(x[p.name] - p.low) / (p.high - p.low) for p in reals] for x in points])

    def from_unit(self, rows: Array) -> list[Point]:
        reals = [p for p in self.space if isinstance(p, Real)]
        return [
            {
                p.name: min(p.low + u * (p.high - p.low), p.high)
                for p, u in zip(reals, row, strict=True)
            }
            for row in rows.tolist()
        ]


def box(
    name: str, bounds: Bounds, function: Function, best: float, budget: int, **rest: float
) -> Problem:
    """A problem over real parameters, from a function of a vector."""
    space = tuple(Real(f"x{i}", float(low), float(high)) for i, (low, high) in enumerate(bounds))

    def of_point(point: Point) -> float:
        return float(function(np.array([point[p.name] for p in space])))

    return Problem(name, space, of_point, best, budget, **rest)
