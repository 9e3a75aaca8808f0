"""A landscape of separate wells, where it is plain which of them a search has been down."""

import numpy as np

from harness.problem import Array, Problem, box

WIDTH = 0.09
SPACING = 3 * WIDTH  # far enough apart that each well has a floor of its own


class Wells:
    def __init__(self, dimensions: int, count: int, seed: int) -> None:
        rng = np.random.default_rng(seed)
        centres: list[Array] = []
        while len(centres) < count:
            centre = rng.uniform(0.1, 0.9, dimensions)
            if all(np.linalg.norm(centre - other) > SPACING for other in centres):
                centres.append(centre)
        self.centres, self.depths = np.array(centres), np.linspace(0.5, 1, count)

    def descent(self, x: Array) -> Array:
        """How far down each well the point is, from 0 to 1."""
        return np.asarray(np.exp(-np.sum((x - self.centres) ** 2, axis=1) / (2 * WIDTH**2)))

    def problem(self, budget: int) -> Problem:
        bounds = [(0, 1)] * self.centres.shape[1]
        return box("wells", bounds, lambda x: -np.max(self.depths * self.descent(x)), -1.0, budget)
