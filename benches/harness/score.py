"""Turns runs into a regret curve, and two curves into a speed-up."""

import numpy as np
from numpy.typing import ArrayLike

from harness.problem import Array, Problem
from harness.tradeoff import Tradeoff


def geometric_mean(values: ArrayLike) -> Array:
    """Over the first axis."""
    return np.asarray(np.exp(np.log(values).mean(axis=0)))


def curve(runs: ArrayLike, problem: Problem | Tradeoff) -> Array:
    """A geometric mean over seeds, so that one lucky or stuck run does not decide."""
    return geometric_mean(np.asarray(runs) + problem.tolerance)


def speedup(ours: Array, theirs: Array) -> float:
    """Their evaluations over ours, to reach the best regret that both reach.

    The side that ends clearly behind is charged its whole budget, so stalling early earns nothing.
    """
    target = max(ours[-1], theirs[-1]) * 1.02

    def evaluations(own: Array, other: Array) -> int:
        return len(own) if own[-1] > other[-1] * 1.1 else int(np.argmax(own <= target)) + 1

    return evaluations(theirs, ours) / evaluations(ours, theirs)
