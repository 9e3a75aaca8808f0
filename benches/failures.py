"""Where a quarter of experiments fail: how many are wasted, and whether the optimum is found."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.options import Options, selected
from harness.parallel import over_seeds
from harness.problem import box
from harness.report import conclude, figure, table
from harness.runs import noise_source
from harness.server import Server
from harness.study import Study
from problems.hazards import HAZARDS, Hazard

# Where the bowl's bottom lies, as the share of the cube that is safer. Failures start at 0.75.
BESIDE, BEYOND = 0.72, 0.82
NEAR = 0.05
MAX_UNC: dict[str, Any] = {"max_unc": {}}


@dataclass(frozen=True)
class Case:
    hazard: Hazard
    bottom: float
    acquisition: dict[str, Any] | None


def run(server: Server, case: Case, seed: int) -> tuple[float, float]:
    """The share of the second half that failed, and by how far the optimum was missed."""
    hazard, rng = case.hazard, noise_source(seed)
    bottom = hazard.point_at(case.bottom, rng)
    bounds = [(0, 1)] * hazard.dimensions
    problem = box(hazard.name, bounds, lambda x: np.sum((x - bottom) ** 2), 0.0, hazard.budget)
    study = Study(server, problem, seed, acquisition=case.acquisition)
    failed, best = [], np.inf
    for _ in range(problem.budget):
        point = study.ask()
        failed.append(hazard.fails(problem.to_unit([point])[0], rng))
        if failed[-1]:
            study.fail(point)
        else:
            study.tell(point, problem.function(point))
            best = min(best, problem.function(point))
    miss = np.sqrt(best) - hazard.distance_to_safety(bottom)
    return float(np.mean(failed[len(failed) // 2 :])), float(miss)


def main() -> None:
    parser = Options(__doc__, seeds=8)
    parser.add_first_seed()
    parser.add_acquisition()
    parser.add_only()
    options = parser.parse_args()

    hazards = selected(HAZARDS, options.only)
    plans = (BESIDE, MAX_UNC), (BESIDE, options.acquisition), (BEYOND, options.acquisition)
    cases = [Case(hazard, *plan) for hazard in hazards for plan in plans]
    with Server(options.binary, timed=False) as server:
        runs = over_seeds(lambda *job: run(server, *job), cases, options.seeds, options.first_seed)

    rows, targets = [], {}
    by_hazard = np.reshape(runs, (len(hazards), len(plans), options.seeds, 2))
    for hazard, (exploring, beside, beyond) in zip(hazards, by_hazard, strict=True):
        wasted = exploring[:, 0].mean()
        rows.append([hazard.name, str(hazard.budget), f"{wasted:.1%}"])
        for failed, misses in (beside.T, beyond.T):
            rows[-1] += [
                f"{failed.mean():.1%}",
                f"{figure(np.median(misses))} ({figure(misses.max())})",
            ]
        if not hazard.at_random:
            targets[f"under 10% of MaxUnc's later trials fail on {hazard.name}"] = wasted < 0.1
        targets[f"every run ends within {NEAR} on {hazard.name}"] = beside[:, 1].max() < NEAR
    table(
        f"Over {options.seeds} seeds: the share of the second half that fails, and the median "
        "(worst) miss of the optimum. The bowl's bottom is beside the failing edge, or beyond it.",
        ["region", "trials", "MaxUnc fails", "beside: fails", "miss", "beyond: fails", "miss"],
        rows,
    )
    conclude(targets)


if __name__ == "__main__":
    main()
