"""The server's memory over a million calls.

Workers take study after study through its life, with leases, renewals, repeats, refusals, reads
and a watch each. Half the studies are deleted, and the rest outgrow the memory budget many times.
"""

import asyncio
import itertools
from contextlib import suppress
from typing import Any

import grpc

from harness.client import CHANNEL_OPTIONS, TIMEOUT_SECONDS
from harness.options import Options
from harness.report import conclude, table
from harness.server import Server
from harness.study import METRIC, parameter_spec, point_of
from problems.classic import levy

PROBLEM = levy(4, 100)
WORKERS = 16
SAMPLES = 10
MIB = 2**20


class Soak:
    def __init__(self, server: Server, channel: Any, calls: int) -> None:
        self.server, self.calls, self.made = server, calls, 0
        self.stubs = {name: method.bind(channel) for name, method in server.api.items()}
        watch = server.api["Watch"]
        self.watch = channel.unary_stream(watch.path, watch.request.SerializeToString)
        self.numbers = itertools.count()
        self.resident: list[float] = []

    async def call(self, method: str, **fields: Any) -> Any:
        self.made += 1
        if self.made % (self.calls // SAMPLES) == 0:
            self.resident.append(self.server.resident_bytes() / MIB)
        request = self.server.api[method].request(**fields)
        return await self.stubs[method](request, timeout=TIMEOUT_SECONDS)

    async def round(self, study: str, turn: int) -> None:
        ask = {"study": study, "request_id": f"ask-{turn}"}
        if turn % 25 == 0:
            await self.call("Ask", study=study, lease={"nanos": 1000})
        (trial,) = (await self.call("Ask", **ask)).trials
        await self.call("Ask", **ask)
        await self.call("Renew", study=study, trials=[trial.id])
        metrics = {METRIC: PROBLEM.function(point_of(trial))}
        await self.call("Tell", study=study, trial=trial.id, metrics=metrics)
        await self.call("GetTrial", study=study, trial=trial.id)
        with suppress(grpc.aio.AioRpcError):
            await self.call("GetStudy", study=f"missing-{self.made}")

    async def work(self) -> None:
        while self.made < self.calls:
            number = next(self.numbers)
            study = f"study-{number}"
            spec = {
                "name": study,
                "parameters": [parameter_spec(p) for p in PROBLEM.space],
                "objectives": [{"name": METRIC, "goal": "MINIMIZE"}],
                "initial_trials": PROBLEM.budget - 2,
                "lease": {"seconds": 600},
            }
            await self.call("CreateStudy", spec=spec)
            watching = self.watch(self.server.api["Watch"].request(study=study))
            for turn in range(PROBLEM.budget):
                await self.round(study, turn)
            await watching.read()
            watching.cancel()
            await self.call("ListTrials", study=study)
            await self.call("DeleteStudy" if number % 2 else "Best", study=study)


async def soak(server: Server, calls: int) -> list[float]:
    async with grpc.aio.insecure_channel(server.address, CHANNEL_OPTIONS) as channel:
        run = Soak(server, channel, calls)
        await asyncio.gather(*(run.work() for _ in range(WORKERS)))
        return run.resident[:SAMPLES]


def main() -> None:
    parser = Options(__doc__, seeds=1)
    parser.add_count("--calls", 1_000_000, "calls in all")
    parser.add_count("--memory-mib", 64, "the server's memory budget")
    options = parser.parse_args()

    with Server(options.binary, "--memory-mib", str(options.memory_mib), timed=False) as server:
        resident = asyncio.run(soak(server, options.calls))
    table(
        f"Resident memory under a budget of {options.memory_mib} MiB.",
        ["calls", *(f"{options.calls // SAMPLES * (at + 1):,}" for at in range(SAMPLES))],
        [["MiB", *resident]],
    )
    middle = resident[SAMPLES // 2 - 1]
    conclude({"the second half adds under 5%": max(resident[SAMPLES // 2 :]) < 1.05 * middle})


if __name__ == "__main__":
    main()
