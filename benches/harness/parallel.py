"""Spreads seeded runs over worker processes."""

import multiprocessing
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any, TypeVar

PROCESSES = 2

Case = TypeVar("Case")
Outcome = TypeVar("Outcome")

# Problems hold closures, which cannot be pickled, so the workers inherit the jobs by forking.
_jobs: list[Callable[[], Any]] = []


def _run(index: int) -> Any:
    try:
        return _jobs[index]()
    except Exception as error:
        # Nor can a gRPC error be pickled, and its message would be lost.
        raise RuntimeError(str(error)) from error


def over_seeds(
    run: Callable[[Case, int], Outcome], cases: Sequence[Case], seeds: int, first: int = 0
) -> list[list[Outcome]]:
    """`run(case, seed)`, by case and then by seed. The caller must not have used gRPC yet."""
    _jobs[:] = [partial(run, case, first + seed) for case in cases for seed in range(seeds)]
    with ProcessPoolExecutor(PROCESSES, multiprocessing.get_context("fork")) as pool:
        outcomes = list(pool.map(_run, range(len(_jobs))))
    return [outcomes[start : start + seeds] for start in range(0, len(outcomes), seeds)]
