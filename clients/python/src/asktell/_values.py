"""Python values, to and from the API's."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta, timezone
from typing import Any, SupportsFloat, TypeAlias, TypeVar

from google.protobuf import json_format
from google.protobuf.duration_pb2 import Duration
from google.protobuf.message import Message
from google.protobuf.struct_pb2 import Struct

from asktell.errors import InvalidArgument

Point: TypeAlias = Mapping[str, Any]
"""Values by parameter name: numbers, NumPy's included, or strings for categories."""
Metrics: TypeAlias = Mapping[str, SupportsFloat | None]
"""Numbers by name. None means not measured."""
Seconds: TypeAlias = float | timedelta

M = TypeVar("M", bound=Message)


def to_struct(field: str, values: Point | None) -> Struct | None:
    if values is None:
        return None
    if not hasattr(values, "items"):
        raise InvalidArgument(f"{field}: {values!r} has no names; give a dict")
    struct = Struct()
    for name, value in values.items():
        if not isinstance(name, str):
            raise InvalidArgument(f"{field}: the name {name!r} is not a string")
        if value is None or isinstance(value, str):
            struct[name] = value
        else:
            struct.fields[name].number_value = number(f"{field}.{name}", value)
    return struct


def number(field: str, value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError, RuntimeError):  # The last is PyTorch's.
        raise InvalidArgument(f"{field}: {value!r} is not a number") from None


def is_number(value: Any) -> bool:
    try:
        number("", value)
    except InvalidArgument:
        return False
    return not isinstance(value, str | bytes)


def has_no_result(objectives: Iterable[Any]) -> bool:
    return any(value is not None and not math.isfinite(value) for value in objectives)


def to_duration(seconds: Seconds | None) -> Duration | None:
    if seconds is None:
        return None
    if not isinstance(seconds, timedelta):
        seconds = timedelta(seconds=number("lease", seconds))
    duration = Duration()
    duration.FromTimedelta(seconds)
    return duration


def from_json(field: str, value: Mapping[str, Any] | M, kind: type[M]) -> M:
    """Reads a part of the API in its JSON form, so that a new setting needs no change here."""
    if isinstance(value, kind):
        return value
    try:
        return json_format.ParseDict(value, kind())  # type: ignore[arg-type]
    except json_format.ParseError as error:
        raise InvalidArgument(f"{field}: {error}") from None


def to_json(message: Message) -> dict[str, Any]:
    return json_format.MessageToDict(message, preserving_proto_field_name=True)


def optional(message: Any, field: str) -> Any:
    return getattr(message, field) if message.HasField(field) else None


def moment(message: Any, field: str) -> datetime | None:
    stamp = optional(message, field)
    return stamp and datetime.fromtimestamp(stamp.seconds + stamp.nanos / 1e9, timezone.utc)
