"""A sampler for Optuna: `optuna.create_study(sampler=asktell.optuna.Sampler(address))`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import optuna
from optuna.distributions import BaseDistribution
from optuna.samplers import BaseSampler, RandomSampler
from optuna.search_space import intersection_search_space
from optuna.trial import FrozenTrial, TrialState
from typing_extensions import Unpack

from asktell._connection import log
from asktell._mirror import Mirror, Space, can_model, constraints_of, mirror_name
from asktell._spec import Settings, spec_fields
from asktell.client import Client, connect
from asktell.trial import State


class Sampler(BaseSampler):
    """Lets the server choose the parameters that every completed trial has shared.

    `independent_sampler` draws the rest: the first trial, which reveals the space, and conditional
    parameters. Suggestions steer away from pruned trials, and from failed ones unless
    `failed="abandoned"`. `settings` are those of `create_study`, such as `seed` or `acquisition`.
    """

    def __init__(
        self,
        address: str | Client | None = None,
        *,
        independent_sampler: BaseSampler | None = None,
        failed: Literal["infeasible", "abandoned"] = "infeasible",
        **settings: Unpack[Settings],
    ) -> None:
        if spec_fields(settings).keys() & {"objectives", "limits"}:
            raise TypeError("objectives and limits come from the Optuna study")
        self._client = address if isinstance(address, Client) else connect(address)
        self._independent = independent_sampler or RandomSampler(settings.get("seed"))
        self._failed = State(failed)
        self._settings = settings
        self._mirrors: dict[str, Mirror] = {}
        self._reported: set[str] = set()

    def infer_relative_search_space(
        self, study: optuna.Study, trial: FrozenTrial
    ) -> dict[str, BaseDistribution]:
        space = intersection_search_space(study.get_trials(deepcopy=False))
        return {name: kind for name, kind in space.items() if can_model(kind)}

    def sample_relative(
        self, study: optuna.Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]
    ) -> dict[str, Any]:
        if not search_space:
            return {}
        trials = [t for t in study.get_trials(deepcopy=False) if t.datetime_start] or [trial]
        mirror = self._mirror(study, trials, search_space)
        for past in trials:
            if past.state.is_finished():
                mirror.tell(past, past.state, past.values, self._failed)
        # Optuna has no way to say that every point has been tried, so some are repeated.
        return mirror.ask(study, trial) or {
            name: self._independent.sample_independent(study, trial, name, kind)
            for name, kind in search_space.items()
        }

    def sample_independent(
        self,
        study: optuna.Study,
        trial: FrozenTrial,
        param_name: str,
        param_distribution: BaseDistribution,
    ) -> Any:
        if param_name not in self._reported and _has_results_from_before(study, trial):
            self._reported.add(param_name)
            log.warning(
                "asktell: %r is not modelled: it is conditional, too wide, or its range varies",
                param_name,
            )
        return self._independent.sample_independent(study, trial, param_name, param_distribution)

    def before_trial(self, study: optuna.Study, trial: FrozenTrial) -> None:
        self._independent.before_trial(study, trial)

    def after_trial(
        self,
        study: optuna.Study,
        trial: FrozenTrial,
        state: TrialState,
        values: Sequence[float] | None,
    ) -> None:
        self._independent.after_trial(study, trial, state, values)
        for mirror in list(self._mirrors.values()):
            if mirror.id_of(trial):
                mirror.tell(trial, state, values, self._failed)

    def reseed_rng(self) -> None:
        self._independent.reseed_rng()

    def _mirror(self, study: optuna.Study, trials: list[FrozenTrial], space: Space) -> Mirror:
        completed = (t for t in trials if t.state is TrialState.COMPLETE)
        constraints = sorted({key for t in completed for key in constraints_of(t)})
        settings = sorted(self._settings.items())
        name = mirror_name(study, trials[0], space, constraints, settings, self._failed)
        if name not in self._mirrors:
            mirror = Mirror(self._client, name, study, space, constraints, self._settings)
            self._mirrors.setdefault(name, mirror)
        return self._mirrors[name]


def _has_results_from_before(study: optuna.Study, trial: FrozenTrial) -> bool:
    completed = study.get_trials(deepcopy=False, states=[TrialState.COMPLETE])
    start = trial.datetime_start
    return any(start and t.datetime_complete and t.datetime_complete < start for t in completed)
