"""Drives an optimiser through a problem: one at a time, in batches or with asynchronous workers."""

import heapq
from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from harness.problem import Array, Point, Problem


class Optimiser(Protocol):
    def ask(self) -> Point: ...

    def tell(self, point: Point, value: float) -> None:
        """`point` is the very object that `ask` returned, which tells pending trials apart."""


Make = Callable[[Problem, int], Optimiser]


def noise_source(seed: int) -> np.random.Generator:
    """Apart from the optimiser's own stream, and the same for every optimiser."""
    return np.random.default_rng([seed, 1])


def sequential(
    optimiser: Optimiser, problem: Problem, rng: np.random.Generator, count: int
) -> list[Point]:
    points = []
    for _ in range(count):
        points.append(optimiser.ask())
        optimiser.tell(points[-1], problem.measure(points[-1], rng))
    return points


def best_so_far(problem: Problem, points: Sequence[Point]) -> Array:
    """The true regret of the best point, after each evaluation."""
    return np.minimum.accumulate([problem.regret(point) for point in points])


def regrets(make: Make, problem: Problem, seed: int) -> Array:
    points = sequential(make(problem, seed), problem, noise_source(seed), problem.budget)
    return best_so_far(problem, points)


def asynchronous_regrets(make: Make, problem: Problem, seed: int, workers: int) -> Array:
    """On a simulated clock. Workers differ up to fourfold in speed, and each job varies too."""
    optimiser, noise, clock = (
        make(problem, seed),
        noise_source(seed),
        np.random.default_rng([seed, 2]),
    )
    paces = np.geomspace(1, 4, workers)
    running: list[tuple[float, int, Point]] = []
    finished: list[Point] = []

    def start(worker: int, now: float) -> None:
        if len(finished) + len(running) < problem.budget:
            end = now + paces[worker] * clock.lognormal(sigma=0.3)
            heapq.heappush(running, (end, worker, optimiser.ask()))

    for worker in range(workers):
        start(worker, 0.0)
    while running:
        now, worker, point = heapq.heappop(running)
        optimiser.tell(point, problem.measure(point, noise))
        finished.append(point)
        start(worker, now)
    return best_so_far(problem, finished)
