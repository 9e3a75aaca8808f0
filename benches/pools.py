"""How soon the best of a measured pool are found, and what a large pool costs an Ask."""

import math
from argparse import Namespace

import numpy as np

from harness.options import Options
from harness.parallel import over_seeds
from harness.problem import Point, Problem
from harness.report import conclude, figure, mean_and_error, table
from harness.server import Server
from harness.study import Study
from harness.timing import timed, timed_round
from problems.classic import levy
from problems.lab import pool

MAXIMISED = {"crossed_barrel": True, "p3ht": True, "perovskite": False}
SIZES = ((30, 4), (300, 10))  # results, parameters
TIMED_ROUNDS = 20


def top_and_half(size: int) -> tuple[int, int]:
    top = math.ceil(0.05 * size)
    return top, math.ceil(top / 2)


def experiments(study: Study, problem: Problem, designs: list[Point]) -> int:
    """Until half of the top 5% has been found."""
    top, wanted = top_and_half(len(designs))
    bar = sorted(map(problem.function, designs))[top - 1]
    study.add_candidates(designs)
    losses: list[float] = []
    while sum(loss <= bar for loss in losses) < wanted:
        point = study.ask()
        losses.append(problem.function(point))
        study.tell(point, losses[-1])
    return len(losses)


def measured_pools(options: Namespace) -> dict[str, bool]:
    pools = [pool(options.data, name, maximise=up) for name, up in MAXIMISED.items()]

    def run(case: tuple[Problem, list[Point]], seed: int) -> int:
        study = Study(server, case[0], seed, pool=True, acquisition=options.acquisition)
        return experiments(study, *case)

    with Server(options.binary, timed=False) as server:
        runs = over_seeds(run, pools, options.seeds, options.first_seed)
    rows, targets = [], {}
    for (problem, designs), counts in zip(pools, runs, strict=True):
        top, wanted = top_and_half(len(designs))
        # The mean of the negative hypergeometric distribution.
        at_random = wanted * (len(designs) + 1) / (top + 1)
        share = float(np.mean(counts)) / at_random
        cells = [mean_and_error(counts), figure(at_random), figure(share)]
        rows.append([problem.name, str(len(designs)), f"{wanted} of {top}", *cells])
        targets[f"under half the experiments of random order on {problem.name}"] = share < 0.5
    table(
        f"Experiments until half of the top 5% is found: the mean of {options.seeds} seeds.",
        ["pool", "designs", "to find", "asktell", "random order", "share"],
        rows,
    )
    return targets


def ask_times(study: Study, problem: Problem, candidates: int) -> tuple[float, float]:
    """Of the first Ask after loading, and the mean of those that follow."""
    rng = np.random.default_rng(0)
    study.load(problem.random_results(problem.budget, rng))
    study.add_candidates(problem.from_unit(rng.random((candidates, len(problem.space)))))
    point, first = timed(study.ask)
    study.tell(point, problem.function(point))
    return first, float(np.mean([timed_round(study, problem)[0] for _ in range(TIMED_ROUNDS)]))


def large_pool(options: Namespace) -> dict[str, bool]:
    rows: list[list[str | float]] = []
    targets = {}
    with Server(options.binary, timed=True) as server:
        for results, dimensions in SIZES:
            problem, size = levy(dimensions, results), f"{results}x{dimensions}"
            (_, free), (first, pooled) = (
                ask_times(
                    Study(server, problem, 0, pool=n > 0, acquisition=options.acquisition),
                    problem,
                    n,
                )
                for n in (0, options.candidates)
            )
            rows.append([size, free, pooled, f"{pooled / free:.1f}x", first])
            targets[f"a pool costs an Ask at most 10x at {size}"] = pooled <= 10 * free
    table(
        f"Mean milliseconds for an Ask, with {options.candidates:,} candidates.",
        ["results x parameters", "no pool", "pool", "ratio", "pool, first Ask"],
        rows,
    )
    return targets


def main() -> None:
    parser = Options(__doc__, seeds=32)
    parser.add_first_seed()
    parser.add_acquisition()
    parser.add_data()
    parser.add_count("--candidates", 100_000, "the size of the timed pool")
    parser.add_argument("--untimed", action="store_true", help="leave out the timed pool")
    options = parser.parse_args()
    if options.untimed and not options.data:
        parser.error("--untimed leaves nothing to run without --data")

    targets = measured_pools(options) if options.data else {}
    conclude(targets if options.untimed else targets | large_pool(options))


if __name__ == "__main__":
    main()
