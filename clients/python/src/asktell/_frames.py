"""Trials as pandas frames, and back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from numbers import Number
from typing import Any

import pandas as pd

from asktell._columns import ERROR, LABEL, METRIC, TRAILING, Columns
from asktell._connection import warn
from asktell._handle import Handle
from asktell._values import number
from asktell.errors import InvalidArgument, StudyWarning
from asktell.trial import Result, State, Trial

OPEN = (State.PENDING, State.EXPIRED)
# pandas reads these, in some letter case, as an empty cell.
TAKEN_FOR_EMPTY = {"none", "na", "n/a", "#n/a", "<na>", "nan", "null"}


def to_frame(handle: Handle, trials: Sequence[Trial]) -> pd.DataFrame:
    metrics = dict.fromkeys([*handle.declared_metrics, *(m for t in trials for m in t.metrics)])
    columns = Columns(handle)
    column = columns.record()
    data: dict[str, Any] = {
        column["study"]: [trial.study for trial in trials],
        column["trial"]: pd.array([trial.id or None for trial in trials], dtype="Int64"),
        column["state"]: [trial.state.value for trial in trials],
    }
    for name in handle.is_whole:
        data[name] = [trial.parameters.get(name) for trial in trials]
    for name in metrics:
        values = [trial.metrics.get(name) for trial in trials]
        data[columns.metric(name)] = pd.Series(values, dtype=float)
    for name in sorted({name for trial in trials for name in trial.errors}):
        data[ERROR + name] = pd.Series([trial.errors.get(name) for trial in trials], dtype=float)
    for name in sorted({name for trial in trials for name in trial.labels}):
        data[LABEL + name] = [trial.labels.get(name) for trial in trials]
    for field in TRAILING:
        data[column[field]] = [getattr(trial, field) for trial in trials]
    return pd.DataFrame(data)


def to_results(handle: Handle, frame: pd.DataFrame) -> Iterator[tuple[object, Result]]:
    """Each with its row's index label."""
    index = frame.index
    if "trial" in frame.index.names:
        frame = frame.reset_index()
    names = [str(name) for name in frame.columns]
    if repeated := frame.columns[frame.columns.duplicated()].tolist():
        raise InvalidArgument(f"column {repeated[0]!r}: appears twice; drop or rename one")
    columns = Columns(handle)
    for name in names:
        columns.check(name)
    column = columns.record(names)
    if column["trial"] in names and column["study"] not in names and handle.is_whole.keys() & names:
        raise InvalidArgument(
            f"column {column['trial']!r}: could be a numbering of your own; drop it for past work, "
            f"or add the column {column['study']!r} with {handle.name!r} for this study's trials"
        )
    cells = frame.astype(object).where(frame.notna(), None)
    hidden = _options_taken_for_empty(handle)
    unstored = []
    for label, values in zip(index, cells.itertuples(index=False, name=None), strict=True):
        given = dict(zip(names, values, strict=True))
        row = {name: value for name, value in given.items() if value is not None and value != ""}
        record = {field: row.pop(name, None) for field, name in column.items()}
        try:
            result = _result(handle, row, record)
        except InvalidArgument as error:
            raise InvalidArgument(f"row {label}, {error}") from None
        if result is None:
            unstored += [label] if row or record["note"] else []
            continue
        for name, option in hidden.items():
            if given.get(name, "") is None:
                raise InvalidArgument(
                    f"row {label}, {name}: is empty, which may be how pandas read the option "
                    f"{option!r}; fill it in, or read the file with keep_default_na=False"
                )
        yield label, result
    if unstored:
        message = f"rows {unstored[:12]} have no result, so their other cells are not stored yet"
        warn(StudyWarning(message, "no_result"))


def _options_taken_for_empty(handle: Handle) -> dict[str, str]:
    """By parameter."""
    options = ((p.name, option) for p in handle.spec.parameters for option in p.categorical.options)
    return {name: option for name, option in options if option.lower() in TAKEN_FOR_EMPTY}


def _result(handle: Handle, row: dict[str, Any], record: dict[str, Any]) -> Result | None:
    """Takes the parameters out of `row`."""
    is_blank, declared = not row, handle.declared_metrics
    parameters = {name: _setting(row.pop(name)) for name in handle.is_whole if name in row}
    metrics, errors, labels = {}, {}, {}
    for name, value in row.items():
        if name in declared:
            metrics[name] = number(name, value)
        elif name.startswith(METRIC):
            metrics[name.removeprefix(METRIC)] = number(name, value)
        elif name.startswith(ERROR):
            errors[name.removeprefix(ERROR)] = number(name, value)
        elif isinstance(value, Number) and not name.startswith(LABEL):
            metrics[name] = number(name, value)
        else:
            labels[name.removeprefix(LABEL)] = _text(value)

    state: Any = record["state"] and str(record["state"]).strip().lower()
    # Further metrics may follow a result, but do not close a trial.
    results = metrics.keys() & declared if state in OPEN else metrics
    has_outcome = bool(results) or state not in (None, *OPEN)
    if not has_outcome and (is_blank or state or record["trial"] is not None):
        return None
    is_asked = record["trial"] is not None and _may_be(record["study"], handle.name)
    return Result(
        _trial_id(record["trial"]) if is_asked else parameters,
        metrics,
        errors=errors,
        parameters=parameters if is_asked else None,
        state=None if state in OPEN else state,
        note=_text(record["note"]),
        labels=labels,
    )


def _setting(cell: Any) -> Any:
    """pandas reads the options True and False as booleans."""
    return str(cell) if isinstance(cell, bool) else cell


def _may_be(cell: Any, study: str) -> bool:
    """pandas reads a name such as 007 as a number."""
    with suppress(ValueError):
        if isinstance(cell, Number):
            return number("study", cell) == float(study)
    return _text(cell) in ("", study)


def _text(cell: Any) -> str:
    """pandas reads 1 as 1.0 if its column has an empty cell."""
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return "" if cell is None else str(cell)


def _trial_id(cell: Any) -> int:
    """A column with an empty cell holds floats."""
    value = number("trial", cell)
    if not value.is_integer() or value < 1:
        raise InvalidArgument(f"trial: {cell!r} is not a trial's id")
    return int(value)
