"""Under noise, whether the recommended trial is truly better than the best measured one."""

import numpy as np

from harness.options import Options
from harness.parallel import over_seeds
from harness.problem import Problem
from harness.report import conclude, mean_and_error, table
from harness.runs import noise_source, sequential
from harness.score import geometric_mean
from harness.server import Server
from harness.study import Study
from problems.suite import everything

ANSWERS = ("observed", "recommended", "predicted")


def main() -> None:
    parser = Options(__doc__, seeds=64)
    parser.add_acquisition()
    options = parser.parse_args()

    def run(problem: Problem, seed: int) -> list[float]:
        study = Study(server, problem, seed, acquisition=options.acquisition)
        sequential(study, problem, noise_source(seed), problem.budget)
        best = study.best()
        return [problem.regret(best[answer]) for answer in ANSWERS]

    noisy = [problem for problem in everything(None) if problem.noise]
    with Server(options.binary, timed=False) as server:
        regrets = np.array(over_seeds(run, noisy, options.seeds))

    means = regrets.mean(axis=1)
    ratios = geometric_mean(means / means[:, :1])
    rows = [[p.name, *map(mean_and_error, r.T)] for p, r in zip(noisy, regrets, strict=True)]
    table(
        f"True regret at the end of the budget: mean ± standard error over {options.seeds} seeds.",
        ["problem", *(f"`Best.{answer}`" for answer in ANSWERS)],
        [*rows, ["relative to observed, geometric mean", *ratios]],
    )
    conclude({"recommended has a lower regret than observed": ratios[1] < 1})


if __name__ == "__main__":
    main()
