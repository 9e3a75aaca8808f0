"""The gest-api generator, under libEnsemble and by hand."""

import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from gest_api.vocs import VOCS, ContinuousVariable

import asktell

SIMPLE = VOCS(variables={"x": [0, 1]}, objectives={"f": "MAXIMIZE"})


def test_libensemble_drives_it_to_the_optimum(server, client, name, tmp_path):
    script = Path(__file__).with_name("libensemble_run.py")
    command = [sys.executable, script, server.address, name]
    subprocess.run(command, cwd=tmp_path, check=True, timeout=120)
    study = client.study(name)
    assert (study.info().counts.completed, study.info().counts.pending) == (30, 0)
    assert study.best().trial.metrics["f"] < 0.05


def test_every_part_of_a_vocs(client):
    vocs = VOCS(
        variables={
            "x": [0, 1],
            "n": ContinuousVariable(domain=[1, 9], dtype=int),
            "size": {1, 2.5},
            "flag": {True, "auto"},
        },
        constants={"site": "north"},
        objectives={"f": "MAXIMIZE", "g": "EXPLORE"},
        constraints={"a": ["LESS_THAN", 1], "b": ["GREATER_THAN", 2], "c": ["BOUNDS", 3, 4]},
        observables={"time", "image"},
    )
    generator = asktell.gest.Generator(vocs, client)
    points = generator.suggest(4)
    assert {point["flag"] for point in points} == {True, "auto"}
    assert all(type(p["n"]) is int and p["size"] in (1, 2.5) and p["site"] for p in points)
    metrics = {"f": 1, "g": 2, "a": 0, "b": 3, "c": 3.5, "time": 9}
    generator.ingest([{**point, **metrics, "image": np.eye(2)} for point in points])
    assert generator.study.best().trial.metrics == metrics
    assert generator.study.info().spec["limits"] == [
        {"metric": "a", "max": 1},
        {"metric": "b", "min": 2},
        {"metric": "c", "min": 3, "max": 4},
    ]


def test_results_from_anywhere_and_what_never_returns(client):
    generator = asktell.gest.Generator(SIMPLE, client)
    point, _ = generator.suggest(2)
    generator.ingest([{**point, "f": math.nan}, {"x": 0.5, "f": 1}, {"x": 0.6, "f": math.nan}])
    with pytest.raises(ValueError, match="_id"):
        generator.ingest([{"x": 0.5, "f": 1, "_id": 99}])
    generator.finalize()
    states = [trial.state for trial in generator.study.trials()]
    assert states == ["infeasible", "abandoned", "completed", "infeasible"]


@pytest.mark.parametrize("dtype", [int, "int", "i4", np.int64])
def test_any_integer_type_gives_integers(client, dtype):
    variables = {"n": ContinuousVariable(domain=[1, 9], dtype=dtype)}
    vocs = VOCS(variables=variables, objectives={"f": "MINIMIZE"})
    assert type(asktell.gest.Generator(vocs, client).suggest(1)[0]["n"]) is int


def test_a_constraint_is_never_dropped(client):
    constraints = {"c": ["LESS_THAN", 1]}
    vocs = VOCS(variables={"k": {"a", "b"}}, objectives={"f": "MINIMIZE"}, constraints=constraints)
    generator = asktell.gest.Generator(vocs, client)
    (point,) = generator.suggest(1)
    with pytest.raises(asktell.InvalidArgument, match=r"c: \[2, 3\] is not a number"):
        generator.ingest([{**point, "f": 1, "c": [2, 3]}])
    with pytest.raises(asktell.InvalidArgument, match="'z' is none of the choices"):
        generator.ingest([{"k": "z", "f": 1, "c": 0}])
    with pytest.warns(match="counts as a failure"):
        generator.ingest([{**point, "f": 1, "c": math.inf}])
    assert generator.study.trial(point["_id"]).metrics == {"f": 1, "c": math.inf}


def test_it_gives_all_the_points_or_none(client):
    generator = asktell.gest.Generator(SIMPLE, client, budget=2)
    with pytest.raises(ValueError, match="only 2 of 3"):
        generator.suggest(3)
    assert len(generator.suggest()) == len(generator.suggest(1)) == 1


@pytest.mark.parametrize(
    "variable", ["CONTEXTUAL", ContinuousVariable(domain=[0, 1], dtype=(float, 3))]
)
def test_a_vocs_that_it_cannot_serve(client, variable):
    with pytest.raises(ValueError, match="x: is"):
        asktell.gest.Generator(
            VOCS(variables={"x": variable}, objectives={"f": "MINIMIZE"}), client
        )
