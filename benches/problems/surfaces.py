"""Standard functions for testing a surrogate. Nobody seeks their optimum, so it is left unknown."""

import numpy as np

from harness.problem import Array, box

BUDGET = 100


def borehole(x: Array) -> float:
    """Water flow between two aquifers, in cubic metres a year."""
    well, reach, upper_flow, upper_head, lower_flow, lower_head, length, conductivity = x
    spread = np.log(reach / well)
    drag = 1 + 2 * length * upper_flow / (spread * well**2 * conductivity) + upper_flow / lower_flow
    return float(2 * np.pi * upper_flow * (upper_head - lower_head) / (spread * drag))


def piston(x: Array) -> float:
    """The time of one cycle, in seconds."""
    mass, area, start_volume, spring, pressure, ambient, filling = x
    force = pressure * area + 19.62 * mass - spring * start_volume / area
    gas = pressure * start_volume * ambient / filling
    volume = area / (2 * spring) * (np.sqrt(force**2 + 4 * spring * gas) - force)
    return float(2 * np.pi * np.sqrt(mass / (spring + area**2 * gas / volume**2)))


def ishigami(x: Array) -> float:
    return float(np.sin(x[0]) * (1 + 0.1 * x[2] ** 4) + 7 * np.sin(x[1]) ** 2)


BOREHOLE_BOUNDS = [
    (0.05, 0.15),
    (100, 50_000),
    (63_070, 115_600),
    (990, 1110),
    (63.1, 116),
    (700, 820),
    (1120, 1680),
    (9855, 12_045),
]
PISTON_BOUNDS = [
    (30, 60),
    (0.005, 0.02),
    (0.002, 0.01),
    (1000, 5000),
    (90_000, 110_000),
    (290, 296),
    (340, 360),
]
SURFACES = [
    box("borehole", BOREHOLE_BOUNDS, borehole, np.nan, BUDGET),
    box("piston", PISTON_BOUNDS, piston, np.nan, BUDGET),
    box("ishigami", [(-np.pi, np.pi)] * 3, ishigami, np.nan, BUDGET),
]
