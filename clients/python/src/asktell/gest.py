"""A generator of the `gest-api` standard, which libEnsemble, Xopt and Optimas can drive."""

from __future__ import annotations

import math
import uuid
from functools import cached_property
from numbers import Number
from typing import Any

import gest_api
import numpy as np
from gest_api import vocs as fields
from gest_api.vocs import VOCS
from typing_extensions import Unpack

from asktell._choices import Choices
from asktell._spec import Settings, spec_fields
from asktell._values import has_no_result, number
from asktell.client import Client, Study, connect
from asktell.errors import NotFound
from asktell.goals import Learn, Limit, Maximize, Minimize, Objective
from asktell.space import Discrete, Integer, Parameter, Real
from asktell.trial import Result, State

GOALS: dict[type, Objective] = {
    fields.MinimizeObjective: Minimize(),
    fields.MaximizeObjective: Maximize(),
    fields.ExploreObjective: Learn(),
}


class Generator(gest_api.Generator):
    """Suggests from the study `name`, which outlives the run. By default it is a new one.

    `settings` are those of `create_study`, such as `seed` or `acquisition`.
    """

    returns_id = True

    def __init__(
        self,
        vocs: VOCS,
        address: str | Client | None = None,
        *,
        name: str | None = None,
        **settings: Unpack[Settings],
    ) -> None:
        self._validate_vocs(vocs)
        if spec_fields(settings).keys() & {"objectives", "limits"}:
            raise TypeError("objectives and limits come from the VOCS")
        self.vocs = vocs
        self._client = address if isinstance(address, Client) else connect(address)
        self._name = name or f"gest-{uuid.uuid4().hex[:12]}"
        self._settings = settings
        self._outstanding: set[int] = set()
        self._choices = {
            key: Choices(sorted(variable.values, key=repr))
            for key, variable in vocs.variables.items()
            if isinstance(variable, fields.DiscreteVariable) and not _is_numeric(variable.values)
        }

    def _validate_vocs(self, vocs: VOCS) -> None:
        if not vocs.variables or not vocs.objectives:
            raise ValueError("the VOCS needs at least one variable and one objective")
        for key, variable in vocs.variables.items():
            if isinstance(variable, fields.ContextualVariable):
                raise ValueError(f"{key}: is contextual, but `suggest` cannot be told its value")
            if isinstance(variable.dtype, tuple):
                raise ValueError(f"{key}: is an array; give a variable for each element")

    @cached_property
    def study(self) -> Study:
        """Created on first use, since a driver may fork its workers after making the generator."""
        spec: Settings = {
            **self._settings,
            "objectives": {key: GOALS[type(goal)] for key, goal in self.vocs.objectives.items()},
            "limits": {key: _limit(bounds) for key, bounds in self.vocs.constraints.items()},
        }
        parameters = {key: self._parameter(key) for key in self.vocs.variables}
        return self._client.create_study(self._name, parameters, **spec)

    def suggest(self, num_points: int | None = None) -> list[dict[str, Any]]:
        batch = self.study.ask_batch(num_points)
        if num_points is not None and len(batch) < num_points:
            self.study.tell_batch(Result(trial, state=State.ABANDONED) for trial in batch)
            raise ValueError(f"only {len(batch)} of {num_points} points remain: {batch.shortfall}")
        self._outstanding.update(trial.id for trial in batch)
        constants = {key: constant.value for key, constant in self.vocs.constants.items()}
        return [{**self._decode(t.parameters), **constants, "_id": t.id} for t in batch]

    def ingest(self, results: list[dict[str, Any]]) -> None:
        try:
            told = self.study.tell_batch([self._result(result) for result in results])
        except NotFound as error:
            raise ValueError(f"_id: {error}") from error
        self._outstanding.difference_update(told)

    def finalize(self) -> None:
        """Abandons the suggestions that never came back."""
        if self._outstanding:
            pending = [t for t in self.study.trials(state="pending") if t.id in self._outstanding]
            self.study.tell_batch(Result(trial, state=State.ABANDONED) for trial in pending)
            self._outstanding.clear()

    def _parameter(self, key: str) -> Parameter:
        variable = self.vocs.variables[key]
        if key in self._choices:
            return self._choices[key].parameter()
        if isinstance(variable, fields.DiscreteVariable):
            return Discrete(variable.values)
        low, high = variable.domain
        if np.issubdtype(variable.dtype or float, np.integer):
            return Integer(math.ceil(low), math.floor(high))
        return Real(low, high)

    def _decode(self, point: dict[str, Any]) -> dict[str, Any]:
        return {k: self._choices[k].value(v) if k in self._choices else v for k, v in point.items()}

    def _result(self, result: dict[str, Any]) -> Result:
        point = {
            key: self._choices[key].option(value) if key in self._choices else value
            for key, value in result.items()
            if key in self.vocs.variables
        }
        declared = {*self.vocs.objectives, *self.vocs.constraints}
        metrics = {
            key: number(key, value)
            for key, value in result.items()
            # An observable may be text or an array, which the driver keeps.
            if (key in declared and value is not None)
            or (key in self.vocs.observables and _is_finite_number(value))
        }
        asked: Any = result.get("_id")
        subject, ran = (int(asked), point) if _is_finite_number(asked) else (point, None)
        # Xopt flags an evaluation that raised, and gives it NaN only if others in its batch worked.
        if result.get("xopt_error") is True or has_no_result(
            map(metrics.get, self.vocs.objectives)
        ):
            return Result(subject, parameters=ran, state=State.INFEASIBLE)
        return Result(subject, metrics, parameters=ran)


def _is_numeric(values: set[Any]) -> bool:
    return all(isinstance(value, Number) and not isinstance(value, bool) for value in values)


def _is_finite_number(value: Any) -> bool:
    try:
        return math.isfinite(value)
    except TypeError:
        return False


def _limit(constraint: Any) -> Limit:
    if isinstance(constraint, fields.LessThanConstraint):
        return Limit(max=constraint.value)
    if isinstance(constraint, fields.GreaterThanConstraint):
        return Limit(min=constraint.value)
    return Limit(min=constraint.range[0], max=constraint.range[1])
