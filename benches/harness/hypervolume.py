"""The volume that points dominate below a reference. Every column is minimised."""

import numpy as np

from harness.problem import Array


def front(points: Array) -> Array:
    """The distinct points that no other dominates."""
    distinct = np.unique(points, axis=0)
    no_worse = (distinct[:, None] <= distinct[None]).all(axis=2)
    return np.asarray(distinct[no_worse.sum(axis=0) == 1])


def additions(points: Array, reference: Array) -> Array:
    """What each point adds to those before it: its own box, less what they cover of that box."""
    points = np.minimum(points, reference)
    added = np.prod(reference - points, axis=1)
    for i in np.flatnonzero(added[1:]) + 1:
        added[i] -= hypervolume(np.maximum(points[:i], points[i]), reference)
    return np.asarray(added)


def hypervolume(points: Array, reference: Array) -> float:
    best = front(np.minimum(points, reference))
    if len(reference) == 2:
        return float(np.diff(best[:, 0], append=reference[0]) @ (reference[1] - best[:, 1]))
    return float(additions(best, reference).sum())
