"""The mean time of an ask-and-tell round, beside Optuna's GPSampler in the same run.

The server pays for gRPC and two durable commits a round; the peer runs in process and in memory.
The mean is used so that occasional refits count. Leave the machine otherwise idle.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from harness.options import Options
from harness.optuna_peer import Optuna
from harness.problem import Array, Problem
from harness.report import conclude, table
from harness.server import Server
from harness.study import Study
from harness.timing import timed_round
from problems.classic import levy

# results x parameters: the speed-up to reach
NEEDS = {"30x4": 8, "100x6": 10, "300x10": 20, "1000x10": 50}
FIRST_ROUND_NEEDS = {"1000x10": 10}
PATIENCE_MS = 5000  # a slow side is stopped after this long


def round_times(make: Callable[[Problem, int], Study | Optuna], size: str, seeds: int) -> Array:
    """Milliseconds: the first round after the results are loaded, and the mean of later ones."""
    results, dimensions = map(int, size.split("x"))
    problem, runs = levy(dimensions, results), []
    for seed in range(seeds):
        optimiser = make(problem, seed)
        optimiser.load(problem.random_results(results, np.random.default_rng(seed)))
        first, *later = (sum(timed_round(optimiser, problem)) for _ in range(3))
        while len(later) < max(20, results // 10) and sum(later) < PATIENCE_MS:
            later.append(sum(timed_round(optimiser, problem)))
        runs.append([first, sum(later) / len(later)])
    return np.asarray(np.mean(runs, axis=0))


def main() -> None:
    parser = Options(__doc__, seeds=3)
    parser.add_acquisition()
    parser.add_argument("--sizes", nargs="+", choices=NEEDS, default=list(NEEDS))
    parser.add_argument("--share", type=float, default=1.0, help="of each target, to insist on")
    options = parser.parse_args()

    peer = partial(Optuna, "GPSampler")
    round_times(peer, "12x2", seeds=1)  # so that its lazy imports are not counted
    rows: list[list[str | float]] = []
    targets = {}
    with Server(options.binary, timed=True) as server:
        study = partial(Study, server, acquisition=options.acquisition)
        for size in options.sizes:
            ours, theirs = (round_times(make, size, options.seeds) for make in (study, peer))
            first, later = theirs / ours
            rows.append(
                [size, ours[1], theirs[1], f"{later:.1f}x", ours[0], theirs[0], f"{first:.1f}x"]
            )
            for kind, needs, gain in (("a", NEEDS, later), ("the first", FIRST_ROUND_NEEDS, first)):
                if size in needs:
                    need = needs[size] * options.share
                    targets[f"{kind} round at {size} is {need:g}x faster"] = gain >= need
    table(
        f"Milliseconds a round, and for the first round after loading; {options.seeds} seeds.",
        [
            "results x parameters",
            "asktell",
            "Optuna",
            "speed-up",
            "asktell, first",
            "Optuna, first",
            "speed-up",
        ],
        rows,
    )
    conclude(targets)


if __name__ == "__main__":
    main()
