"""Made-up screens in which a ligand acts through three hidden properties."""

import numpy as np

from harness.problem import Array, Choice, Point, Problem, Real
from problems.reactions import categories, saturate

PROPERTIES = 3


def library(count: int, rng: np.random.Generator) -> tuple[Choice, Array, Array]:
    """Ligands, their properties, and their activity, part of which no property explains."""
    properties = rng.normal(size=(count, PROPERTIES))
    misses = (properties - rng.normal(size=PROPERTIES)) * [1.0, 0.7, 0.4]
    activity = -1.5 * np.linalg.norm(misses, axis=1) + 0.25 * rng.normal(size=count)
    return categories("ligand", count), properties, activity - activity.max()


def with_settings(seed: int) -> tuple[Problem, Array]:
    """40 ligands and two real settings. The best temperature depends on the ligand."""
    rng = np.random.default_rng([seed, 4])
    ligand, properties, activity = library(40, rng)
    heat, time = 0.5 + 0.3 * np.tanh(properties[:, 0]), rng.uniform(0.15, 0.85)

    def function(point: Point) -> float:
        i = ligand.options.index(point["ligand"])
        penalty = 6 * (point["heat"] - heat[i]) ** 2 + 4 * (point["time"] - time) ** 2
        return -float(saturate(1 + activity[i] - penalty))

    space = (ligand, Real("heat", 0, 1), Real("time", 0, 1))
    best = -float(saturate(np.ones(())))
    return Problem("40 ligands, 2 settings", space, function, best, 100, tolerance=5), properties


def with_reagents(seed: int) -> tuple[Problem, Array]:
    """A grid of 24 ligands, 6 solvents and 4 bases."""
    rng = np.random.default_rng([seed, 5])
    ligand, properties, activity = library(24, rng)
    space = (ligand, categories("solvent", 6), categories("base", 4))
    grid = activity[:, None, None] + 0.7 * rng.normal(size=(6, 1)) + 0.5 * rng.normal(size=4)
    grid += 0.3 * (properties @ rng.normal(size=(PROPERTIES, 6)))[:, :, None]
    yields = saturate(1 + grid - grid.max())

    def function(point: Point) -> float:
        return -float(yields[tuple(p.options.index(point[p.name]) for p in space)])

    best = -float(yields.max())
    return Problem("24 ligands, 24 conditions", space, function, best, 100, tolerance=5), properties
