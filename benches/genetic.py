"""The genetic pipeline beside saealib, on saealib's example: a 5-parameter sphere, 200 evaluations.

Runs go one at a time because they are timed. The server pays for gRPC and durable commits.
"""

from dataclasses import dataclass

import numpy as np

from harness import saealib_peer
from harness.accuracy import Unseen
from harness.options import Options
from harness.plot import plot
from harness.problem import Array, box
from harness.report import conclude, table
from harness.runs import best_so_far
from harness.server import Server
from harness.study import Study, in_batches
from harness.timing import timed

RULES = {"MaxUnc": "max_unc", "EI": "ei", "LCB": "lcb"}
BOUNDS = [(-5, 5)] * 5
BUDGET = 200


def sphere(x: Array) -> float:
    return float(x @ x)


SPHERE = box("sphere", BOUNDS, sphere, 0.0, BUDGET)
UNSEEN = Unseen(SPHERE)


@dataclass(frozen=True)
class Run:
    best_values: Array
    milliseconds: float
    error: float


def ours(server: Server, rule: str, seed: int) -> Run:
    study, creating = timed(Study, server, SPHERE, seed, genetic={}, acquisition={rule: {}})
    opening, starting = timed(in_batches, study, SPHERE, 5 * len(BOUNDS), size=5 * len(BOUNDS))
    offspring, evolving = timed(in_batches, study, SPHERE, BUDGET - len(opening), size=None)
    error = UNSEEN.error(study.estimates(UNSEEN.points))
    return Run(best_so_far(SPHERE, opening + offspring), creating + starting + evolving, error)


def theirs(rule: str, seed: int) -> Run:
    x, milliseconds = timed(saealib_peer.minimise, sphere, BOUNDS, BUDGET, rule, seed)
    values = np.array([sphere(row) for row in x])
    unseen = np.array([list(point.values()) for point in UNSEEN.points])
    error = UNSEEN.error(saealib_peer.estimates(x, values, unseen))
    return Run(np.minimum.accumulate(values), milliseconds, error)


def medians(runs: list[Run]) -> Array:
    rows = [[run.best_values[-1], run.milliseconds, run.error] for run in runs]
    return np.asarray(np.median(rows, axis=0))


def main() -> None:
    parser = Options(__doc__, seeds=15)
    parser.add_plot("genetic")
    options = parser.parse_args()

    seeds = range(options.seeds)
    with Server(options.binary, timed=True) as server:
        runs = {
            title: {"asktell": [ours(server, rule, seed) for seed in seeds]}
            for title, rule in RULES.items()
        }
    for title, rule in RULES.items():
        runs[title]["saealib"] = [theirs(rule, seed) for seed in seeds]

    table(
        f"Medians over {options.seeds} seeds. The error is that of each side's own final model: "
        "its RMSE over the whole box, as a share of the function's standard deviation.",
        ["rule", "best value", "time, ms", "error"],
        ([f"{title}, {side}", *medians(r)] for title in RULES for side, r in runs[title].items()),
    )
    x = np.arange(BUDGET) + 1
    panels = {
        title: {side: (x, [run.best_values for run in r]) for side, r in sides.items()}
        for title, sides in runs.items()
    }
    plot(options.plot, panels, "evaluations", "best value")

    targets = {}
    for title in ("EI", "LCB"):
        best, time, _ = medians(runs[title]["asktell"]) / medians(runs[title]["saealib"])
        targets[f"{title} reaches a fifth of saealib's best value"] = best <= 0.2
        targets[f"{title} takes no more time than saealib"] = time <= 1
    conclude(targets)


if __name__ == "__main__":
    main()
