"""Each lab feature reaches the server, and has its effect there."""

import pandas as pd
import pytest

import asktell
from asktell import Categorical, Integer, Limit, Linear, Match, Maximize, Minimize, Mixture, Real

GRID = [i / 10 for i in range(11)]


def test_suggestions_obey_constraints_and_forbidden_pairs(create):
    study = create(
        {name: Real(0, 100) for name in "abc"} | {name: Categorical(["1", "2"]) for name in "st"},
        constraints=[Mixture(["a", "b", "c"], total=100), Linear({"a": 2, "b": -1}, max=0)],
        forbidden=[{"s": "1", "t": "2"}],
    )
    points = [trial.parameters for trial in study.ask_batch(12)]
    assert len(points) == 12
    for p in points:
        assert p["a"] + p["b"] + p["c"] == pytest.approx(100)
        assert 2 * p["a"] <= p["b"] + 1e-6
        assert (p["s"], p["t"]) != ("1", "2")


def test_a_limit_decides_what_is_best(create):
    study = create(limits={"purity": Limit(min=0.45)})
    study.tell_batch(({"x": x}, {"y": x, "purity": x}) for x in GRID)
    assert study.best().trial.parameters == {"x": 0.5}
    poor, fine = study.predict([{"x": 0.1}, {"x": 0.9}])
    assert poor.feasibility < 0.5 < fine.feasibility
    with pytest.warns(asktell.StudyWarning):
        assert study.tell({"x": 0.55}, 1).missing_metrics == ["purity"]


def test_match_aims_at_its_target(create):
    study = create(objectives={"ph": Match(7.4, noise_sd=0)})
    study.tell_batch(({"x": x}, 4 + 5 * x) for x in GRID)
    assert study.best().trial.parameters == {"x": 0.7}


def test_several_objectives_give_a_front(create):
    study = create(objectives={"gain": Maximize(reference=-1), "cost": Minimize()})
    study.tell_batch(({"x": x}, {"gain": min(x, 0.2), "cost": x}) for x in GRID)
    assert sorted(trial.parameters["x"] for trial in study.best().observed) == [0, 0.1, 0.2]


def test_a_pool_is_loaded_from_points_or_a_frame(create):
    ligands = Categorical(["a", "b"], descriptors={"a": [1, 2], "b": [3, 4]})
    study = create({"n": Integer(0, 9_999), "ligand": ligands}, pool=True)
    library = pd.DataFrame({"n": range(0, 9_000, 3), "ligand": "a", "price": 1.0})
    assert study.add_candidates(library).counts.candidates == 3_000
    info = study.add_candidates([{"n": 0, "ligand": "a"}, {"n": 3, "ligand": "b"}])
    assert info.counts.candidates == 3_001
    assert info.spec["parameters"][1]["categorical"]["descriptors"] == {"a": [1, 2], "b": [3, 4]}
    assert all(trial.parameters["n"] % 3 == 0 for trial in study.ask_batch(5))


def test_an_ask_can_be_pinned_narrowed_shared_and_previewed(create):
    study = create({name: Real(0, 1) for name in ("humidity", "temp", "dose")})
    options = {"fixed": {"humidity": 0.4}, "narrow": {"dose": Real(0.8, 0.9)}, "shared": "temp"}
    preview = study.preview(4, **options)
    assert study.trials() == []
    with pytest.raises(asktell.InvalidArgument, match="preview"):
        study.tell(preview[0], 1)
    points = [trial.parameters for trial in study.ask_batch(4, **options)]
    assert points == [trial.parameters for trial in preview]
    assert len({p["temp"] for p in points}) == 1
    assert all(p["humidity"] == 0.4 and 0.8 <= p["dose"] <= 0.9 for p in points)


def test_an_amendment_keeps_what_it_replaced(study):
    trial = study.tell(study.ask(), {"y": 632, "mass": 1})
    assert study.amend(trial, {"y": 63.2, "mass": None}, reason="typo").metrics == {"y": 63.2}
    assert study.amend(trial, state="abandoned").state == "abandoned"
    first, _ = study.amendments(trial)
    assert (first.before.metrics["y"], first.reason) == (632, "typo")
    assert first.at >= trial.told_at


def test_an_update_changes_only_what_it_names(client, create):
    study = create(budget=5, labels={"lab": "7"})
    stale = client.study(study.name)
    study.tell(study.ask(), 1)
    info = study.update({"n": Integer(1, 9)}, backfill={"n": 2}, budget=None)
    assert [parameter["name"] for parameter in info.spec["parameters"]] == ["x", "n"]
    assert (info.revision, info.spec.get("budget"), info.spec["labels"]) == (2, None, {"lab": "7"})
    assert type(stale.ask().parameters["n"]) is int
    assert study.trial(1).parameters["n"] == 2
    with pytest.raises(asktell.Aborted):
        study.update(budget=9, revision=1)


def test_diagnose_ranks_the_parameters(create):
    study = create({"idle": Real(0, 1), "x": Real(0, 1)})
    study.tell_batch((trial, trial.parameters["x"] ** 2) for trial in study.ask_batch(15))
    fit = study.diagnose()["y"]
    assert (fit.results, list(fit.importance)) == (15, ["x", "idle"])
    assert fit.r_squared > 0.9


def test_settings_in_the_apis_json_form(create):
    study = create(genetic={"population": 10, "evaluation_ratio": 0.5}, model={"kernel": "RBF"})
    assert study.info().spec["model"] == {"kernel": "RBF"}
    assert len(study.ask_batch()) == 5
