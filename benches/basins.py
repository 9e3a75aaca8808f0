"""Whether a long run keeps finding new basins, on 20 separate wells in 4 parameters."""

import numpy as np

from harness.options import Options
from harness.parallel import over_seeds
from harness.problem import Problem
from harness.report import conclude, mean_and_error, table
from harness.runs import best_so_far, noise_source, sequential
from harness.server import Server
from harness.study import Study
from problems.wells import Wells

WELLS = Wells(dimensions=4, count=20, seed=0)
FLOOR = 0.9  # of a well's depth: a uniform point gets this far down one about once in 3,500


def main() -> None:
    parser = Options(__doc__, seeds=12)
    parser.add_counts("--evaluations", [100, 250, 500, 1000], "where to count")
    parser.add_acquisition()
    options = parser.parse_args()
    checkpoints = sorted(options.evaluations)

    def run(problem: Problem, seed: int) -> list[tuple[int, float]]:
        study = Study(server, problem, seed, acquisition=options.acquisition)
        points = sequential(study, problem, noise_source(seed), problem.budget)
        reached = np.array([WELLS.descent(x) >= FLOOR for x in problem.to_unit(points)])
        regrets = best_so_far(problem, points)
        return [(int(reached[:n].any(axis=0).sum()), regrets[n - 1]) for n in checkpoints]

    with Server(options.binary, timed=False) as server:
        (runs,) = over_seeds(run, [WELLS.problem(checkpoints[-1])], options.seeds)
    found, regrets = np.transpose(runs)

    table(
        f"Wells, of {len(WELLS.depths)}, followed down to {FLOOR:.0%} of their depth: "
        f"mean ± standard error over {options.seeds} seeds.",
        ["evaluations", "wells", "regret"],
        zip(checkpoints, map(mean_and_error, found), map(mean_and_error, regrets), strict=True),
    )
    gains = zip(checkpoints[1:], np.diff(found.mean(axis=1)), strict=True)
    conclude({f"a further well in the stretch up to {n}": gain >= 1 for n, gain in gains})


if __name__ == "__main__":
    main()
