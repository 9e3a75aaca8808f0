"""The sample-efficiency suite, in two halves with the same kinds of problem.

Tune on TUNING only, so that HELD_OUT keeps telling how the optimiser does on a new problem.
"""

from pathlib import Path

from harness.problem import Problem
from problems import classic, lab, reactions
from problems.bbob import bbob

TUNING = [
    # smooth, rotated, ill-conditioned
    bbob("ellipsoid", 3, 50, tolerance=1.0),
    bbob("attractive_sector", 4, 60, tolerance=0.1),
    bbob("different_powers", 8, 80, tolerance=0.01),
    # multimodal
    bbob("rastrigin", 3, 60, tolerance=0.1),
    bbob("gallagher21", 3, 60, tolerance=0.05),
    classic.six_hump_camel(30),
    # an optimum on an edge, and irrelevant parameters
    classic.edge(5, pinned=2, budget=40),
    bbob("sharp_ridge", 2, 50, tolerance=0.5, idle=5),
    # noisy
    bbob("sphere", 4, 50, tolerance=0.1, noise=3.0),
    classic.styblinski_tang(2, 40, noise=5.0),
    # categorical and mixed
    reactions.screen("screen_a", (10, 5, 6), seed=1, budget=50),
    reactions.process("process_a", catalysts=6, reals=2, seed=2, budget=50),
]

HELD_OUT = [
    # smooth, rotated, ill-conditioned
    bbob("bent_cigar", 2, 40, tolerance=1.0),
    bbob("sharp_ridge", 4, 60, tolerance=0.5),
    bbob("sphere", 10, 70, tolerance=0.01),
    # multimodal
    bbob("schaffer", 5, 70, tolerance=0.05, instance=4),
    bbob("gallagher101", 2, 50, tolerance=0.05),
    classic.styblinski_tang(4, 60),
    # an optimum on an edge, and irrelevant parameters
    classic.edge(4, pinned=1, budget=40),
    bbob("different_powers", 3, 60, tolerance=0.01, idle=6),
    # noisy
    bbob("different_powers", 3, 50, tolerance=0.05, noise=0.5),
    bbob("gallagher21", 2, 50, tolerance=0.1, noise=1.5, instance=4),
    # categorical and mixed
    reactions.screen("screen_b", (12, 4, 4, 3), seed=3, budget=50),
    reactions.process("process_b", catalysts=8, reals=3, seed=4, budget=60),
]


def halves(data: Path | None) -> dict[str, list[Problem]]:
    """Both halves by name, each with an emulator of lab data if the data's folder is given."""
    if data is None:
        return {"tuning": TUNING, "held-out": HELD_OUT}
    return {"tuning": [*TUNING, lab.crossed_barrel(data)], "held-out": [*HELD_OUT, lab.p3ht(data)]}


def everything(data: Path | None) -> list[Problem]:
    return [problem for half in halves(data).values() for problem in half]
