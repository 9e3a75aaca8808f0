"""`optimize`, on each kind of executor and when things go wrong."""

import math
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import distributed
import pytest
from servers import eventually

import asktell
from asktell import Categorical, Integer, Real


def bowl(x):
    return {"y": (x - 0.3) ** 2, "process": os.getpid()}


def states(study):
    return sorted(trial.state for trial in study.trials())


def test_it_finds_the_optimum_on_the_callers_thread(study, capsys):
    threads = set()

    def function(x):
        threads.add(threading.current_thread())
        return (x - 0.3) ** 2

    best = study.optimize(function, trials=15)
    assert best.trial.parameters["x"] == pytest.approx(0.3, abs=0.02)
    assert threads == {threading.current_thread()}
    assert "15/15" in capsys.readouterr().err


def test_a_slow_trial_does_not_hold_up_the_other_workers(study):
    slow, crowd = threading.Lock(), threading.Semaphore(2)

    def function(x):
        assert crowd.acquire(blocking=False)
        if slow.acquire(blocking=False):
            eventually(lambda: study.info().counts.completed == 7)
        crowd.release()
        return x

    study.optimize(function, trials=8, parallel=2)
    assert states(study) == ["completed"] * 8


def test_on_processes(study):
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as processes:
        study.optimize(bowl, trials=6, parallel=2, executor=processes)
    assert states(study) == ["completed"] * 6
    assert os.getpid() not in {trial.metrics["process"] for trial in study.trials()}


def test_on_a_dask_cluster(create):
    study = create({"key": Real(0, 1), "workers": Integer(1, 9)})
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 2}
    with distributed.Client(n_workers=2, **local) as cluster:
        processes = set(cluster.run(os.getpid).values())
        study.optimize(lambda key, workers: {"y": key, "process": os.getpid()}, 12, 4, cluster)
    assert states(study) == ["completed"] * 12
    assert {trial.metrics["process"] for trial in study.trials()} <= processes


def test_it_stops_when_the_budget_or_the_space_is_spent(create):
    study = create(budget=5)
    study.optimize(bowl, trials=None, parallel=3)
    assert states(study) == ["completed"] * 5
    study = create({"x": Categorical(["a", "bb", "ccc"])})
    study.optimize(lambda x: len(x), parallel=2)
    assert states(study) == ["completed"] * 3


def test_it_waits_for_anothers_trial_only_if_that_can_expire(create):
    for lease, completed in ((None, 1), (1, 2)):
        study = create(budget=2, lease=lease)
        study.ask()
        study.optimize(bowl)
        assert study.info().counts.completed == completed


def test_leases_are_renewed_while_it_runs(create):
    study = create(lease=1)

    def function(x):
        first = study.trial(1).expires_at
        eventually(lambda: (study.trial(1).expires_at - first).total_seconds() > 0.5)
        return x

    assert study.optimize(function, trials=1).trial.id == 1


@pytest.mark.filterwarnings("ignore::asktell.StudyWarning")
def test_points_that_cannot_work(study):
    def refuse(x):
        raise asktell.Infeasible

    study.optimize(refuse, trials=1)
    study.optimize(lambda x: math.nan, trials=1)
    assert states(study) == ["infeasible"] * 2


@pytest.mark.filterwarnings("ignore::asktell.StudyWarning")
@pytest.mark.parametrize("failure", [math.nan, -math.inf])
def test_a_bare_nan_is_infeasible_with_several_objectives(create, failure):
    study = create(maximize="yield", minimize="cost")
    results = iter([failure, {"yield": 1, "cost": 2}])
    study.optimize(lambda x: next(results), trials=2)
    assert [trial.state for trial in study.trials()] == ["infeasible", "completed"]


def test_extras_that_are_not_numbers_become_the_note(study):
    extras = {"file": "a.txt", "batch": "007", "curve": [1, 2]}
    told = study.optimize(lambda x: {"y": 1, "mass": 2, "pH": None, **extras}, trials=1).trial
    assert (told.metrics, told.note) == ({"y": 1, "mass": 2}, repr(extras))


