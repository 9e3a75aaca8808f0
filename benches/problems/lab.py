"""Problems made from published lab data, read from a folder that the user names.

- direct_arylation.csv, direct_arylation_players.csv: Shields et al., Nature 590 (2021), from
  github.com/b-shields/edbo.
- crossed_barrel.csv: Gongora et al., Sci. Adv. 6 (2020).
- p3ht.csv: Bash et al., Adv. Funct. Mater. (2021).
- perovskite.csv: Sun et al., Matter 4 (2021).

The last three were collected by Liang et al., npj Comput. Mater. 7, 188 (2021), in
github.com/PV-Lab/Benchmarking.
"""

import csv
from collections.abc import Callable
from pathlib import Path

import numpy as np

from harness.problem import Array, Choice, Point, Problem, box
from problems.search import minimum


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def read_numbers(path: Path) -> tuple[Array, Array]:
    """The inputs, and the outcome from the last column."""
    table = np.array([list(row.values()) for row in read_rows(path)], dtype=float)
    return table[:, :-1], table[:, -1]


def replicate_means(x: Array, y: Array) -> tuple[Array, Array]:
    """The distinct inputs, and the mean outcome of each."""
    sites, site_of = np.unique(x, axis=0, return_inverse=True)
    return sites, np.asarray(np.bincount(site_of, y) / np.bincount(site_of))


def smooth(x: Array, y: Array, lengthscale: float, ridge: float) -> Callable[[Array], Array]:
    """Kernel ridge regression through the mean outcome of each distinct input."""
    from scipy.spatial.distance import cdist

    sites, means = replicate_means(x, y)

    def kernel(rows: Array) -> Array:
        return np.asarray(np.exp(-cdist(rows, sites, "sqeuclidean") / (2 * lengthscale**2)))

    weights = np.linalg.solve(kernel(sites) + ridge * np.eye(len(sites)), means - means.mean())
    return lambda rows: means.mean() + kernel(rows) @ weights


def emulator(
    name: str, loss: Callable[[Array], Array], dimensions: int, tolerance: float
) -> Problem:
    bounds, best = [(0, 1)] * dimensions, minimum(loss, dimensions)
    return box(name, bounds, lambda x: loss(x[None])[0], best, 50, tolerance=tolerance)


def crossed_barrel(data: Path) -> Problem:
    """The toughness of a printed structure, by four measures of its shape."""
    x, toughness = read_numbers(data / "crossed_barrel.csv")
    unit = (x - x.min(axis=0)) / np.ptp(x, axis=0)
    return emulator("crossed_barrel", smooth(unit, -toughness, 0.3, 0.3), 4, tolerance=0.2)


def p3ht(data: Path) -> Problem:
    """The conductivity of a blend of a polymer with four kinds of nanotube."""
    percentages, conductivity = read_numbers(data / "p3ht.csv")
    loss = smooth(percentages / 100, -conductivity, 0.2, 0.3)

    def blends(rows: Array) -> Array:
        """Each parameter is one ingredient's share of what the earlier ones left."""
        ones = np.ones((len(rows), 1))
        left = np.hstack([ones, np.cumprod(1 - rows, axis=1)])
        return np.asarray(np.hstack([rows, ones]) * left)

    return emulator("p3ht", lambda rows: loss(blends(rows)), 4, tolerance=5.0)


def direct_arylation(data: Path) -> Problem:
    """A fully measured grid of 1,728 reactions, so a point's yield is looked up."""
    rows = read_rows(data / "direct_arylation.csv")
    columns = ("Base_SMILES", "Ligand_SMILES", "Solvent_SMILES", "Concentration", "Temp_C")
    losses = {
        tuple(row[c] if c.endswith("SMILES") else float(row[c]) for c in columns): -float(
            row["yield"]
        )
        for row in rows
    }
    space = tuple(
        Choice(c, tuple(sorted({key[i] for key in losses}))) for i, c in enumerate(columns)
    )

    def function(point: Point) -> float:
        return losses[tuple(point[c] for c in columns)]

    return Problem("direct_arylation", space, function, min(losses.values()), 50, tolerance=2.0)


def pool(data: Path, name: str, *, maximise: bool) -> tuple[Problem, list[Point]]:
    """A problem that is known only at the designs that were measured, and those designs."""
    sites, means = replicate_means(*read_numbers(data / f"{name}.csv"))
    losses = dict(zip(map(tuple, sites), -means if maximise else means, strict=True))
    bounds = list(zip(sites.min(axis=0), sites.max(axis=0), strict=True))
    problem = box(name, bounds, lambda x: losses[tuple(x)], min(losses.values()), len(sites))
    names = [p.name for p in problem.space]
    return problem, [dict(zip(names, site, strict=True)) for site in sites.tolist()]


def chemists(data: Path) -> list[list[float]]:
    """The yields that each of 50 chemists got on the arylation, in order, until they stopped."""
    return [
        [float(cell) for column, cell in row.items() if column.startswith("yield_") and cell]
        for row in read_rows(data / "direct_arylation_players.csv")
    ]
