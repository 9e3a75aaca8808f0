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

    assert target.tell_dataframe(through_csv(frame)[:1].astype({"labels.plate": int})) == [2]
    assert target.tell_dataframe(frame[1:]) == [3]
    assert target.trial(1).state == "pending"
    source.tell_dataframe(frame)
    pd.testing.assert_frame_equal(source.to_dataframe(), frame)
    for ours, theirs in zip(target.trials()[1:], source.trials(), strict=False):
        for field in ("state", "parameters", "metrics", "errors", "note", "labels"):
            assert getattr(ours, field) == getattr(theirs, field)


def test_frames_and_the_command_lines_sheets_agree(create, server, tmp_path):
    def command(*words):
        return subprocess.check_output([BINARY, *words, "--server", server.address])

    source, from_sheet, from_frame = create(SPACE), create(SPACE), create(SPACE)
    told = source.tell(source.ask(), {"y": 1, "mass": 2}, errors=0.1, labels={"well": "A1"})
    from_sheet.tell_dataframe(pd.read_csv(io.BytesIO(command("export", source.name))))
    source.to_dataframe().to_csv(tmp_path / "frame.csv", index=False)
    command("import", from_frame.name, tmp_path / "frame.csv")
    for copy in (from_sheet.trial(1), from_frame.trial(1)):
        assert copy.parameters == pytest.approx(told.parameters)
        assert (copy.metrics["y"], copy.errors, copy.labels["well"]) == (1, {"y": 0.1}, "A1")
    assert from_sheet.trial(1).metrics["mass"] == 2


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
        ({"x": [0.1, 0.2], "y": [1, None]}, "metric"),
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
