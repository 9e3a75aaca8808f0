"""How much of the budget goes to the edges of the box, and whether an optimum there is found."""

import numpy as np

from harness.options import Options
from harness.parallel import over_seeds
from harness.problem import Problem
from harness.report import conclude, table
from harness.runs import best_so_far, noise_source, sequential
from harness.server import Server
from harness.study import Study
from problems import classic
from problems.bbob import bbob

MARGIN = 0.01  # of a parameter's range
INTERIOR = [
    classic.ackley(4, 60),
    classic.styblinski_tang(4, 60),
    classic.hartmann6(60),
    classic.levy(10, 80),
    bbob("gallagher21", 3, 60, tolerance=0.05),
    bbob("different_powers", 3, 50, tolerance=0.05, noise=0.5),
]
ON_EDGE = [classic.edge(3, pinned=1, budget=40), classic.edge(6, pinned=3, budget=60)]
FOUND = 0.05  # about 2% of the regret of a uniform point on those two


def main() -> None:
    parser = Options(__doc__, seeds=32)
    parser.add_acquisition()
    options = parser.parse_args()

    def run(problem: Problem, seed: int) -> tuple[float, float, float]:
        study = Study(server, problem, seed, acquisition=options.acquisition)
        points = sequential(study, problem, noise_source(seed), problem.budget)
        at_bound = np.abs(problem.to_unit(points) - 0.5) > 0.5 - MARGIN
        return at_bound.any(axis=1).mean(), at_bound.mean(), best_so_far(problem, points)[-1]

    problems = INTERIOR + ON_EDGE
    with Server(options.binary, timed=False) as server:
        runs = np.array(over_seeds(run, problems, options.seeds))
    trials, values = runs[..., :2].mean(axis=1).T
    regrets = np.median(runs[..., 2], axis=1)

    table(
        f"The share of trials with any parameter within {MARGIN:.0%} of a bound, the share of all "
        f"parameter values that are, and the median final regret, over {options.seeds} seeds.",
        ["problem", "optimum", "trials", "values", "regret"],
        (
            [p.name, "interior" if p in INTERIOR else "edge", f"{t:.0%}", f"{v:.0%}", regret]
            for p, t, v, regret in zip(problems, trials, values, regrets, strict=True)
        ),
    )
    wasted, missed_by = trials[: len(INTERIOR)].mean(), regrets[len(INTERIOR) :].max()
    conclude(
        {
            "with an interior optimum, under a third of the trials touch an edge": wasted < 1 / 3,
            f"an optimum on an edge is found to within {FOUND}": missed_by < FOUND,
        }
    )


if __name__ == "__main__":
    main()
