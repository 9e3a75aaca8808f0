"""One study on a running server, with the same face as the peers."""

import uuid
from collections.abc import Sequence
from typing import Any

import numpy as np

from harness.problem import Array, Integer, Parameter, Point, Problem, Real, Result
from harness.server import Server
from harness.tradeoff import Metrics, Tradeoff

METRIC = "y"
ROWS_PER_CALL = 2000  # keeps a request well under gRPC's 4 MiB


def parameter_spec(p: Parameter) -> dict[str, Any]:
    if isinstance(p, Real | Integer):
        kind = "real" if isinstance(p, Real) else "integer"
        return {"name": p.name, kind: {"min": p.low, "max": p.high}}
    if p.ordered:
        return {"name": p.name, "discrete": {"values": p.options}}
    return {"name": p.name, "categorical": {"options": p.options}}


def new_trials(results: Sequence[Result]) -> list[dict[str, Any]]:
    return [{"parameters": point, "metrics": {METRIC: value}} for point, value in results]


def point_of(message: Any) -> Point:
    return dict(message.parameters.items())


class Study:
    """It is told nothing of noise or budget, unless `spec` adds or replaces StudySpec fields."""

    def __init__(self, server: Server, problem: Problem | Tradeoff, seed: int, **spec: Any) -> None:
        self.server, self.name = server, uuid.uuid4().hex
        self.pending: dict[int, int] = {}
        basics = {
            "name": self.name,
            "seed": seed,
            "parameters": [parameter_spec(p) for p in problem.space],
            "objectives": [{"name": METRIC, "goal": "MINIMIZE"}],
        }
        server.api["CreateStudy"](spec=basics | spec)

    def call(self, method: str, **fields: Any) -> Any:
        return self.server.api[method](study=self.name, **fields)

    def load(self, results: Sequence[Result]) -> None:
        for start in range(0, len(results), ROWS_PER_CALL):
            self.call("TellBatch", results=new_trials(results[start : start + ROWS_PER_CALL]))

    def add_candidates(self, points: Sequence[Point]) -> None:
        for start in range(0, len(points), ROWS_PER_CALL):
            self.call("AddCandidates", points=points[start : start + ROWS_PER_CALL])

    def ask(self) -> Point:
        return self.ask_batch(1)[0]

    def ask_batch(self, count: int | None) -> list[Point]:
        trials = self.call("Ask", count=count).trials
        if not trials or count not in (None, len(trials)):
            raise RuntimeError(f"an Ask for {count} returned {len(trials)} trials")
        points = [point_of(trial) for trial in trials]
        self.pending |= {id(point): trial.id for point, trial in zip(points, trials, strict=True)}
        return points

    def outcome(self, point: Point, value: float) -> dict[str, Any]:
        return {"trial": self.pending.pop(id(point)), "metrics": {METRIC: value}}

    def tell(self, point: Point, value: float) -> None:
        self.call("Tell", **self.outcome(point, value))

    def fail(self, point: Point) -> None:
        self.call("Tell", trial=self.pending.pop(id(point)), state="INFEASIBLE")

    def tell_batch(self, results: Sequence[Result]) -> None:
        self.call("TellBatch", results=[self.outcome(*result) for result in results])

    def best(self) -> dict[str, Point]:
        """Best's three answers: observed, recommended and predicted."""
        best = self.call("Best")
        return {
            "observed": point_of(best.observed[0]),
            "recommended": point_of(best.recommended[0]),
            "predicted": point_of(best.predicted),
        }

    def predict(self, points: Sequence[Point]) -> list[Any]:
        return [p.metrics[METRIC] for p in self.call("Predict", points=points).points]

    def estimates(self, points: Sequence[Point]) -> Array:
        return np.array([prediction.estimate for prediction in self.predict(points)])

    def scores(self, points: Sequence[Point], acquisition: dict[str, Any]) -> Array:
        reply = self.call("Predict", points=points, acquisition=acquisition)
        return np.array([p.score for p in reply.points])


class ServerTrader:
    """Like the peer, it is given no reference point, unless it is `informed`."""

    def __init__(
        self, server: Server, problem: Tradeoff, seed: int, *, informed: bool = False, **spec: Any
    ) -> None:
        objectives: list[dict[str, Any]] = [
            {"name": name, "goal": "MATCH", "target": problem.targets[name]}
            if name in problem.targets
            else {"name": name, "goal": "MINIMIZE"}
            for name in problem.objectives
        ]
        for objective, worst in zip(objectives, problem.reference, strict=True):
            if informed and objective["goal"] == "MINIMIZE":
                objective["reference"] = worst
        limits = [{"metric": name, "max": 0} for name in problem.limits]
        self.problem = problem
        self.study = Study(server, problem, seed, objectives=objectives, limits=limits, **spec)

    def load(self, points: Sequence[Point]) -> None:
        results = [{"parameters": p, "metrics": self.problem.measure(p)} for p in points]
        self.study.call("TellBatch", results=results)

    def round(self) -> Metrics:
        (trial,) = self.study.call("Ask").trials
        metrics = self.problem.measure(point_of(trial))
        self.study.call("Tell", trial=trial.id, metrics=metrics)
        return metrics


def in_batches(study: Study, problem: Problem, count: int, size: int | None) -> list[Point]:
    """Runs `count` noiseless experiments. With no `size`, the server chooses each batch's."""
    points: list[Point] = []
    while len(points) < count:
        batch = study.ask_batch(size)[: count - len(points)]
        study.tell_batch([(point, problem.function(point)) for point in batch])
        points += batch
    return points
