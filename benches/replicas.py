"""Rounds a second on SQLite and on one and three replicas, and what each call costs PostgreSQL.

Run it as `.ci/postgres python benches/replicas.py`. Every trial has a lease. The servers, the
database and this client share the machine, so more replicas bring no more cores.
"""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from typing import Any

import grpc

from harness.client import CHANNEL_OPTIONS, TIMEOUT_SECONDS
from harness.options import Options
from harness.postgres import Database
from harness.report import table
from harness.server import Server
from harness.study import METRIC, Study, point_of
from harness.timing import filled_study
from problems.classic import levy

PROBLEM = levy(10, 1000)
LEASED: dict[str, Any] = {"lease": {"seconds": 3600}}
# The opening design costs next to nothing, so what is left is the cost of storing.
DESIGNED: dict[str, Any] = LEASED | {"initial_trials": 1_000_000}
FARM = 10_000


async def crowd(servers: list[Server], studies: list[Study], workers: int, rounds: int) -> float:
    """Rounds a second. Each call goes to the next server, as from a load balancer."""
    api, remaining = servers[0].api, iter(range(rounds))

    async def work(study: Study) -> None:
        question, outcome = (api[method].request(study=study.name) for method in ("Ask", "Tell"))
        for turn in remaining:
            (trial,) = (await asks[turn % len(asks)](question, timeout=TIMEOUT_SECONDS)).trials
            outcome.trial, outcome.metrics[METRIC] = trial.id, PROBLEM.function(point_of(trial))
            await tells[(turn + 1) % len(tells)](outcome, timeout=TIMEOUT_SECONDS)

    async with AsyncExitStack() as stack:
        opened = (grpc.aio.insecure_channel(server.address, CHANNEL_OPTIONS) for server in servers)
        channels = [await stack.enter_async_context(channel) for channel in opened]
        asks, tells = ([api[name].bind(each) for each in channels] for name in ("Ask", "Tell"))
        start = time.perf_counter()
        await asyncio.gather(*(work(studies[worker % len(studies)]) for worker in range(workers)))
        return rounds / (time.perf_counter() - start)


def rates(unstarted: list[Server], workers: int, rounds: int) -> list[float]:
    with ExitStack() as stack:
        servers = [stack.enter_context(server) for server in unstarted]
        loads = (
            [filled_study(servers[0], PROBLEM, PROBLEM.budget, 0, **LEASED)],
            [Study(servers[0], PROBLEM, 0, **DESIGNED)],
            [Study(servers[0], PROBLEM, seed, **DESIGNED) for seed in range(12)],
        )
        return [asyncio.run(crowd(servers, studies, workers, rounds)) for studies in loads]


def costs(binary: Path, calls: int) -> list[list[str | float]]:
    """One call at a time, in turn through three replicas, with a farm's trials pending."""
    database = Database()
    with ExitStack() as stack:
        servers = [stack.enter_context(database.replica(binary)) for _ in range(3)]
        study = Study(servers[0], PROBLEM, 0, **DESIGNED)
        for turn in range(FARM // 1000):
            servers[turn % 3].api["Ask"](study=study.name, count=1000)

        def measure(method: str, fields: Callable[[int], dict[str, Any]]) -> list[str | float]:
            def spent() -> Sequence[float]:
                return database.cpu_milliseconds(), 1e3 * time.perf_counter()

            logged, stored, before = database.logged_bytes(), database.event_bytes(), spent()
            for turn in range(calls):
                servers[turn % 3].api[method](study=study.name, **fields(turn + 1))
            cpu, wall = (after - start for after, start in zip(spent(), before, strict=True))
            logged, stored = database.logged_bytes() - logged, database.event_bytes() - stored
            return [method, cpu / calls, wall / calls, logged / calls, stored / calls]

        return [
            measure("Ask", lambda turn: {"request_id": f"ask-{turn:032}"}),
            measure("Renew", lambda turn: {"trials": [turn]}),
            measure("Tell", lambda turn: {"trial": turn, "metrics": {METRIC: 1 / turn}}),
            measure("GetTrial", lambda turn: {"trial": turn}),
        ]


def main() -> None:
    parser = Options(__doc__, seeds=1)
    parser.add_count("--workers", 96, "workers at once")
    parser.add_count("--rounds", 2000, "rounds that they share")
    options = parser.parse_args()

    setups = {"SQLite": [Server(options.binary, timed=True)]}
    for name, count in (("PostgreSQL, one replica", 1), ("PostgreSQL, three replicas", 3)):
        database = Database()
        setups[name] = [database.replica(options.binary) for _ in range(count)]
    table(
        f"Rounds a second, over {options.rounds:,} rounds by {options.workers} workers.",
        ["store", "one study, with its model", "one study, no model", "12 studies, no model"],
        [[name, *rates(each, options.workers, options.rounds)] for name, each in setups.items()],
    )
    table(
        f"The mean cost of a call, with {FARM:,} leased trials pending.",
        ["call", "PostgreSQL's CPU, ms", "client's wait, ms", "WAL, bytes", "log's growth, bytes"],
        costs(options.binary, options.rounds),
    )


if __name__ == "__main__":
    main()
