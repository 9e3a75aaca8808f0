"""How often Predict's 95% intervals hold the true value at unseen points, after a whole run."""

import numpy as np

from harness.accuracy import Unseen
from harness.options import Options
from harness.parallel import over_seeds
from harness.problem import Problem
from harness.report import conclude, mean_and_error, table
from harness.runs import noise_source, sequential
from harness.server import Server
from harness.study import Study
from problems.suite import everything


def main() -> None:
    parser = Options(__doc__, seeds=16)
    parser.add_data()
    parser.add_acquisition()
    options = parser.parse_args()

    def coverage(problem: Problem, seed: int) -> float:
        study = Study(server, problem, seed, acquisition=options.acquisition)
        tried = sequential(study, problem, noise_source(seed), problem.budget)
        unseen = Unseen(problem)
        checks = zip(unseen.points, unseen.truth, study.predict(unseen.points), strict=True)
        # In a finite space, a uniform point may be one that was tried.
        held = [p.low <= truth <= p.high for point, truth, p in checks if point not in tried]
        return 100 * float(np.mean(held))

    suite = everything(options.data)
    with Server(options.binary, timed=False) as server:
        shares = np.array(over_seeds(coverage, suite, options.seeds))

    rows = [[problem.name, mean_and_error(s)] for problem, s in zip(suite, shares, strict=True)]
    table(
        "True values inside the 95% interval, at uniform points: "
        f"mean ± standard error over {options.seeds} seeds.",
        ["problem", "coverage, %"],
        [*rows, ["**whole suite**", mean_and_error(shares.mean(axis=0))]],
    )
    conclude({"the intervals hold 90 to 99% over the suite": 90 <= shares.mean() <= 99})


if __name__ == "__main__":
    main()
