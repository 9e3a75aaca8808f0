"""The cost of a round and of a Tell, and the server's memory, from 100 to 100,000 results."""

from argparse import Namespace
from typing import NamedTuple

import numpy as np

from harness.options import Options
from harness.report import conclude, table
from harness.server import Server
from harness.timing import filled_study, timed_round
from problems.classic import levy

BASELINE = 1000


class Cost(NamedTuple):
    round_ms: float
    tell_ms: float
    megabytes: float


def measure(results: int, options: Namespace) -> Cost:
    problem, times, peak = levy(10, results), [], 0
    for seed in range(options.seeds):
        # A server each, so that the peak memory is that of one study.
        with Server(options.binary, timed=True) as server:
            study = filled_study(server, problem, results, seed, acquisition=options.acquisition)
            times += [timed_round(study, problem) for _ in range(options.rounds)]
            peak = max(peak, server.resident_bytes(peak=True))
    asks, tells = np.transpose(times)
    return Cost(float(np.mean(asks + tells)), float(np.median(tells)), peak / 1e6)


def main() -> None:
    parser = Options(__doc__, seeds=2)
    parser.add_counts("--results", [100, BASELINE, 10_000, 100_000], "sizes of the study")
    parser.add_count("--rounds", 200, "timed rounds at each size")
    parser.add_acquisition()
    options = parser.parse_args()

    costs = {n: measure(n, options) for n in sorted({BASELINE, *options.results})}
    growth = {n: cost.round_ms / costs[BASELINE].round_ms for n, cost in costs.items()}
    table(
        f"10 parameters, {options.rounds} rounds at each size, {options.seeds} seeds.",
        [
            "results",
            "mean round, ms",
            "median Tell, ms",
            "peak memory, MB",
            f"round against {BASELINE:,}",
        ],
        ([n, *cost, f"{growth[n]:.2f}x"] for n, cost in costs.items()),
    )
    smallest, largest = costs[min(costs)], costs[max(costs)]
    conclude(
        {
            **{
                f"a round at {n:,} costs at most 3x": g <= 3
                for n, g in growth.items()
                if n > BASELINE
            },
            "a Tell costs the same, within half": largest.tell_ms <= 1.5 * smallest.tell_ms,
            "the server stays under 500 MB": largest.megabytes < 500,
        }
    )


if __name__ == "__main__":
    main()
