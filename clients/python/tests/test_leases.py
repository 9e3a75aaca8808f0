"""The `with` block around a trial."""

from datetime import timedelta

import pytest
from servers import eventually

import asktell


@pytest.mark.parametrize("where", ["study", "ask"])
def test_the_lease_is_renewed_inside_the_block_only(create, where):
    lease = {"lease": timedelta(seconds=1)}
    study = create(**lease) if where == "study" else create()
    with study.ask(**lease if where == "ask" else {}) as trial:
        eventually(lambda: (study.trial(trial).expires_at - trial.expires_at).total_seconds() > 0.5)
    eventually(lambda: study.trial(trial).state == "expired")
    assert study.renew([trial]) == []
    assert study.trial(trial).expires_at > trial.expires_at


def test_a_runner_learns_that_its_trial_was_closed(create):
    study = create(lease=1)
    with study.ask() as trial:
        assert not trial.should_stop
        study.abandon(trial.id)
        eventually(lambda: trial.should_stop)
    assert study.renew([trial]) == [trial.id]


@pytest.mark.parametrize("error", [OSError("x" * 100_000), KeyboardInterrupt("\ud800")])
def test_an_exception_abandons_the_trial(study, error):
    with pytest.raises(type(error)), study.ask() as trial:
        raise error
    assert study.trial(trial).state == "abandoned"
    assert study.trial(trial).note.startswith(type(error).__name__)


def test_infeasible_marks_the_point_and_goes_no_further(study):
    with study.ask() as trial:
        raise asktell.Infeasible("it gelled")
    assert study.trial(trial).state == "infeasible"
    assert "it gelled" in study.trial(trial).note


def test_an_exception_after_the_tell_keeps_the_result(study):
    def work():
        with study.ask() as trial:
            study.tell(trial, 3)
            raise KeyError

    with pytest.raises(KeyError):
        work()
    assert (study.trial(1).state, study.trial(1).note) == ("completed", "")


@pytest.mark.parametrize("metrics", [{"Y": 3}, {"y": [3]}])
def test_a_refused_result_can_still_be_told(study, metrics):
    with pytest.raises(asktell.InvalidArgument), study.ask() as trial:
        study.tell(trial, metrics)
    assert study.tell(trial, {"y": 3}).state == "completed"


def test_an_outage_does_not_hide_the_exception(create, own_server, caplog):
    def work():
        with create(client=asktell.connect(own_server.address, retry_for=0)).ask():
            own_server.kill()
            raise KeyError

    with pytest.raises(KeyError):
        work()
    assert "trial 1 stays pending" in caplog.text
