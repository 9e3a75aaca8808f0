"""Finds the best value of a cheap function that has no known optimum."""

from collections.abc import Callable

import numpy as np

from harness.problem import Array


def minimum(function: Callable[[Array], Array], dimensions: int) -> float:
    """Over the unit cube. `function` takes one point a row."""
    from scipy.optimize import minimize

    candidates = np.random.default_rng(0).random((4096, dimensions))
    starts = candidates[np.argsort(function(candidates))[:16]]
    bounds = [(0, 1)] * dimensions
    return min(
        float(minimize(lambda x: function(x[None])[0], s, bounds=bounds).fun) for s in starts
    )
