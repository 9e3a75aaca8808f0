"""Rounds a second on one study of 1,000 results, from one worker and from many at once.

Every crowd completes the same number of rounds, so that all meet the same sizes of study. The
client's own use of a core is shown too: near 100%, it is the client that has been measured.
"""

import asyncio
import time

import grpc
import numpy as np

from harness.client import CHANNEL_OPTIONS, TIMEOUT_SECONDS
from harness.options import Options
from harness.report import conclude, table
from harness.server import Server
from harness.study import METRIC, Study, point_of
from harness.timing import filled_study
from problems.classic import levy

PROBLEM = levy(10, 1000)


async def crowd(study: Study, workers: int, rounds: int) -> tuple[float, float]:
    """Rounds a second, and the share of a core that this process used."""
    api, remaining = study.server.api, iter(range(rounds))
    question = api["Ask"].request(study=study.name)

    async def work() -> None:
        outcome = api["Tell"].request(study=study.name)
        for _ in remaining:
            (trial,) = (await ask(question, timeout=TIMEOUT_SECONDS)).trials
            outcome.trial, outcome.metrics[METRIC] = trial.id, PROBLEM.function(point_of(trial))
            await tell(outcome, timeout=TIMEOUT_SECONDS)

    async with grpc.aio.insecure_channel(study.server.address, CHANNEL_OPTIONS) as channel:
        ask, tell = api["Ask"].bind(channel), api["Tell"].bind(channel)
        await channel.channel_ready()
        start, cpu_start = time.perf_counter(), time.process_time()
        await asyncio.gather(*(work() for _ in range(workers)))
        seconds = time.perf_counter() - start
        return rounds / seconds, (time.process_time() - cpu_start) / seconds


def main() -> None:
    parser = Options(__doc__, seeds=2)
    parser.add_counts("--workers", [32, 500], "crowds to set beside one worker")
    parser.add_count("--rounds", 2000, "rounds that a crowd shares")
    parser.add_acquisition()
    options = parser.parse_args()

    def run(workers: int, seed: int) -> tuple[float, float]:
        study = filled_study(server, PROBLEM, PROBLEM.budget, seed, acquisition=options.acquisition)
        return asyncio.run(crowd(study, workers, options.rounds))

    with Server(options.binary, timed=True) as server:
        figures = {
            workers: np.mean([run(workers, seed) for seed in range(options.seeds)], axis=0)
            for workers in (1, *options.workers)
        }
    alone, most = figures[1][0], max(figures)
    table(
        f"{options.rounds:,} rounds on a study that starts with 1,000 results of 10 parameters: "
        f"the mean of {options.seeds} seeds.",
        ["workers", "rounds a second", "against one worker", "client's use of a core"],
        ([n, rate, f"{rate / alone:.1f}x", f"{cpu:.0%}"] for n, (rate, cpu) in figures.items()),
    )
    conclude({f"{most} workers complete 4x the rounds of one": figures[most][0] >= 4 * alone})


if __name__ == "__main__":
    main()
