"""Scores an acquisition rule by the true regret of the point that the server would recommend."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.parallel import over_seeds
from harness.problem import Array, Problem
from harness.runs import noise_source, sequential
from harness.server import Server
from harness.study import Study
from problems.prior_draws import prior_draw, true_model

STEP = 10  # evaluations between two calls of Best
ANSWERS = ("predicted", "recommended")


@dataclass(frozen=True)
class Setting:
    title: str
    problem: Callable[[int], Problem]  # by seed
    model: Callable[[Problem], dict[str, Any]] = lambda _: {}


def drawn_from_prior(noise_variance: float, budget: int) -> Setting:
    return Setting(
        f"GP prior, noise variance {noise_variance:g}",
        lambda seed: prior_draw(3, seed, noise_variance, budget),
        true_model,
    )


def checkpoints(budget: int) -> list[int]:
    return [*range(STEP, budget, STEP), budget]


def recommended_regrets(
    server: Server, setting: Setting, rules: Sequence[dict[str, Any]], seeds: int
) -> dict[str, Array]:
    """For each of Best's ANSWERS, its regret by rule, seed and checkpoint."""
    problems = [setting.problem(seed) for seed in range(seeds)]

    def run(rule: dict[str, Any], seed: int) -> list[list[float]]:
        problem, noise = problems[seed], noise_source(seed)
        study = Study(server, problem, seed, acquisition=rule, **setting.model(problem))
        regrets = []
        for count in np.diff([0, *checkpoints(problem.budget)]):
            sequential(study, problem, noise, count)
            best = study.best()
            regrets.append([problem.regret(best[answer]) for answer in ANSWERS])
        return regrets

    runs = np.array(over_seeds(run, rules, seeds))
    return {answer: runs[..., i] for i, answer in enumerate(ANSWERS)}
