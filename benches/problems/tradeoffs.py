"""Textbook problems with several objectives or with limits.

Tune on TUNING only, so that SCORED keeps telling how the optimiser does on a new problem.
"""

import math

import numpy as np

from harness.hypervolume import hypervolume
from harness.problem import Array
from harness.tradeoff import Tradeoff
from problems.classic import hartmann6

UNIT = (0.0, 1.0)


def branin_currin() -> Tradeoff:
    """The reference and the best hypervolume are those of BoTorch's test function."""

    def function(x: Array) -> list[float]:
        u, v = 15 * x[0] - 5, 15 * x[1]
        valley = v - 5.1 * u**2 / (4 * np.pi**2) + 5 * u / np.pi - 6
        branin = valley**2 + 10 * (1 - 1 / (8 * np.pi)) * np.cos(u) + 10
        ratio = np.polyval([2300, 1900, 2092, 60], x[0]) / np.polyval([100, 500, 4, 20], x[0])
        return [branin, (1 - np.exp(-0.5 / max(x[1], 1e-9))) * ratio]

    return Tradeoff("branin_currin", [UNIT] * 2, function, (18, 6), 59.3601, 60)


def zdt1() -> Tradeoff:
    def function(x: Array) -> list[float]:
        g = 1 + 9 * x[1:].mean()
        return [x[0], g - np.sqrt(x[0] * g)]

    return Tradeoff("zdt1_5d", [UNIT] * 5, function, (11, 11), 121 - 1 / 3, 60)


def dtlz2(objectives: int, dimensions: int, budget: int, optimum: float = 0.5) -> Tradeoff:
    """The front is the unit sphere, reached where the later parameters are at `optimum`."""

    def function(x: Array) -> Array:
        angles, rest = x[: objectives - 1] * np.pi / 2, x[objectives - 1 :]
        direction = np.r_[1, np.cumprod(np.cos(angles))] * np.r_[np.sin(angles), 1]
        return np.asarray((1 + np.sum((rest - optimum) ** 2)) * direction[::-1])

    inside = (math.sqrt(math.pi) / 2) ** objectives / math.gamma(objectives / 2 + 1)
    name, reference = f"dtlz2_{dimensions}d_{objectives}_objectives", (1.1,) * objectives
    best = 1.1**objectives - inside
    return Tradeoff(name, [UNIT] * dimensions, function, reference, best, budget)


def gramacy() -> Tradeoff:
    """A plane under a wavy limit, with three local optima (Gramacy et al., 2016)."""

    def function(x: Array) -> list[float]:
        wave = 0.5 * np.sin(2 * np.pi * (x[0] ** 2 - 2 * x[1]))
        return [x.sum(), 1.5 - x[0] - 2 * x[1] - wave, np.sum(x**2) - 1.5]

    return Tradeoff("gramacy_2d", [UNIT] * 2, function, (2,), 2 - 0.599788, 40, limit_count=2)


def hartmann_in_a_ball() -> Tradeoff:
    """8% of the box keeps the limit."""
    plain = hartmann6(60)

    def function(x: Array) -> list[float]:
        return [plain.function(plain.from_unit(x[None])[0]), float(np.linalg.norm(x)) - 1]

    name, bounds = "hartmann_6d_limited", [UNIT] * 6
    return Tradeoff(name, bounds, function, (0,), -plain.best, 60, limit_count=1, tolerance=1e-2)


def gardner() -> Tradeoff:
    """Two islands, 2% of the box, keep the limit (Gardner et al., 2014)."""

    def function(x: Array) -> list[float]:
        return [np.sin(x[0]) + x[1], np.sin(x[0]) * np.sin(x[1]) + 0.95]

    best = 7 - (math.asin(0.95) - 1)
    return Tradeoff("gardner_2d", [(0, 6)] * 2, function, (7,), best, 40, limit_count=1)


def bowl_in_a_corner() -> Tradeoff:
    """Both limits bind at the optimum, which is (0.6, 0.6, 0.2, 0.2, 0.7)."""
    centre = np.array([0.9, 0.9, 0.05, 0.05, 0.7])

    def function(x: Array) -> list[float]:
        return [np.sum((x - centre) ** 2), x[0] ** 2 + x[1] ** 2 - 0.72, 0.4 - x[2] - x[3]]

    return Tradeoff("corner_5d", [UNIT] * 5, function, (3,), 3 - 0.225, 50, limit_count=2)


def fonseca() -> Tradeoff:
    """Two narrow wells, with a concave front on the line between them."""
    well = 1 / math.sqrt(3)

    def function(x: Array) -> list[float]:
        return [1 - np.exp(-np.sum((x - side) ** 2)) for side in (well, -well)]

    line = np.array([function(np.full(3, t)) for t in np.linspace(-well, well, 2000)])
    best = hypervolume(line, np.ones(2))
    return Tradeoff("fonseca_3d", [(-1.5, 2.5)] * 3, function, (1, 1), best, 60)


def constr() -> Tradeoff:
    """Deb's CONSTR: a limit cuts off half of the front."""

    def function(x: Array) -> list[float]:
        return [x[0], (1 + x[1]) / x[0], 6 - x[1] - 9 * x[0], 1 + x[1] - 9 * x[0]]

    edge = [function(np.array([t, max(6 - 9 * t, 0)]))[:2] for t in np.linspace(7 / 18, 1, 2000)]
    best = hypervolume(np.array(edge), np.array([1.1, 10]))
    return Tradeoff("constr_2d", [(0.1, 1), (0, 5)], function, (1.1, 10), best, 50, limit_count=2)


def viscosity(x: Array) -> float:
    return float(np.exp(3 * x[0] - 2 * x[1] + np.sin(4 * x[2]) * x[3]))


def hit_a_target() -> Tradeoff:
    def function(x: Array) -> list[float]:
        return [viscosity(x)]

    return Tradeoff("match_4d", [UNIT] * 4, function, (40,), 40, 25, targets={"f0": 12})


def hit_a_target_cheaply() -> Tradeoff:
    """The cheapest point has the target value, so the front is that one point."""
    cheapest = np.array([0.8, 0.3, 0.25, 0.7])

    def function(x: Array) -> list[float]:
        return [viscosity(x), np.sum((x - cheapest) ** 2)]

    targets = {"f0": viscosity(cheapest)}
    return Tradeoff("match_and_cost_4d", [UNIT] * 4, function, (5, 1), 5, 40, targets=targets)


SCORED = [branin_currin(), zdt1(), dtlz2(3, 6, 60), gramacy(), hartmann_in_a_ball()]
TUNING = [
    fonseca(),
    constr(),
    dtlz2(3, 4, 50, optimum=0.2),
    dtlz2(4, 6, 60, optimum=0.75),
    gardner(),
    bowl_in_a_corner(),
    hit_a_target(),
    hit_a_target_cheaply(),
]
