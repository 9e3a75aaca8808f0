"""What the Python client adds to an ask-and-tell round, beside bare gRPC stubs in the same run.

Both sides work on twin studies with one seed, taking turns, so the server does the same for each.
It needs `pip install './clients/python[pandas]'`.
"""

import asyncio
import time
import uuid
from collections.abc import Callable
from typing import Any

import asktell
import numpy as np
import pandas as pd

from harness.options import Options
from harness.problem import Array
from harness.report import conclude, table
from harness.server import Server
from harness.timing import timed

TARGET_MS = 0.5
ROUNDS = 40


def clocks() -> Array:
    """Milliseconds of wall-clock time, and of this process's CPU time."""
    return np.array([1e3 * time.perf_counter(), 1e3 * time.process_time()])


def space(dimensions: int) -> dict[str, Any]:
    return {f"x{index}": asktell.Real(0, 1) for index in range(dimensions)}


def bare_round(server: Server, study: str) -> Array:
    """The experiment needs the point, so reading it is the least any client does."""
    start = clocks()
    (trial,) = server.api["Ask"](study=study, request_id=uuid.uuid4().hex).trials
    value = sum(field.number_value for field in trial.parameters.fields.values())
    metrics = {"y": round(value, 6)}
    server.api["Tell"](study=study, trial=trial.id, metrics=metrics, request_id=uuid.uuid4().hex)
    return clocks() - start


def blocking_round(study: Any) -> Array:
    start = clocks()
    trial = study.ask()
    study.tell(trial, {"y": round(sum(trial.parameters.values()), 6)})
    return clocks() - start


async def async_round(study: Any) -> Array:
    start = clocks()
    trial = await study.ask()
    await study.tell(trial, {"y": round(sum(trial.parameters.values()), 6)})
    return clocks() - start


def compare(server: Server, dimensions: int, seeds: int) -> list[float]:
    """Medians: the bare round, and how much longer its twins took, by each clock."""
    client, async_client = asktell.connect(server.address), asktell.aio.connect(server.address)
    rounds = []
    with asyncio.Runner() as loop:
        for seed in range(seeds):
            bare, blocking, twin = (
                client.create_study(uuid.uuid4().hex, space(dimensions), minimize="y", seed=seed)
                for _ in range(3)
            )
            awaited = loop.run(async_client.study(twin.name))
            rounds += [
                [
                    bare_round(server, bare.name),
                    blocking_round(blocking),
                    loop.run(async_round(awaited)),
                ]
                for _ in range(ROUNDS)
            ]
        loop.run(async_client.close())
    times = np.array(rounds)
    added = np.median(times[:, 1:] - times[:, :1], axis=0)
    return [np.median(times[:, 0, 0]), *added.T.flat]


def frame_seconds(server: Server, rows: int) -> list[float]:
    study = asktell.connect(server.address).create_study("frames", space(6), minimize="y")
    frame = pd.DataFrame(np.random.default_rng(0).random((rows, 7)), columns=[*space(6), "y"])
    steps: list[Callable[[], Any]] = [lambda: study.tell_dataframe(frame), study.to_dataframe]
    return [timed(step)[1] / 1e3 for step in steps]


def main() -> None:
    parser = Options(__doc__, seeds=10)
    parser.add_counts("--dimensions", [2, 6, 20], "parameters of a study")
    parser.add_count("--rows", 100_000, "rows of the data frame")
    options = parser.parse_args()

    with Server(options.binary, timed=False) as server:
        rounds = {size: compare(server, size, options.seeds) for size in options.dimensions}
        telling, fetching = frame_seconds(server, options.rows)
    header = [
        "parameters",
        "bare stubs",
        "blocking adds",
        "asyncio adds",
        "blocking CPU",
        "asyncio CPU",
    ]
    table("Median milliseconds a round", header, [[str(n), *ms] for n, ms in rounds.items()])
    header = ["rows", "tell_dataframe", "to_dataframe"]
    table("Seconds", header, [[options.rows, telling, fetching]])
    most = max(max(ms[1:]) for ms in rounds.values())
    conclude({f"the client adds under {TARGET_MS} ms": most < TARGET_MS})


if __name__ == "__main__":
    main()
