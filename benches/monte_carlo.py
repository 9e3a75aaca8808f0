"""The Monte Carlo error of the ROVR score, against the number of sample paths, M.

Studies hold the same results under the same fixed prior and differ only in their seed, which
decides the draw. The reference is the mean of four further draws of many paths each.
"""

import numpy as np

from harness.options import Options
from harness.parallel import over_seeds
from harness.plot import plot
from harness.problem import Array
from harness.report import conclude, mean_and_error, table
from harness.server import Server
from harness.study import Study
from problems.prior_draws import prior_draw, true_model

RESULTS = 15
POINTS = 200
REFERENCE_DRAWS = 4


def main() -> None:
    parser = Options(__doc__, seeds=32)
    parser.add_counts("--samples", [4, 16, 64, 256, 1024], "values of M")
    parser.add_count("--reference", 4096, "paths in each draw of the reference")
    parser.add_plot("monte_carlo")
    options = parser.parse_args()

    problem, rng = prior_draw(3, 0, noise_variance=1e-2, budget=RESULTS), np.random.default_rng(0)
    results = problem.random_results(RESULTS, rng)
    points = [problem.draw(rng) for _ in range(POINTS)]

    def scores(samples: int, seed: int) -> Array:
        study = Study(server, problem, seed, **true_model(problem))
        study.load(results)
        return study.scores(points, {"rovr": {"samples": samples, "regularization": 0.1}})

    with Server(options.binary, timed=False) as server:
        draws = np.array(over_seeds(scores, options.samples, options.seeds))
        (references,) = over_seeds(
            lambda samples, seed: scores(samples, options.seeds + seed),
            [options.reference],
            REFERENCE_DRAWS,
        )

    errors = np.sqrt(np.mean((draws - np.mean(references, axis=0)) ** 2, axis=2))
    means, roots = errors.mean(axis=1), np.sqrt(options.samples)
    slope = np.polyfit(np.log(options.samples), np.log(means), 1)[0]
    table(
        f"Root-mean-square error of the score at {POINTS} points: mean ± standard error over "
        f"{options.seeds} seeds. The fitted exponent of M is {slope:.2f}.",
        ["M", "error", "error times √M"],
        zip(options.samples, map(mean_and_error, errors), means * roots, strict=True),
    )
    ideal = np.tile(np.mean(means * roots) / roots, (options.seeds, 1))
    lines = {"measured": (options.samples, errors.T), "1/√M": (options.samples, ideal)}
    plot(options.plot, {"ROVR score": lines}, "sample paths, M", "error", x_scale="log")
    conclude({"the exponent is within 0.1 of -0.5": abs(slope + 0.5) <= 0.1})


if __name__ == "__main__":
    main()