def test_a_long_extra_does_not_cost_the_result(study):
    told = study.optimize(lambda x: {"y": 1, "log": "🧪" * 100_000}, trials=1).trial
    assert told.note.startswith("{'log': '🧪")


def test_an_interrupt_stops_a_call_on_the_callers_thread(study):
    def function(x):
        signal.raise_signal(signal.SIGINT)
        return x

    with pytest.raises(KeyboardInterrupt):
        study.optimize(function)
    assert states(study) == ["abandoned"]


@pytest.mark.parametrize("stop", [ZeroDivisionError, KeyboardInterrupt])
def test_running_trials_are_told_before_it_stops(study, stop, caplog):
    first, all_running = threading.Lock(), threading.Barrier(3)

    def function(x):
        all_running.wait(30)
        if first.acquire(blocking=False):
            if stop is KeyboardInterrupt:
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            raise ZeroDivisionError
        eventually(lambda: "waiting for" in caplog.text)
        return x

    with pytest.raises(stop):
        study.optimize(function, parallel=3)
    assert states(study) == ["abandoned", "completed", "completed"]


def test_a_second_interrupt_hands_the_trials_back(study, caplog):
    stopped = threading.Event()

    def function(x):
        eventually(lambda: study.info().counts.pending == 2)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        eventually(lambda: "waiting for" in caplog.text)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        stopped.wait(30)

    with ThreadPoolExecutor(1) as thread:
        with pytest.raises(KeyboardInterrupt):
            study.optimize(function, parallel=2, executor=thread)
        stopped.set()
    assert states(study) == ["abandoned"] * 2


def test_caught_failures_warn_until_every_run_fails(study):
    with pytest.warns(asktell.StudyWarning, match="ZeroDivision"), pytest.raises(ZeroDivisionError):
        study.optimize(lambda x: x / 0, trials=None, catch=ArithmeticError)
    assert states(study) == ["abandoned"] * 20


@pytest.mark.parametrize("result", [63.2, {"Yield": 63.2}, {"yield": "high", "cost": 63.2}])
def test_a_refused_result_is_in_the_error_and_in_its_trials_note(create, result):
    study = create(maximize="yield", minimize="cost")
    with pytest.raises(asktell.InvalidArgument) as refusal:
        study.optimize(lambda x: result)
    assert f"trial 1 returned {result!r}, which was refused: metrics" in str(refusal.value)
    assert states(study) == ["abandoned"]
    assert "63.2" in study.trial(1).note
    assert study.amend(1, {"yield": 63.2, "cost": 2}, state="completed").state == "completed"


def test_a_result_that_contradicts_anothers_is_in_the_error(study):
    def function(x):
        study.tell(1, 5)
        return 63.2

    with pytest.raises(asktell.FailedPrecondition, match=r"trial 1 returned 63\.2"):
        study.optimize(function)
    assert (study.trial(1).state, study.trial(1).metrics) == ("completed", {"y": 5})


def test_a_function_that_forgets_to_return(study):
    with pytest.raises(TypeError, match="returned None"):
        study.optimize(lambda x: None)


def test_a_shut_executor_leaves_nothing_pending(study):
    with ThreadPoolExecutor() as threads:
        pass
    with pytest.raises(RuntimeError, match="shutdown"):
        study.optimize(bowl, parallel=3, executor=threads)
    assert states(study) == ["abandoned"] * 3


def test_results_that_an_outage_strands_are_logged(create, own_server, caplog):
    study = create(client=asktell.connect(own_server.address, retry_for=0))
    both_running = threading.Barrier(2, action=own_server.kill)

    def function(x):
        both_running.wait(30)
        return 63.2

    with pytest.raises(asktell.Unavailable):
        study.optimize(function, parallel=2)
    assert caplog.text.count("may not be stored: 63.2") == 2
