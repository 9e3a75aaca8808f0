"""The other optimisers by name. Each is imported on first use, so only those in use are needed."""

from functools import partial

from harness.problem import Problem
from harness.runs import Make, Optimiser


def optuna(sampler: str, problem: Problem, seed: int) -> Optimiser:
    from harness.optuna_peer import Optuna

    return Optuna(sampler, problem, seed)


def botorch(problem: Problem, seed: int) -> Optimiser:
    from harness.botorch_peer import Botorch

    return Botorch(problem, seed)


PEERS: dict[str, Make] = {
    "optuna": partial(optuna, "GPSampler"),
    "tpe": partial(optuna, "TPESampler"),
    "cma-es": partial(optuna, "CmaEsSampler"),
    "botorch": botorch,
}
TITLES = {
    "optuna": "Optuna GPSampler",
    "tpe": "Optuna TPE",
    "cma-es": "CMA-ES",
    "botorch": "BoTorch",
}


def can_run(peer: str, problem: Problem) -> bool:
    return problem.continuous or peer != "botorch"
