"""The direct arylation of Shields et al., Nature 590 (2021), in batches of 5, beside 50 chemists.

A chemist who stopped early keeps the best yield found until then.
"""

import numpy as np

from harness.options import Options
from harness.parallel import over_seeds
from harness.problem import Problem
from harness.report import conclude, mean_and_error, table
from harness.server import Server
from harness.study import Study, in_batches
from problems import lab

BATCH = 5
CHECKPOINTS = (10, 20, 30, 50)
TARGETS = (20, 50)


def best_yields(runs: list[list[float]], experiments: int) -> list[float]:
    return [max(run[:experiments]) for run in runs]


def main() -> None:
    parser = Options(__doc__, seeds=100)
    parser.add_data(required=True)
    parser.add_acquisition()
    options = parser.parse_args()

    def yields(problem: Problem, seed: int) -> list[float]:
        study = Study(server, problem, seed, acquisition=options.acquisition)
        return [-problem.function(p) for p in in_batches(study, problem, problem.budget, BATCH)]

    with Server(options.binary, timed=False) as server:
        (ours,) = over_seeds(yields, [lab.direct_arylation(options.data)], options.seeds)
    theirs = lab.chemists(options.data)

    table(
        "Best yield so far, in percent: mean ± standard error.",
        ["experiments", f"asktell, {len(ours)} seeds", f"{len(theirs)} chemists"],
        ([n, *(mean_and_error(best_yields(r, n)) for r in (ours, theirs))] for n in CHECKPOINTS),
    )
    leads = {n: np.mean(best_yields(ours, n)) - np.mean(best_yields(theirs, n)) for n in TARGETS}
    conclude({f"ahead of the chemists after {n}": lead > 0 for n, lead in leads.items()})


if __name__ == "__main__":
    main()
