"""Whether MaxUnc finds the one real gap in an archive that is too large to model in full.

The results cover a 3-parameter box evenly, apart from an empty ball. A model that mistook the
results it left out for unexplored ground would send trials right next to them.
"""

import numpy as np
from scipy.spatial import KDTree

from harness.options import Options
from harness.parallel import over_seeds
from harness.problem import Array
from harness.report import conclude, table
from harness.runs import noise_source, sequential
from harness.server import Server
from harness.study import Study
from problems.prior_draws import prior_draw

RADIUS = 0.25
# Smooth and noiseless, so that a model of every result would be least sure inside the gap.
PROBLEM = prior_draw(3, seed=0, noise_variance=0.0, budget=5)


def run(server: Server, results: int, seed: int) -> tuple[Array, Array]:
    """For each trial: whether it is in the gap, and how far it is from any result, in spacings."""
    rng = np.random.default_rng(seed)
    centre = rng.uniform(RADIUS, 1 - RADIUS, 3)
    # Some results lie on the faces and corners, where a GP would otherwise be less sure still.
    uniform = np.clip(rng.uniform(-0.05, 1.05, (2 * results, 3)), 0, 1)
    archive = uniform[np.linalg.norm(uniform - centre, axis=1) > RADIUS][:results]
    study = Study(server, PROBLEM, seed, acquisition={"max_unc": {}})
    study.load([(point, PROBLEM.function(point)) for point in PROBLEM.from_unit(archive)])
    trials = PROBLEM.to_unit(sequential(study, PROBLEM, noise_source(seed), PROBLEM.budget))
    nearest = KDTree(archive).query
    spacing = np.median(nearest(rng.random((1000, 3)))[0])
    return np.linalg.norm(trials - centre, axis=1) < RADIUS, nearest(trials)[0] / spacing


def main() -> None:
    parser = Options(__doc__, seeds=6)
    parser.add_counts("--results", [10_000, 100_000], "sizes of the archive")
    options = parser.parse_args()

    with Server(options.binary, timed=False) as server:
        runs = over_seeds(lambda n, seed: run(server, n, seed), options.results, options.seeds)

    rows, targets = [], {}
    for results, by_seed in zip(options.results, runs, strict=True):
        inside, distances = np.swapaxes(by_seed, 0, 1)
        shares = f"{inside[:, 0].mean():.0%}", f"{inside.mean():.0%}"
        rows.append([results, *shares, np.median(distances), distances.min()])
        targets[f"at {results:,}, every run tries the gap"] = inside.any(axis=1).all()
        targets[f"at {results:,}, no trial is within a spacing of a result"] = distances.min() > 1
    table(
        f"{PROBLEM.budget} MaxUnc trials in each of {options.seeds} seeds. Distances are to the "
        "nearest result, in spacings: the median such distance of a uniform point.",
        [
            "results",
            "first trials in the gap",
            "all trials in the gap",
            "median distance",
            "least distance",
        ],
        rows,
    )
    conclude(targets)


if __name__ == "__main__":
    main()
