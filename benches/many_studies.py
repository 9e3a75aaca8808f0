"""Memory and start-up time with 2,000 studies of 500 results, and whether eviction shows.

Every study gets one round, which pushes the first ones out of memory. Those (--seeds of them) get
a second round then, and a third after a restart. Their suggestions must be those of a server that
holds nothing else and never stops.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from harness.options import Options
from harness.problem import Point
from harness.report import conclude, table
from harness.runs import noise_source, sequential
from harness.server import Server
from harness.study import Study, new_trials
from harness.timing import timed
from problems.classic import levy

PROBLEM = levy(6, 500)
RESTARTS = 5
MIB = 2**20


def create(server: Server, count: int) -> list[Study]:
    """They differ in their seeds but share their results, so one request serves them all."""
    results = PROBLEM.random_results(PROBLEM.budget, np.random.default_rng(0))
    request = server.api["TellBatch"].request(results=new_trials(results))
    studies = [Study(server, PROBLEM, seed) for seed in range(count)]
    for study in studies:
        request.study = study.name
        server.api["TellBatch"].send(request)
    return studies


def one_round_each(studies: list[Study]) -> list[Point]:
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(lambda s: sequential(s, PROBLEM, noise_source(0), 1)[0], studies))


def restart(server: Server) -> tuple[float, float]:
    """The median milliseconds from launch to a first reply, and the megabytes in use then."""

    def start_and_call() -> None:
        server.start()
        server.api["ListStudies"](page_size=1)

    times = []
    for _ in range(RESTARTS):
        server.stop()
        times.append(timed(start_and_call)[1])
    return float(np.median(times)), server.resident_bytes() / 1e6


def main() -> None:
    parser = Options(__doc__, seeds=16)
    parser.add_count("--studies", 2000, "studies in the store")
    parser.add_count("--memory-mib", 1024, "the server's memory budget")
    options = parser.parse_args()
    watched = min(options.seeds, options.studies)

    with Server(options.binary, timed=False) as server:
        studies = create(server, watched)
        expected = [point for _ in range(3) for point in one_round_each(studies)]

    with Server(options.binary, "--memory-mib", str(options.memory_mib), timed=True) as server:
        empty_start, empty_idle = restart(server)
        studies = create(server, options.studies)
        suggested = one_round_each(studies)[:watched] + one_round_each(studies[:watched])
        peak = server.resident_bytes(peak=True) / MIB
        full_start, full_idle = restart(server)
        suggested += one_round_each(studies[:watched])
    changed = sum(a != b for a, b in zip(suggested, expected, strict=True))

    table(
        f"{options.studies:,} studies of 500 results, in a budget of {options.memory_mib:,} MiB.",
        ["measure", "empty store", "full store"],
        [
            ["launch to first reply, ms", empty_start, full_start],
            ["memory when idle, MB", empty_idle, full_idle],
            ["peak memory with every study used, MiB", "-", peak],
            ["suggestions changed by eviction or restart", "-", f"{changed} of {len(expected)}"],
        ],
    )
    conclude(
        {
            "the peak is within the budget": peak <= options.memory_mib,
            "no suggestion changes": changed == 0,
            "start-up takes the same time, within half": full_start <= 1.5 * empty_start,
            "an idle server is under 30 MB": full_idle < 30,
        }
    )


if __name__ == "__main__":
    main()
