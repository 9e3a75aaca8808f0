"""A study's settings as keywords, which `create_study` and `update` share."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias, TypedDict

from asktell._values import Point, Seconds, from_json, to_duration, to_struct
from asktell.errors import InvalidArgument
from asktell.goals import Limit, Maximize, Minimize, Objective
from asktell.space import Linear, Mixture
from asktell.v1 import acquisition_pb2
from asktell.v1 import study_pb2 as api

Acquisition: TypeAlias = str | Mapping[str, Any]
"""A rule's name, as in "rovr", or the rule with its settings, as in {"lcb": {"kappa": 3}}."""


class Settings(TypedDict, total=False):
    """`StudySpec` in the API says what each means."""

    minimize: str | Sequence[str]
    maximize: str | Sequence[str]
    objectives: Mapping[str, Objective]
    limits: Mapping[str, Limit]
    constraints: Sequence[Linear | Mixture]
    forbidden: Sequence[Point]
    pool: bool
    acquisition: Acquisition | None
    genetic: Mapping[str, Any] | None
    model: Mapping[str, Any] | None
    initial_trials: int | None
    budget: int | None
    seed: int | None
    lease: Seconds | None
    replicates: bool
    labels: Mapping[str, str]


def encode_acquisition(rule: Acquisition | None) -> acquisition_pb2.Acquisition | None:
    if rule is None:
        return None
    named = {rule: {}} if isinstance(rule, str) else rule
    return from_json("acquisition", named, acquisition_pb2.Acquisition)


ENCODERS: dict[str, Callable[[Any], Any]] = {
    "limits": lambda limits: [limit._encode(name) for name, limit in limits.items()],
    "constraints": lambda constraints: [constraint._encode() for constraint in constraints],
    "forbidden": lambda points: [to_struct("forbidden", point) for point in points],
    "acquisition": encode_acquisition,
    "genetic": lambda genetic: from_json("genetic", genetic, acquisition_pb2.Genetic),
    "model": lambda model: from_json("model", model, api.Model),
    "lease": to_duration,
}
SHORTHANDS = {"maximize": Maximize(), "minimize": Minimize()}


def spec_fields(settings: Settings) -> dict[str, Any]:
    """The fields of `StudySpec` that the settings give. None stands for the default."""
    check_keywords(settings, Settings)
    given: dict[str, Any] = dict(settings)
    objectives = list((given.pop("objectives", None) or {}).items())
    for keyword, goal in SHORTHANDS.items():
        names = given.pop(keyword, None) or []
        objectives += [(name, goal) for name in ([names] if isinstance(names, str) else names)]
    fields = {
        name: ENCODERS[name](value) if name in ENCODERS and value is not None else value
        for name, value in given.items()
    }
    if objectives:
        fields["objectives"] = [_encode_objective(name, goal) for name, goal in objectives]
    return fields


def check_keywords(given: Mapping[str, object], known: type) -> None:
    if unknown := given.keys() - known.__annotations__.keys():
        choices = ", ".join(known.__annotations__)
        raise TypeError(f"unexpected keyword {min(unknown)!r}; choose from {choices}")


def _encode_objective(name: str, goal: Objective) -> api.Objective:
    if not isinstance(goal, Objective):
        kinds = "Minimize(), Maximize(), Match(target) or Learn()"
        raise InvalidArgument(f"objectives.{name}: {goal!r} is not a goal; use {kinds}")
    return goal._encode(name)
