"""Errors are typed, and warnings are Python's."""

import pytest

import asktell
from asktell import Categorical, InvalidArgument, Real

X = {"x": Real(0, 1)}


def test_the_servers_refusals_are_typed(client, study):
    trial = study.tell(study.ask(), 1)
    with pytest.raises(asktell.FailedPrecondition):
        study.tell(trial, 2)
    with pytest.raises(asktell.NotFound):
        study.tell(99, 2)
    with pytest.raises(asktell.AlreadyExists):
        client.create_study(study.name, X, maximize="y")
    with pytest.raises(InvalidArgument, match="objective"):
        client.create_study("aimless", X)


@pytest.mark.parametrize(
    ("parameters", "settings", "message"),
    [
        ({"x": (0, 1)}, {}, "use Real, Integer"),
        ({"x": Categorical([True, False])}, {}, "list of strings"),
        ({"x": Categorical("ab")}, {}, "list of strings"),
        (X, {"objectives": {"y": "max"}}, "use Minimize"),
        (X, {"acquisition": "ie"}, 'acquisition: .*"ie"'),
        (X, {"genetic": {"populace": 3}}, "populace"),
    ],
)
def test_a_bad_spec_names_its_cause(create, parameters, settings, message):
    with pytest.raises(InvalidArgument, match=message):
        create(parameters, **settings)


def test_a_misspelt_keyword_is_not_ignored(create, study):
    with pytest.raises(TypeError, match=r"maximise.*maximize"):
        create(maximise="y")
    with pytest.raises(TypeError, match="fixd"):
        study.ask(fixd={"x": 1})
    assert study.trials() == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"metrics": {"y": [1, 2]}}, r"metrics.y: \[1, 2\] is not a number"),
        ({"metrics": {1: 2}}, "not a string"),
        ({"metrics": 1, "parameters": [0.5]}, "give a dict"),
        ({"state": "done"}, "pending, completed"),
    ],
)
def test_a_bad_result_leaves_its_trial_open(study, arguments, message):
    trial = study.ask()
    with pytest.raises(InvalidArgument, match=message):
        study.tell(trial, **arguments)
    assert study.trial(trial).state == "pending"


def test_a_bare_number_needs_a_single_objective(create):
    study = create(objectives={"a": asktell.Minimize(), "b": asktell.Learn()})
    with pytest.raises(InvalidArgument, match="give a dict"):
        study.tell(study.ask(), 1)


def test_a_result_cannot_go_to_the_wrong_study(create):
    one, other = create(), create()
    other.ask()
    with pytest.raises(InvalidArgument, match="belongs to study"):
        other.tell(one.ask(), 1)


def test_a_warning_points_at_the_callers_line(study):
    with pytest.warns(asktell.StudyWarning) as caught:
        study.tell({"x": 1.5}, 1)
    (warning,) = caught
    assert (warning.message.code, warning.message.trial) == ("outside_bounds", 1)
    assert warning.filename == __file__


@pytest.mark.parametrize("address", ["ftp://localhost:1", "localhost:1/path", ":1"])
def test_a_bad_address_is_refused_at_once(address):
    with pytest.raises(ValueError, match="HOST:PORT"):
        asktell.connect(address)
