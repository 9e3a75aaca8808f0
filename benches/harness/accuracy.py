"""How well a model predicts a whole surface."""

import numpy as np

from harness.problem import Array, Problem


class Unseen:
    """Uniform points that no optimiser is told of, and their true values."""

    def __init__(self, problem: Problem, count: int = 500) -> None:
        results = problem.random_results(count, np.random.default_rng([0, 3]))
        self.points = [point for point, _ in results]
        self.truth = np.array([value for _, value in results])

    def error(self, estimates: Array) -> float:
        """The root-mean-square error, as a share of the function's standard deviation."""
        return float(np.sqrt(np.mean((estimates - self.truth) ** 2) / self.truth.var()))
