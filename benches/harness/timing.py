"""Wall-clock timing of calls and of ask-and-tell rounds."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from harness.problem import Problem
from harness.runs import Optimiser
from harness.server import Server
from harness.study import Study

T = TypeVar("T")


def timed(call: Callable[..., T], *arguments: Any, **fields: Any) -> tuple[T, float]:
    """What the call returned, and the milliseconds that it took."""
    start = time.perf_counter()
    return call(*arguments, **fields), 1e3 * (time.perf_counter() - start)


def timed_round(optimiser: Optimiser, problem: Problem) -> tuple[float, float]:
    """The milliseconds of an Ask and of its Tell. The experiment between them is not counted."""
    point, asking = timed(optimiser.ask)
    _, telling = timed(optimiser.tell, point, problem.function(point))
    return asking, telling


def filled_study(server: Server, problem: Problem, results: int, seed: int, **spec: Any) -> Study:
    """A study of random results that is past its first fit, which is not a typical round."""
    study = Study(server, problem, seed, **spec)
    study.load(problem.random_results(results, np.random.default_rng(seed)))
    timed_round(study, problem)
    return study
