"""Optuna's samplers with their defaults, on in-memory storage."""

import warnings
from collections.abc import Sequence
from typing import Any

import optuna
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution

from harness.problem import Choice, Integer, Parameter, Point, Problem, Real, Result

optuna.logging.set_verbosity(optuna.logging.ERROR)
warnings.filterwarnings("ignore", category=optuna.exceptions.ExperimentalWarning)


def distribution(p: Parameter) -> Any:
    if isinstance(p, Real):
        return FloatDistribution(p.low, p.high)
    if isinstance(p, Integer):
        return IntDistribution(p.low, p.high)
    # Ordered levels go by their index, so that the sampler sees their order.
    return (
        IntDistribution(0, len(p.options) - 1) if p.ordered else CategoricalDistribution(p.options)
    )


class Optuna:
    def __init__(self, sampler: str, problem: Problem, seed: int) -> None:
        self.space = {p.name: distribution(p) for p in problem.space}
        self.levels = {
            p.name: p.options for p in problem.space if isinstance(p, Choice) and p.ordered
        }
        self.study = optuna.create_study(sampler=getattr(optuna.samplers, sampler)(seed=seed))
        self.pending: dict[int, Any] = {}

    def load(self, results: Sequence[Result]) -> None:
        self.study.add_trials(
            optuna.create_trial(params=point, distributions=self.space, value=value)
            for point, value in results
        )

    def ask(self) -> Point:
        trial = self.study.ask(self.space)
        point = {n: self.levels[n][v] if n in self.levels else v for n, v in trial.params.items()}
        self.pending[id(point)] = trial
        return point

    def tell(self, point: Point, value: float) -> None:
        self.study.tell(self.pending.pop(id(point)), value)
