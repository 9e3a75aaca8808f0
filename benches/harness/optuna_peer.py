"""Optuna's samplers with their defaults, on in-memory storage."""

import warnings
from collections.abc import Sequence
from typing import Any

import optuna
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution

from harness.problem import Choice, Integer, Parameter, Point, Problem, Real, Result
from harness.tradeoff import Metrics, Tradeoff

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


class OptunaTrader:
    """GPSampler, which infers its own reference point."""

    def __init__(self, problem: Tradeoff, seed: int) -> None:
        self.problem = problem
        self.space = {p.name: distribution(p) for p in problem.space}
        self.study = optuna.create_study(
            sampler=optuna.samplers.GPSampler(seed=seed),
            directions=["minimize"] * len(problem.objectives),
        )

    def load(self, points: Sequence[Point]) -> None:
        for point in points:
            metrics = self.problem.measure(point)
            trial = optuna.create_trial(
                params=point, distributions=self.space, values=self.problem.losses(metrics)
            )
            for name in self.problem.limits:
                trial.set_constraint(name, metrics[name])
            self.study.add_trial(trial)

    def round(self) -> Metrics:
        trial = self.study.ask(self.space)
        metrics = self.problem.measure(trial.params)
        for name in self.problem.limits:
            trial.set_constraint(name, metrics[name])
        self.study.tell(trial, self.problem.losses(metrics))
        return metrics
