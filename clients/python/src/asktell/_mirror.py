"""The study on the server that stands for one search space of an Optuna study."""

from __future__ import annotations

import hashlib
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.trial import FrozenTrial, TrialState

from asktell._choices import Choices
from asktell._spec import Settings
from asktell._values import has_no_result
from asktell.client import Client
from asktell.goals import Limit, Maximize, Minimize
from asktell.space import Integer, Parameter, Real
from asktell.trial import State

Space = Mapping[str, BaseDistribution]
LARGEST_INTEGER = 2**53


def can_model(kind: BaseDistribution) -> bool:
    """A wider integer, as for a seed, is not exact in the API."""
    is_wide = isinstance(kind, IntDistribution) and max(-kind.low, kind.high) > LARGEST_INTEGER
    return not is_wide and not kind.single()


def mirror_name(study: optuna.Study, first: FrozenTrial, *spec: object) -> str:
    """The same in every process. The first trial's start tells a rerun under an old name apart."""
    identity = repr((study.study_name, first.datetime_start, study.directions, spec))
    title = re.sub(r"[^A-Za-z0-9._-]", "_", study.study_name)[:100]
    return f"optuna-{title}-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"


def constraints_of(trial: FrozenTrial) -> dict[str, float]:
    """Optuna 4 has none."""
    return {f"constraint[{key}]": v for key, v in getattr(trial, "constraints", {}).items()}


class Mirror:
    """Optuna's storage stays the record. Every call here is safe to repeat, from any process."""

    def __init__(
        self,
        client: Client,
        name: str,
        study: optuna.Study,
        space: Space,
        constraints: Sequence[str],
        settings: Settings,
    ) -> None:
        self._space = space
        self._choices = {
            key: Choices(kind.choices)
            for key, kind in space.items()
            if isinstance(kind, CategoricalDistribution)
        }
        self._objectives = {
            f"value[{index}]": Maximize() if direction.name == "MAXIMIZE" else Minimize()
            for index, direction in enumerate(study.directions)
        }
        spec: Settings = {
            **settings,
            "objectives": self._objectives,
            "limits": dict.fromkeys(constraints, Limit(max=0)),
        }
        self._study = client.create_study(name, {k: self._parameter(k) for k in space}, **spec)
        self._constraints = constraints
        # A study of the same name on another server, or made again, has other trials.
        self._attribute = f"{name} {self._study.info().created_at}"
        self._told: set[int] = set()

    def id_of(self, trial: FrozenTrial) -> int | None:
        """None unless this study suggested it."""
        return trial.system_attrs.get(self._attribute)

    def ask(self, study: optuna.Study, trial: FrozenTrial) -> dict[str, Any] | None:
        """None once every point has been tried."""
        enqueued = trial.system_attrs.get("fixed_params", {})
        fixed = {k: v for k, v in enqueued.items() if k in self._space and self._holds(k, v)}
        for asked in self._study.ask_batch(1, fixed=self._encode(fixed)):
            study._storage.set_trial_system_attr(trial._trial_id, self._attribute, asked.id)
            return {key: self._decode(key, value) for key, value in asked.parameters.items()}
        return None

    def tell(
        self, trial: FrozenTrial, state: TrialState, values: Sequence[float] | None, failed: State
    ) -> None:
        if trial.number in self._told:
            return
        asked = self.id_of(trial)
        used = {k: v for k, v in trial.params.items() if k in self._space and self._holds(k, v)}
        is_whole = len(used) == len(self._space)
        # To Optuna, a constraint that is not set, or is minus infinity, is met.
        constraints = dict.fromkeys(self._constraints, 0.0)
        constraints |= {k: v for k, v in constraints_of(trial).items() if v != -math.inf}
        metrics = None
        if state is not TrialState.COMPLETE:
            outcome = failed if state is TrialState.FAIL else State.INFEASIBLE
        elif not is_whole:
            outcome = State.ABANDONED
        elif values is None or has_no_result([*values, *constraints.values()]):
            outcome = State.INFEASIBLE
        else:
            outcome = State.COMPLETED
            metrics = dict(zip(self._objectives, values, strict=True)) | constraints
        if asked or is_whole:
            self._study.tell(
                asked or self._encode(used),
                metrics,
                parameters=self._encode(used) if asked else None,
                state=outcome,
                labels={"optuna_trial": str(trial.number)},
                # A study that resumes from an older checkpoint uses its numbers again.
                request_id=f"optuna-{trial.number}-{trial.datetime_start}",
            )
        self._told.add(trial.number)

    def _parameter(self, key: str) -> Parameter:
        kind = self._space[key]
        if isinstance(kind, FloatDistribution):
            return Real(kind.low, kind.high, log=kind.log, step=kind.step)
        if isinstance(kind, IntDistribution):
            return Integer(kind.low, kind.high, log=kind.log, step=None if kind.log else kind.step)
        return self._choices[key].parameter()

    def _holds(self, key: str, value: Any) -> bool:
        try:
            return self._space[key]._contains(self._space[key].to_internal_repr(value))
        except ValueError:
            return False

    def _encode(self, params: Mapping[str, Any]) -> dict[str, Any]:
        choices = self._choices
        return {k: choices[k].option(v) if k in choices else v for k, v in params.items()}

    def _decode(self, key: str, value: Any) -> Any:
        return self._choices[key].value(value) if key in self._choices else value
