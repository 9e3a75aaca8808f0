"""Studies of many shapes, at a small size and at ten times that. Nothing was tuned on them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

Rng = np.random.Generator
Row = dict[str, Any]
LARGER = 10


@dataclass(frozen=True)
class Shape:
    parameters: list[Row]
    draw: Callable[[Rng], Row]
    results: int = 200
    objectives: int = 1
    pending: int = 0
    candidates: int = 0
    extra: Row = field(default_factory=dict)

    @property
    def metrics(self) -> list[str]:
        limited = [limit["metric"] for limit in self.extra.get("limits", [])]
        return [f"y{index}" for index in range(self.objectives)] + limited

    def spec(self, name: str) -> Row:
        goals = [{"name": f"y{index}", "goal": "MINIMIZE"} for index in range(self.objectives)]
        basics = {"name": name, "seed": 1, "parameters": self.parameters, "objectives": goals}
        return basics | self.extra

    def outcome(self, point: Row) -> Row:
        """Rippled bowls, one for each metric. Under a limit, a corner of the space fails."""
        values = [point[parameter["name"]] for parameter in self.parameters]
        x = np.array([int(v[1:]) * 0.618 % 1 if isinstance(v, str) else v for v in values])
        if "limits" in self.extra and x[0] + x[1] > 1.5:
            return {"state": "INFEASIBLE"}
        centres = enumerate(np.linspace(0.3, 0.7, len(self.metrics)))
        bowls = (np.mean((x - c) ** 2) + 0.02 * np.sin(9 * x[k % len(x)]) for k, c in centres)
        return {"metrics": dict(zip(self.metrics, map(float, bowls), strict=True))}


def reals(count: int, **bounds: float) -> list[Row]:
    return [{"name": f"x{index}", "real": {"min": 0, "max": 1} | bounds} for index in range(count)]


def in_cube(count: int) -> Callable[[Rng], Row]:
    names = [f"x{index}" for index in range(count)]
    return lambda rng: dict(zip(names, rng.random(count).round(6).tolist(), strict=True))


def cube(count: int, **fields: Any) -> Shape:
    return Shape(reals(count), in_cube(count), **fields)


def screen(count: int) -> Shape:
    options = [f"L{index}" for index in range(count)]
    traits = np.random.default_rng(0).random((count, 12)).tolist()
    kind = {"options": options, "descriptors": dict(zip(options, traits, strict=True))}
    parameters = [*reals(3), {"name": "ligand", "categorical": kind}]
    return Shape(parameters, lambda rng: in_cube(3)(rng) | {"ligand": str(rng.choice(options))})


def mixture(count: int) -> Shape:
    names = [f"x{index}" for index in range(count)]

    def draw(rng: Rng) -> Row:
        shares = rng.multinomial(200, rng.dirichlet(np.ones(count))) / 200
        return dict(zip(names, shares.tolist(), strict=True))

    whole = {"coefficients": dict.fromkeys(names, 1), "min": 1, "max": 1}
    return Shape(reals(count, step=0.005), draw, extra={"constraints": [whole]})


def limited(results: int) -> Shape:
    return cube(6, results=results, objectives=3, extra={"limits": [{"metric": "g", "max": 0.2}]})


@dataclass(frozen=True)
class Family:
    name: str
    small: int
    make: Callable[[int], Shape]


FAMILIES = [
    Family("parameters", 5, cube),
    Family("options", 100, screen),
    Family("mixture parts", 4, mixture),
    Family("results, 4 objectives", 50, lambda size: cube(6, results=size, objectives=4)),
    Family("results, 3 objectives, limit, failures", 50, limited),
    Family("pending", 50, lambda size: cube(6, pending=size)),
    Family("candidates", 100_000, lambda size: cube(5, candidates=size, extra={"pool": True})),
    Family("results told", 10_000, lambda size: cube(8, results=size)),
]
