"""Restarts, lost replies and overload."""

import pickle
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from grpc import StatusCode

import asktell


def test_a_script_rides_out_a_restart(create, own_server):
    study = create(client=asktell.connect(own_server.address))
    trial = study.ask()
    own_server.kill()
    with ThreadPoolExecutor() as threads:
        telling = threads.submit(study.tell, trial, 5)
        own_server.start()
        assert telling.result().metrics == {"y": 5}


@pytest.mark.parametrize("status", [StatusCode.UNAVAILABLE, StatusCode.RESOURCE_EXHAUSTED])
def test_a_call_whose_reply_is_lost_takes_effect_once(create, relay, status):
    client = asktell.connect(relay.address)
    relay.faults = {m: [status] * 2 for m in ("CreateStudy", "Ask", "Tell", "TellBatch")}
    study = create(client=client)
    assert study.ask().id == 1
    assert study.tell({"x": 0.5}, 1).id == 2
    assert study.tell_batch([({"x": 0.6}, 1)]) == [3]
    assert len(study.trials()) == 3
    assert not any(relay.faults.values())

    relay.faults = {"DeleteStudy": [status]}
    client.delete_study(study.name)
    with pytest.raises(asktell.NotFound):
        client.delete_study(study.name)


def test_other_failures_are_not_retried(create, relay):
    study = create(client=asktell.connect(relay.address))
    relay.faults = {"Ask": [StatusCode.INTERNAL]}
    with pytest.raises(asktell.Error, match="INTERNAL: on cue"):
        study.ask()
    assert relay.calls.count("Ask") == 1


def test_a_result_that_could_not_be_sent_can_be_sent_later(create, own_server):
    study = create(client=asktell.connect(own_server.address, retry_for=0.2))
    own_server.kill()
    with pytest.raises(asktell.Unavailable, match=own_server.address) as caught:
        study.tell({"x": 0.5}, 7)
    error = pickle.loads(pickle.dumps(caught.value))
    own_server.start()
    client = asktell.connect(own_server.address)
    client.call(error.request)
    client.call(error.request)
    assert [trial.metrics for trial in client.study(study.name).trials()] == [{"y": 7}]


def test_a_timeout_is_typed():
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(asktell.DeadlineExceeded):
        asktell.connect(f"127.0.0.1:{silent.getsockname()[1]}", timeout=0.1).studies()


@pytest.mark.parametrize("stop", ["kill", "terminate"])
def test_a_watch_misses_and_repeats_nothing_across_a_restart(create, own_server, stop):
    study = create(client=asktell.connect(own_server.address))
    changes = study.watch()
    trial = study.ask()
    first = next(changes)
    assert first.trial.state == "pending"
    getattr(own_server.process, stop)()
    own_server.process.wait()
    own_server.start()
    study.tell(trial, 1)
    assert next(changes).trial.metrics == {"y": 1}
    assert next(study.watch(first.cursor)).trial.metrics == {"y": 1}
