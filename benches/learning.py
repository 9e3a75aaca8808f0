"""The evaluations needed to learn a surface as well as 100 Sobol points teach the same model."""

from typing import Any

import numpy as np
from scipy.stats import qmc

from harness.accuracy import Unseen
from harness.options import Options
from harness.parallel import over_seeds
from harness.plot import Line, plot
from harness.problem import Array, Problem
from harness.report import conclude, figure, table
from harness.runs import noise_source, sequential
from harness.score import geometric_mean
from harness.server import Server
from harness.study import METRIC, Study
from problems.surfaces import BUDGET, SURFACES

STEP = 5
CHECKPOINTS = np.arange(STEP, BUDGET + 1, STEP)
RULES: dict[str, dict[str, Any] | None] = {
    "default": None,
    "MaxUnc": {"max_unc": {}},
    "IVR": {"ivr": {}},
}
DESIGNS = ["Sobol", *RULES]


def errors(server: Server, problem: Problem, design: str, seed: int) -> list[float]:
    """The test error at each checkpoint."""
    objectives = [{"name": METRIC, "goal": "LEARN"}]
    study = Study(server, problem, seed, objectives=objectives, acquisition=RULES.get(design))
    sobol = problem.from_unit(qmc.Sobol(len(problem.space), seed=seed).random_base2(7))
    unseen, noise, found = Unseen(problem), noise_source(seed), []
    for told in CHECKPOINTS:
        if design in RULES:
            sequential(study, problem, noise, STEP)
        else:
            study.load([(point, problem.function(point)) for point in sobol[told - STEP : told]])
        found.append(unseen.error(study.estimates(unseen.points)))
    return found


def evaluations_to(target: float, curve: Array) -> float:
    """Interpolated between checkpoints; infinite if the curve never gets there."""
    if curve.min() > target:
        return np.inf
    first = int(np.argmax(curve <= target))
    around = [first, max(first - 1, 0)]
    return float(np.interp(np.log(target), np.log(curve[around]), CHECKPOINTS[around]))


def main() -> None:
    parser = Options(__doc__, seeds=12)
    parser.add_plot("learning")
    options = parser.parse_args()

    cases = [(problem, design) for problem in SURFACES for design in DESIGNS]
    with Server(options.binary, timed=False) as server:
        outcomes = over_seeds(lambda case, seed: errors(server, *case, seed), cases, options.seeds)
    runs = np.reshape(outcomes, (len(SURFACES), len(DESIGNS), options.seeds, -1))

    rows, targets = [], {}
    panels: dict[str, dict[str, Line]] = {}
    for problem, by_design in zip(SURFACES, runs, strict=True):
        sobol, *curves = (geometric_mean(by_seed) for by_seed in by_design)
        row = [problem.name, figure(sobol[-1])]
        for curve in curves:
            needed = evaluations_to(sobol[-1], curve)
            row += [figure(curve[-1]), f"{needed:.0f}" if needed <= BUDGET else f"over {BUDGET}"]
        rows.append(row)
        matched = evaluations_to(sobol[-1], curves[0]) < BUDGET
        targets[f"the default needs fewer evaluations than Sobol on {problem.name}"] = matched
        panels[problem.name] = {
            d: (CHECKPOINTS, r) for d, r in zip(DESIGNS, by_design, strict=True)
        }
    table(
        f"Test RMSE after {BUDGET} evaluations as a share of the function's standard deviation "
        f"(geometric mean of {options.seeds} seeds), and the evaluations needed to match Sobol's.",
        ["function", "Sobol", *(column for rule in RULES for column in (rule, "needs"))],
        rows,
    )
    plot(options.plot, panels, "evaluations", "relative test error")
    conclude(targets)


if __name__ == "__main__":
    main()
