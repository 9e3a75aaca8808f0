"""One study on one connection, and the translations that depend on its spec."""

from __future__ import annotations

import math
import operator
from collections.abc import Mapping, Sequence
from typing import Any

from google.protobuf.struct_pb2 import Struct

from asktell._connection import Connection
from asktell._values import Metrics, moment, number, optional, to_json, to_struct
from asktell.errors import InvalidArgument
from asktell.reports import Counts, StudyInfo
from asktell.trial import Outcome, Prediction, State, StateName, Trial, TrialRef
from asktell.v1 import optimizer_pb2, study_pb2, trial_pb2

STATES = {trial_pb2.Trial.State.Value(state.name): state for state in State}


class Handle:
    def __init__(self, connection: Connection, study: study_pb2.Study) -> None:
        self.connection = connection
        self.name = study.spec.name
        self.adopt(study)

    def adopt(self, study: study_pb2.Study) -> None:
        self.spec = study.spec
        self.is_whole = {p.name: _is_whole(p) for p in study.spec.parameters}

    async def refresh(self) -> study_pb2.Study:
        request = optimizer_pb2.GetStudyRequest(study=self.name)
        study: study_pb2.Study = (await self.connection.call(request)).study
        self.adopt(study)
        return study

    @property
    def declared_metrics(self) -> list[str]:
        names = [o.name for o in self.spec.objectives] + [m.metric for m in self.spec.limits]
        return list(dict.fromkeys(names))

    def trial_id(self, trial: TrialRef) -> int:
        if not isinstance(trial, Trial):
            return operator.index(trial)
        if trial.study != self.name:
            raise InvalidArgument(f"trial: belongs to study {trial.study!r}, not {self.name!r}")
        if not trial.id:
            raise InvalidArgument("trial: is only a preview; ask for it, or tell its parameters")
        return trial.id

    def metrics(self, field: str, outcome: Outcome) -> Struct | None:
        if outcome is None or hasattr(outcome, "items"):
            return to_struct(field, outcome)  # type: ignore[arg-type]
        names = [objective.name for objective in self.spec.objectives]
        # NaN says that the point cannot work, whichever objective it is meant for.
        if len(names) != 1 and math.isfinite(number(field, outcome)):
            raise InvalidArgument(f"{field}: {outcome!r} could be any of {names}; give a dict")
        named: Metrics = dict.fromkeys(names, outcome)
        return to_struct(field, named)

    async def trials(self, messages: Sequence[trial_pb2.Trial]) -> list[Trial]:
        if messages and len(messages[-1].parameters.fields) > len(self.is_whole):
            await self.refresh()  # Someone has added a parameter.
        return [self._trial(message) for message in messages]

    async def trial(self, message: trial_pb2.Trial) -> Trial:
        return (await self.trials([message]))[0]

    def point(self, struct: Struct) -> dict[str, Any]:
        """In the spec's order, and with whole numbers as `int`."""
        fields = struct.fields
        point: dict[str, Any] = dict.fromkeys(name for name in self.is_whole if name in fields)
        for name, value in fields.items():
            if value.HasField("string_value"):
                point[name] = value.string_value
            else:
                real = value.number_value
                point[name] = int(real) if self.is_whole.get(name) and real % 1 == 0 else real
        return point

    def _trial(self, trial: trial_pb2.Trial) -> Trial:
        return Trial(
            study=self.name,
            id=trial.id,
            state=STATES.get(trial.state, State.PENDING),
            parameters=self.point(trial.parameters),
            suggested=self.point(trial.suggested) if trial.HasField("suggested") else {},
            metrics=dict(sorted(trial.metrics.items())),
            errors=dict(trial.errors),
            missing_metrics=list(trial.missing_metrics),
            amended=trial.amended,
            predicted=predictions(trial.predicted),
            chosen_by=trial.chosen_by,
            acquisition=to_json(trial.acquisition) if trial.HasField("acquisition") else {},
            worker=trial.worker,
            note=trial.note,
            labels=dict(trial.labels),
            asked_at=moment(trial, "asked_at"),
            told_at=moment(trial, "told_at"),
            expires_at=moment(trial, "expires_at"),
            handle=self,
        )


def encode_state(state: StateName | None) -> str | None:
    if state is None:
        return None
    if (name := str(state).upper()) not in State.__members__:
        raise InvalidArgument(f"state: {state!r} is not one of {', '.join(State)}")
    return name


def predictions(messages: Mapping[str, trial_pb2.Prediction]) -> dict[str, Prediction]:
    return {name: Prediction(p.estimate, p.sd, p.low, p.high) for name, p in messages.items()}


def study_info(study: study_pb2.Study) -> StudyInfo:
    return StudyInfo(
        name=study.spec.name,
        spec=to_json(study.spec),
        revision=study.revision,
        seed=study.seed,
        counts=Counts(**{name: getattr(study.counts, name) for name in Counts.__annotations__}),
        created_at=moment(study, "created_at"),
    )


def _is_whole(parameter: study_pb2.Parameter) -> bool:
    if levels := optional(parameter, "discrete"):
        return all(value % 1 == 0 for value in levels.values)
    return parameter.HasField("integer")
