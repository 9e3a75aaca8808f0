"""Functions drawn from a Gaussian-process prior with an RBF kernel and unit variance."""

from typing import Any

import numpy as np

from harness.problem import Array, Problem, box
from harness.study import METRIC
from problems.search import minimum

LENGTHSCALE = 0.2
FEATURES = 1024


def prior_draw(dimensions: int, seed: int, noise_variance: float, budget: int) -> Problem:
    """Built from random Fourier features. The function does not depend on the noise."""
    rng = np.random.default_rng([seed, dimensions])
    frequencies = rng.normal(size=(dimensions, FEATURES)) / LENGTHSCALE
    phases = rng.uniform(0, 2 * np.pi, FEATURES)
    weights = rng.normal(size=FEATURES) * np.sqrt(2 / FEATURES)

    def function(rows: Array) -> Array:
        return np.asarray(np.cos(rows @ frequencies + phases) @ weights)

    return box(
        f"prior_{dimensions}d",
        [(0, 1)] * dimensions,
        lambda x: float(function(x)),
        minimum(function, dimensions),
        budget,
        noise=noise_variance**0.5,
    )


def true_model(problem: Problem) -> dict[str, Any]:
    """The StudySpec fields that make the server's model the prior that `problem` came from."""
    prior = {"lengthscales": {p.name: LENGTHSCALE for p in problem.space}, "signal_sd": 1.0}
    return {
        "objectives": [{"name": METRIC, "goal": "MINIMIZE", "noise_sd": problem.noise}],
        "model": {"kernel": "RBF", "fixed": {METRIC: prior}},
    }
