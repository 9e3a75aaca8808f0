"""Trials as pandas frames, and back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from numbers import Number
from typing import Any

import pandas as pd

from asktell._columns import ERROR, LABEL, METRIC, TRAILING, Columns
from asktell._handle import Handle
from asktell._values import number
from asktell.errors import InvalidArgument
from asktell.trial import Result, State, Trial

OPEN = (State.PENDING, State.EXPIRED)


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
    for label, values in zip(index, cells.itertuples(index=False, name=None), strict=True):
        row = {name: v for name, v in zip(names, values, strict=True) if v is not None and v != ""}
        record = {field: row.pop(name, None) for field, name in column.items()}
        try:
            if result := _result(handle, row, record):
                yield label, result
        except InvalidArgument as error:
            raise InvalidArgument(f"row {label}, {error}") from None


def _result(handle: Handle, row: dict[str, Any], record: dict[str, Any]) -> Result | None:
    is_blank, declared = not row, handle.declared_metrics
    parameters = {name: row.pop(name) for name in handle.is_whole if name in row}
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
    has_outcome = bool(metrics) or state not in (None, *OPEN)
    if not has_outcome and (is_blank or state or record["trial"] is not None):
        return None
    is_asked = record["trial"] is not None and _text(record["study"]) in ("", handle.name)
    return Result(
        _trial_id(record["trial"]) if is_asked else parameters,
        metrics,
        errors=errors,
        parameters=parameters if is_asked else None,
        state=None if state in OPEN else state,
        note=_text(record["note"]),
        labels=labels,
    )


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
