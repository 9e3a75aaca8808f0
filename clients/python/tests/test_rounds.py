"""Asking, telling and reading back."""

import dataclasses
import math
import multiprocessing
import pickle
from datetime import datetime, timedelta, timezone
from decimal import Decimal

import numpy as np
import pytest

import asktell
from asktell import Categorical, Discrete, Integer, Real, Result
from asktell.v1 import optimizer_pb2


def test_values_come_back_in_order_and_in_their_own_types(create):
    kinds = {
        "whole_real": Real(1, 5, step=1),
        "count": Integer(1, 2**53),
        "vial": Discrete([2, 5, 10]),
        "dose": Discrete([0.5, 1]),
        "grade": Categorical(["1", "2"]),
    }
    for trial in create(kinds).ask_batch(4):
        assert list(trial.parameters) == list(kinds)
        assert [type(v) for v in trial.parameters.values()] == [float, int, int, float, str]


def test_numpy_is_accepted_everywhere(create):
    study = create(
        {
            "x": Real(np.float32(0), np.int64(1)),
            "n": Integer(np.int64(1), np.int8(9)),
            "d": Discrete(np.arange(3)),
            "c": Categorical(np.array(["a", "b"]), descriptors={"a": np.ones(1), "b": [2]}),
        },
        budget=np.int64(9),
    )
    asked, _ = study.ask_batch(np.int64(2))
    point = {"x": np.float32(0.5), "n": np.uint8(3), "d": np.array(2), "c": np.str_("b")}
    metrics = {"y": np.float16(2), "ok": np.True_, "cost": Decimal("1.5")}
    told = study.tell(np.int64(asked.id), metrics, parameters=point)
    assert told.parameters == {"x": 0.5, "n": 3, "d": 2, "c": "b"}
    assert told.metrics == {"y": 2, "ok": 1, "cost": 1.5}


def test_a_tell_records_all_that_it_is_given(study):
    asked = study.ask(worker="robot")
    told = study.tell(
        asked, 3, errors=0.1, parameters={"x": 0.25}, note="ok", labels={"well": "A1"}
    )
    assert told == study.trial(asked.id)
    assert (asked.state, told.state) == ("pending", asktell.State.COMPLETED)
    assert (told.metrics, told.errors) == ({"y": 3}, {"y": 0.1})
    assert (told.parameters, told.suggested) == ({"x": 0.25}, asked.parameters)
    assert (told.worker, told.note, told.labels) == ("robot", "ok", {"well": "A1"})
    assert asked.told_at is None
    assert abs(datetime.now(timezone.utc) - told.told_at) < timedelta(minutes=5)
    assert dataclasses.asdict(told)["chosen_by"] == "initial"


def test_outcomes_without_a_number(study):
    first, second, third = study.ask_batch(3)
    assert study.abandon(first, "pump failed").state == "abandoned"
    assert study.tell(second, state="infeasible").state == "infeasible"
    with pytest.warns(asktell.StudyWarning):
        assert study.tell(third, math.nan).state == "infeasible"
    assert [trial.id for trial in study.trials(state="infeasible")] == [second.id, third.id]


def test_a_batch_is_stored_whole_or_not_at_all(study):
    asked = study.ask()
    with pytest.raises(asktell.InvalidArgument, match="z"):
        study.tell_batch([(asked, 1), ({"z": 0.5}, 2)])
    assert study.info().counts.completed == 0
    assert study.tell_batch([(asked, 1), Result({"x": 0.5}, {"y": 2}, note="old")]) == [1, 2]
    assert study.trial(2).note == "old"


def test_a_long_list_is_read_across_pages(study):
    results = [({"x": i / 10_001}, i) for i in range(10_001)]
    assert study.tell_batch(results) == list(range(1, 10_002))
    assert [trial.metrics["y"] for trial in study.trials()] == list(range(10_001))


def test_the_model_is_read_back(study):
    assert study.best().trial is None
    study.tell_batch(({"x": x}, (x - 0.3) ** 2) for x in np.linspace(0, 1, 11))
    best = study.best()
    assert best.trial.id == best.recommended[0].trial == 4
    assert best.predicted.parameters["x"] == pytest.approx(0.3, abs=0.05)
    assert str(best).startswith("trial 4: y=")

    forecasts = study.predict(({"x": x} for x in np.linspace(0, 1, 10_001)), acquisition="mean")
    belief = forecasts[8_000].metrics["y"]
    assert len(forecasts) == 10_001
    assert belief.low < belief.estimate == pytest.approx(0.25, abs=0.02)
    assert forecasts[3_000].score > forecasts[8_000].score

    trial = study.ask(acquisition={"lcb": {"kappa": 3}})
    assert (trial.chosen_by, trial.acquisition) == ("lcb", {"lcb": {"kappa": 3}})
    assert trial.predicted["y"].sd >= 0


def test_a_shortfall_has_its_reason(create):
    study = create(budget=2)
    batch = study.ask_batch(3)
    assert (len(batch), batch.shortfall) == (2, "waiting_for_pending")
    study.tell_batch((trial, 1) for trial in batch)
    with pytest.raises(asktell.Exhausted, match="budget_reached") as caught:
        study.ask()
    assert pickle.loads(pickle.dumps(caught.value)).shortfall is asktell.Shortfall.BUDGET_REACHED


def test_studies_are_opened_listed_and_deleted(client, name):
    spec = {"parameters": {"c": Categorical({"b", "a"})}, "maximize": "y", "labels": {"lab": "7"}}
    client.create_study(name, **spec).ask(worker="w")
    assert client.create_study(name, **spec).info().counts.pending == 1
    assert len(client.study(name).trials(worker="w")) == 1
    assert client.study(name).trials(worker="other") == []
    (info,) = (info for info in client.studies() if info.name == name)
    assert info.spec["parameters"] == [{"name": "c", "categorical": {"options": ["a", "b"]}}]
    assert info.spec["labels"] == {"lab": "7"}
    client.delete_study(name)
    with pytest.raises(asktell.NotFound):
        client.study(name)


def test_any_request_can_be_sent_as_it_is(client, study):
    assert len(client.call(optimizer_pb2.AskRequest(study=study.name, count=2)).trials) == 2


def test_a_study_and_its_trials_can_be_pickled(study):
    copy, trial = pickle.loads(pickle.dumps((study, study.ask())))
    copy.tell(trial, 4)
    assert study.trial(trial).metrics == {"y": 4}


def test_forked_workers_can_use_the_parents_study(study):
    fork = multiprocessing.get_context("fork")
    workers = [fork.Process(target=lambda: study.tell(study.ask(), 1), daemon=True) for _ in "ab"]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join(30)
    assert study.info().counts.completed == 2
