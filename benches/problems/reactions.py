"""Made-up reactions with categorical and mixed parameters. The loss is minus the yield, 0-100."""

import itertools

import numpy as np

from harness.problem import Array, Choice, Integer, Parameter, Point, Problem, Real


def categories(name: str, count: int) -> Choice:
    return Choice(name, tuple(f"{name}{i}" for i in range(count)))


def saturate(activity: Array) -> Array:
    return np.asarray(100 / (1 + np.exp(-activity)))


def screen(name: str, sizes: tuple[int, ...], seed: int, budget: int) -> Problem:
    """A full grid of reagents and temperatures, where most reactions fail and a few go well."""
    rng = np.random.default_rng(seed)
    reagents = [categories(f"reagent_{'abcdef'[i]}", size) for i, size in enumerate(sizes)]
    space = (*reagents, Choice("temperature", (40.0, 60.0, 80.0, 100.0)))
    shape = (*sizes, 4)

    def effect(*axes: int) -> Array:
        return rng.normal(size=[size if axis in axes else 1 for axis, size in enumerate(shape)])

    activity = 0.25 * rng.normal(size=shape) + np.array([-0.8, 0.0, 0.4, 0.2])
    for axis in range(len(sizes)):
        activity += effect(axis) * 1.3 / (1 + axis / 2)
    for pair in itertools.combinations(range(len(shape)), 2):
        activity += 0.4 * effect(*pair)
    yields = saturate(activity - np.quantile(activity, 0.99) + 1.2)

    def function(point: Point) -> float:
        return -float(yields[tuple(p.options.index(point[p.name]) for p in space)])

    return Problem(name, space, function, -float(yields.max()), budget, tolerance=2.0)


def process(name: str, catalysts: int, reals: int, seed: int, budget: int) -> Problem:
    """A catalyst, a solvent, a count and real settings; each catalyst prefers its own settings."""
    rng = np.random.default_rng(seed)
    catalyst, solvent = categories("catalyst", catalysts), categories("solvent", 4)
    settings = [Real(f"setting{i}", 0.0, 1.0) for i in range(reals)]
    pairing = rng.normal(size=(catalysts, 1)) + 0.6 * rng.normal(size=4)
    pairing += 0.4 * rng.normal(size=pairing.shape)
    pairing += 2 - pairing.max()
    typical = 0.5 + rng.choice([-0.25, 0.25], reals)
    preferred = np.clip(typical + 0.1 * rng.normal(size=(catalysts, reals)), 0.05, 0.95)
    cycles = rng.integers(8, 12, catalysts)
    widths = rng.uniform(0.25, 0.5, reals)

    def function(point: Point) -> float:
        c, s = catalyst.options.index(point["catalyst"]), solvent.options.index(point["solvent"])
        misses = (np.array([point[p.name] for p in settings]) - preferred[c]) / widths
        penalty = np.sum(misses**2) + ((point["cycles"] - cycles[c]) / 6) ** 2
        return -float(saturate(pairing[c, s] - penalty))

    space: tuple[Parameter, ...] = (catalyst, solvent, Integer("cycles", 1, 12), *settings)
    return Problem(name, space, function, -float(saturate(pairing).max()), budget, tolerance=0.5)
