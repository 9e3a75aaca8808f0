"""Whether a slow Ask holds up a Tell on its own study, or a small Ask on another."""

import time

import numpy as np

from harness.options import Options
from harness.report import conclude, table
from harness.server import Server
from harness.study import new_trials
from harness.timing import filled_study, timed
from problems.classic import levy

LARGE, SMALL = levy(10, 1000), levy(4, 30)
CALLS = ("Tell on the same study", "Ask on a small study")
IDLE_PROBES = 50
PAUSE_SECONDS = 0.01

Probes = list[tuple[float, float]]


def run(server: Server, samples: int, seed: int) -> tuple[Probes, Probes, float]:
    """Milliseconds: of both calls when idle, of both during the slow Ask, and of that Ask."""
    large, small = (filled_study(server, p, p.budget, seed) for p in (LARGE, SMALL))
    rng = np.random.default_rng([seed, 1])

    def probe() -> tuple[float, float]:
        time.sleep(PAUSE_SECONDS)
        _, telling = timed(large.call, "Tell", **new_trials(LARGE.random_results(1, rng))[0])
        reply, asking = timed(small.call, "Ask")
        small.call("Tell", trial=reply.trials[0].id, state="ABANDONED")  # so that it stays small
        return telling, asking

    def probe_during_slow_ask() -> Probes:
        slow = server.api["Ask"].start(study=large.name, acquisition={"rovr": {"samples": samples}})
        probes = [probe()]
        while not slow.done():
            probes.append(probe())
        slow.result()
        return probes

    idle = [probe() for _ in range(IDLE_PROBES)]
    return idle, *timed(probe_during_slow_ask)


def main() -> None:
    parser = Options(__doc__, seeds=3)
    parser.add_count("--samples", 4096, "ROVR paths, which make the Ask slow")
    options = parser.parse_args()

    with Server(options.binary, timed=True) as server:
        runs = [run(server, options.samples, seed) for seed in range(options.seeds)]
    idle = np.concatenate([probes for probes, _, _ in runs]).T
    busy = np.concatenate([probes for _, probes, _ in runs]).T
    slow = float(np.mean([milliseconds for _, _, milliseconds in runs]))

    rows: list[list[str | float]] = []
    targets = {}
    for call, before, during in zip(CALLS, idle, busy, strict=True):
        rows.append([call, np.median(before), before.max(), np.median(during), during.max()])
        targets[f"{call}: the median is within 3x of idle"] = np.median(during) <= 3 * np.median(
            before
        )
        targets[f"{call}: none waits a tenth of the slow Ask"] = during.max() < slow / 10
    table(
        f"Milliseconds, on an idle server and during an Ask that takes {slow:,.0f} ms "
        f"({busy.shape[1]} calls of each kind).",
        ["call", "idle, median", "idle, worst", "busy, median", "busy, worst"],
        rows,
    )
    conclude(targets)


if __name__ == "__main__":
    main()
