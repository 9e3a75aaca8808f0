"""The sampler, under Optuna's own tests and ours."""

import math
import pickle

import optuna
import pytest
from optuna.testing import pytest_samplers

import asktell


@pytest.fixture
def new_sampler(server):
    return lambda **options: asktell.optuna.Sampler(server.address, seed=1, **options)


class TestOptunasOwn(
    pytest_samplers.BasicSamplerTestCase,
    pytest_samplers.RelativeSamplerTestCase,
    pytest_samplers.MultiObjectiveSamplerTestCase,
):
    @pytest.fixture
    def sampler(self, new_sampler):
        return new_sampler


def mirrors(client, study):
    names = [info.name for info in client.studies() if study.study_name in info.name]
    return [client.study(name) for name in names]


def bowl(trial):
    return (trial.suggest_float("x", -5, 5) - 1) ** 2 + (trial.suggest_float("y", -5, 5) + 2) ** 2


def test_it_finds_what_random_search_would_not(new_sampler, client):
    def objective(trial):
        return -bowl(trial) - (trial.suggest_categorical("c", [None, 1, "1"]) != "1")

    study = optuna.create_study(sampler=new_sampler(), direction="maximize")
    study.optimize(objective, n_trials=35)
    assert study.best_value > -0.05
    (mirror,) = mirrors(client, study)
    assert [t.metrics["value[0]"] for t in mirror.trials()] == [t.value for t in study.trials]


def test_samplers_that_share_a_storage_tell_each_result_once(new_sampler, client, name):
    shared = {"study_name": name, "storage": optuna.storages.InMemoryStorage()}
    one = optuna.create_study(sampler=new_sampler(), **shared)
    one.optimize(bowl, n_trials=3)
    for sampler in (new_sampler(), pickle.loads(pickle.dumps(one.sampler)), one.sampler):
        optuna.load_study(sampler=sampler, **shared).optimize(bowl, n_trials=2, n_jobs=2)
    (mirror,) = mirrors(client, one)
    assert [trial.state for trial in mirror.trials()] == ["completed"] * 9


def test_a_rerun_under_the_same_name_starts_afresh(new_sampler, client, name):
    sampler = new_sampler()
    for _ in range(2):
        study = optuna.create_study(study_name=name, sampler=sampler)
        study.optimize(bowl, n_trials=3)
    assert [len(mirror.trials()) for mirror in mirrors(client, study)] == [3, 3]


@pytest.mark.parametrize("failed", ["infeasible", "abandoned"])
def test_trials_with_no_value(new_sampler, client, failed):
    study = optuna.create_study(sampler=new_sampler(failed=failed))
    study.optimize(bowl, n_trials=1)
    for outcome in ({"state": "PRUNED"}, {"state": "FAIL"}, {"values": math.inf}):
        trial = study.ask()
        trial.suggest_float("x", -5, 5)
        if "values" in outcome:
            bowl(trial)
            study.tell(trial, **outcome)
        else:
            study.tell(trial, state=optuna.trial.TrialState[outcome["state"]])
    (mirror,) = mirrors(client, study)
    assert [t.state for t in mirror.trials()] == ["completed", "infeasible", failed, "infeasible"]


def test_enqueued_values_are_what_the_server_learns(new_sampler, client):
    study = optuna.create_study(sampler=new_sampler())
    for params in ({"x": 1, "y": 1}, {"x": 2}, {"x": 3, "y": 3}, {}):
        study.enqueue_trial(params)
    study.optimize(bowl, n_trials=4)
    (mirror,) = mirrors(client, study)
    assert [t.parameters for t in mirror.trials()] == [t.params for t in study.trials]


def test_constraints_and_several_objectives_reach_the_server(new_sampler, client):
    def objective(trial):
        x = trial.suggest_float("x", 0, 1)
        trial.set_constraint("small", x - 0.5)
        return x, x**2

    study = optuna.create_study(sampler=new_sampler(), directions=["maximize", "minimize"])
    study.optimize(objective, n_trials=10)
    (mirror,) = mirrors(client, study)
    front = sorted(trial.parameters["x"] for trial in mirror.best().observed)
    assert front == sorted(trial.params["x"] for trial in study.best_trials)
    assert 0 < len(front) < 10


def test_a_conditional_parameter_is_reported_once(new_sampler, caplog):
    def objective(trial):
        return bowl(trial) + (trial.suggest_int("odd", 0, 9) if trial.number % 2 else 0)

    optuna.create_study(sampler=new_sampler()).optimize(objective, n_trials=5)
    (message,) = (record.message for record in caplog.records if record.name == "asktell")
    assert "'odd'" in message


def test_a_constraint_counts_once_any_trial_sets_it(new_sampler, client):
    def objective(trial):
        x = trial.suggest_float("x", 0, 1)
        if trial.number > 0:
            trial.set_constraint("small", x - 0.5 if x > 0.2 else -math.inf)
        return -x

    study = optuna.create_study(sampler=new_sampler())
    study.optimize(objective, n_trials=12)
    (mirror,) = (each for each in mirrors(client, study) if each.info().spec.get("limits"))
    assert mirror.info().counts.completed == 12
    assert mirror.best().trial.parameters == study.best_params


def test_it_resumes_where_its_study_is_gone_from_the_server(new_sampler, client):
    study = optuna.create_study(sampler=new_sampler())
    study.optimize(bowl, n_trials=4)
    client.delete_study(mirrors(client, study)[0].name)
    study.sampler = new_sampler()
    study.optimize(bowl, n_trials=2)
    (mirror,) = mirrors(client, study)
    assert [t.parameters for t in mirror.trials()] == [t.params for t in study.trials]


def test_it_resumes_from_an_older_checkpoint(new_sampler, client):
    study = optuna.create_study(sampler=new_sampler())
    study.optimize(bowl, n_trials=3)
    checkpoint = pickle.dumps(study)
    study.optimize(bowl, n_trials=2)
    pickle.loads(checkpoint).optimize(bowl, n_trials=2)
    assert mirrors(client, study)[0].info().counts.completed == 7


def test_a_seed_is_drawn_at_random_and_nan_is_a_choice(new_sampler, client, tmp_path):
    def objective(trial):
        trial.suggest_int("seed", 0, 2**63 - 1)
        return bowl(trial) + math.isnan(trial.suggest_categorical("fill", [math.nan, 0.5]))

    study = optuna.create_study(sampler=new_sampler(), storage=f"sqlite:///{tmp_path}/optuna.db")
    study.optimize(objective, n_trials=6)
    (mirror,) = mirrors(client, study)
    assert {trial.parameters["fill"] for trial in mirror.trials()} == {"nan", "0.5"}
    assert mirror.trial(6).parameters.keys() == {"x", "y", "fill"}
