"""Data frames, out and in."""

import io
import subprocess

import pandas as pd
import pytest
from servers import BINARY

import asktell
from asktell import Categorical, Integer, Real

SPACE = {"x": Real(0, 1), "n": Integer(1, 9), "grade": Categorical(["1", "2"])}


def through_csv(frame):
    return pd.read_csv(io.StringIO(frame.to_csv(index=False)))


def test_a_sheet_is_filled_in_over_time(create):
    study = create(SPACE)
    sheet = through_csv(study.ask_batch(3).to_dataframe())
    sheet.loc[0, "y"] = 5
    assert study.tell_dataframe(sheet) == [1]
    sheet.loc[1, "state"] = "Infeasible"
    assert study.tell_dataframe(sheet.set_index("trial")) == [1, 2]
    assert list(study.to_dataframe()["state"]) == ["completed", "infeasible", "pending"]
    assert study.trial(1).suggested == {}


def test_another_studys_frame_is_past_work(create):
    source, target = create(SPACE), create(SPACE)
    first, second, _ = source.ask_batch(3)
    source.tell(first, {"y": 1, "mass": 2}, errors=0.1, note="fine", labels={"plate": "7"})
    source.tell(second, state="infeasible")
    target.ask()
    frame = source.to_dataframe()
    assert (frame["n"].dtype, frame["y"].dtype) == ("int64", "float64")

    assert target.tell_dataframe(through_csv(frame)[:1]) == [2]
    assert target.tell_dataframe(frame[1:]) == [3]
    assert target.trial(1).state == "pending"
    source.tell_dataframe(frame)
    pd.testing.assert_frame_equal(source.to_dataframe(), frame)
    for ours, theirs in zip(target.trials()[1:], source.trials(), strict=False):
        for field in ("state", "parameters", "metrics", "errors", "note", "labels"):
            assert getattr(ours, field) == getattr(theirs, field)


@pytest.fixture
def command(server):
    return lambda *words: subprocess.check_output([BINARY, *words, "--server", server.address])


def test_frames_and_the_command_lines_sheets_agree(create, command, tmp_path):
    source, from_sheet, from_frame = create(SPACE), create(SPACE), create(SPACE)
    told = source.tell(source.ask(), {"y": 1, "mass": 2}, errors=0.1, labels={"well": "A1"})
    from_sheet.tell_dataframe(pd.read_csv(io.BytesIO(command("export", source.name))))
    source.to_dataframe().to_csv(tmp_path / "frame.csv", index=False)
    command("import", from_frame.name, tmp_path / "frame.csv")
    for copy in (from_sheet.trial(1), from_frame.trial(1)):
        assert copy.parameters == pytest.approx(told.parameters)
        assert (copy.metrics, copy.errors, copy.labels["well"]) == (told.metrics, told.errors, "A1")


def test_an_export_whose_text_looks_like_numbers_adds_nothing(client, command):
    study = client.create_study("2026", SPACE, minimize="y")
    first, second, _ = study.ask_batch(3)
    study.tell(first, 1, labels={"plate": "1"}, note="0")
    study.tell(second, 2, labels={"dose": "2.5"})
    before = study.trials()
    assert study.tell_dataframe(pd.read_csv(io.BytesIO(command("export", study.name)))) == [1, 2]
    assert study.trials() == before


@pytest.mark.filterwarnings("ignore::asktell.StudyWarning")
@pytest.mark.parametrize("metric", ["x", "X (mm)", "state", "note", "errors.y"])
def test_a_metric_with_another_columns_name_gains_a_prefix(create, metric):
    source, target = create(), create()
    told = source.tell(source.ask(), {"y": 1, metric: 33})
    frame = source.to_dataframe()
    assert (frame["x"][0], frame[f"metrics.{metric}"][0]) == (told.parameters["x"], 33)
    target.tell_dataframe(frame)
    assert (target.trial(1).parameters, target.trial(1).metrics) == (told.parameters, told.metrics)


@pytest.mark.parametrize(
    ("heading", "meant"),
    [
        ("Yield (%)", "yield"),
        ("yield %", "yield"),
        ("Temp (°C)", "temp"),
        ("temp [K] ", "temp"),
        ("Temp ℃", "temp"),
        ("Hold time", "hold_time"),
        ("hold time / h", "hold_time"),
        ("Cost", "cost (EUR)"),
    ],
)
def test_a_heading_that_is_nearly_a_declared_name_is_refused(create, heading, meant):
    space = {"temp": Real(20, 120), "hold_time": Real(1, 9, unit="h")}
    study = create(space, maximize="yield", minimize="cost (EUR)")
    study.ask()
    sheet = pd.DataFrame({"trial": [1], "yield": [63.2], "temp rise (K)": [4]})
    with pytest.raises(asktell.InvalidArgument) as refusal:
        study.tell_dataframe(sheet.assign(**{heading: 61}))
    assert f"column {heading!r}: looks like {meant!r}; rename it" in str(refusal.value)
    assert study.trial(1).state == "pending"
    assert study.tell_dataframe(sheet.assign(**{"cost (EUR)": 2})) == [1]


@pytest.mark.parametrize(
    ("cells", "error", "message"),
    [
        ({"x": 0.2}, asktell.InvalidArgument, "metrics: has no number"),
        ({"x": 0.2, "state": "done"}, asktell.InvalidArgument, "state: 'done'"),
        ({"trial": 1, "y": 6}, asktell.FailedPrecondition, ".*metrics.y"),
    ],
)
def test_a_refused_row_is_named_by_its_index_label(study, cells, error, message):
    study.tell(study.ask(), 5)
    frame = pd.DataFrame([{}, {"x": 0.1, "y": 1}, cells], index=["A1", "A2", "A3"])
    with pytest.raises(error, match=f"^row A3, {message}"):
        study.tell_dataframe(frame.assign(study=study.name))


def test_an_export_read_as_text_keeps_every_digit(create, command):
    study = create(SPACE)
    for trial in study.ask_batch(3):
        study.tell(trial, {"y": trial.id / 7e3, "mass": 0.1 + 0.2}, labels={"plate": "007"})
    before = study.trials()
    frame = asktell.read_export(io.BytesIO(command("export", study.name)))
    assert study.tell_dataframe(frame) == [1, 2, 3]
    assert study.trials() == before


def test_an_export_gives_back_the_text_that_was_told(create, command):
    texts = ["None", "NA", "-OMe", "'-OMe", "'tis", " a", "a ", "a;=1", "a\n- b;'+c", "007"]
    source, target = (create({"+R": Categorical(texts)}, minimize="-dG") for _ in range(2))
    for text in texts:
        source.tell({"+R": text}, -1.5, note=text, labels={"as": text})
    target.tell_dataframe(asktell.read_export(io.BytesIO(command("export", source.name, "--bom"))))
    for ours, theirs in zip(target.trials(), source.trials(), strict=True):
        for field in ("parameters", "metrics", "note", "labels"):
            assert getattr(ours, field) == getattr(theirs, field)
    with pytest.raises(asktell.InvalidArgument, match="looks like '\\+R'"):
        target.tell_dataframe(pd.read_csv(io.BytesIO(command("export", source.name))))


def test_what_pandas_made_of_text_is_not_misread(client):
    space = {"salt": Categorical(["None", "LiCl"]), "dry": Categorical(["True", "False"])}
    study = client.create_study("2027.10", space, minimize="y")
    sheet = study.ask_batch(1, fixed={"salt": "LiCl"}).to_dataframe().assign(y=5)
    with pytest.raises(asktell.InvalidArgument, match=r"row 0, salt: .* the option 'None'"):
        study.tell_dataframe(through_csv(sheet.assign(salt="None")))
    assert study.tell_dataframe(through_csv(sheet)) == [1]
    assert study.trial(1).suggested == {}


def test_a_row_with_only_further_cells_waits_for_its_result(study):
    sheet = study.ask_batch(3).to_dataframe().assign(well=[1, 2, 3], y=[1, None, 3])
    with pytest.warns(asktell.StudyWarning, match=r"rows \[1\] have no result"):
        assert study.tell_dataframe(sheet) == [1, 3]


def test_past_work_with_gaps_and_extra_columns(study):
    frame = pd.DataFrame(
        {"x": [0.1, None, 0.3], "y": [1, None, 3], "mass": [2, None, None], "who": ["A", "", None]}
    ).convert_dtypes()
    for _ in range(2):
        assert study.tell_dataframe(frame, request_id="notebook") == [1, 2]
    first, second = study.trials()
    assert (first.metrics, first.labels) == ({"y": 1, "mass": 2}, {"who": "A"})
    assert (second.metrics, second.labels) == ({"y": 3}, {})


def test_a_parameter_may_share_its_name_with_a_record_column(create):
    study = create({"state": Categorical(["solid", "liquid"]), "trial": Integer(5, 9)})
    sheet = study.ask_batch(2).to_dataframe().assign(y=[1, 2])
    assert list(sheet["trial.trial"]) == [1, 2]
    assert study.tell_dataframe(sheet) == [1, 2]
    assert set(study.to_dataframe()["state"]) <= {"solid", "liquid"}


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"x": [0.1, 0.2], "y": [1, "n.d."]}, "row 1, y: 'n.d.' is not a number"),
        ({"trial": [1.5], "y": [1]}, "row 0, trial: 1.5"),
        ({"trial": [1], "x": [0.1], "y": [1]}, "a numbering of your own"),
        ({"x": [0.1], "Y": [1]}, "Y"),
        ({"trial": [1], "Y": ["63,2"]}, "'Y'.*'y'"),
    ],
)
def test_a_bad_frame_stores_nothing(study, columns, message):
    with pytest.raises(asktell.InvalidArgument, match=message):
        study.tell_dataframe(pd.DataFrame(columns))
    assert study.trials() == []


def test_an_empty_study_has_its_columns(study):
    assert list(study.to_dataframe())[:5] == ["study", "trial", "state", "x", "y"]
    assert study.tell_dataframe(study.to_dataframe()) == []
