"""What may be tried: parameters, and the constraints between them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import TypeAlias, TypeVar

from google.protobuf.struct_pb2 import ListValue, Value

from asktell.errors import InvalidArgument
from asktell.v1 import study_pb2 as api

T = TypeVar("T", str, float)


@dataclass(frozen=True)
class Real:
    """Any number from `min` to `max`, both included, or only `min + k * step`."""

    min: float
    max: float
    _: KW_ONLY
    log: bool = False
    step: float | None = None
    unit: str = ""

    def _encode(self, name: str) -> api.Parameter:
        kind = api.Parameter.Real(min=self.min, max=self.max, log=self.log, step=self.step)
        return api.Parameter(name=name, unit=self.unit, real=kind)


@dataclass(frozen=True)
class Integer:
    """A whole number from `min` to `max`, both included. It comes back as an `int`."""

    min: int
    max: int
    _: KW_ONLY
    log: bool = False
    step: int | None = None
    unit: str = ""

    def _encode(self, name: str) -> api.Parameter:
        kind = api.Parameter.Integer(min=self.min, max=self.max, log=self.log, step=self.step)
        return api.Parameter(name=name, unit=self.unit, integer=kind)


@dataclass(frozen=True)
class Discrete:
    """Numeric levels, such as the vial sizes in stock. All whole, they come back as `int`."""

    values: Collection[float]
    _: KW_ONLY
    log: bool = False
    unit: str = ""

    def _encode(self, name: str) -> api.Parameter:
        kind = api.Parameter.Discrete(values=_in_order(self.values), log=self.log)
        return api.Parameter(name=name, unit=self.unit, discrete=kind)


@dataclass(frozen=True)
class Categorical:
    """Unordered options. `descriptors` gives each some numbers, so that like informs like."""

    options: Collection[str]
    _: KW_ONLY
    descriptors: Mapping[str, Iterable[float]] | None = None
    unit: str = ""

    def _encode(self, name: str) -> api.Parameter:
        # False would come back as "False", which is true.
        if isinstance(self.options, str) or not all(isinstance(o, str) for o in self.options):
            raise InvalidArgument(f"{name}: give options as a list of strings, or use Discrete")
        descriptors = {
            option: ListValue(values=[Value(number_value=number) for number in numbers])
            for option, numbers in (self.descriptors or {}).items()
        }
        kind = api.Parameter.Categorical(options=_in_order(self.options), descriptors=descriptors)
        return api.Parameter(name=name, unit=self.unit, categorical=kind)


Parameter: TypeAlias = Real | Integer | Discrete | Categorical


@dataclass(frozen=True)
class Linear:
    """`min <= sum(coefficient * parameter) <= max`, for every suggestion."""

    coefficients: Mapping[str, float]
    _: KW_ONLY
    min: float | None = None
    max: float | None = None

    def _encode(self) -> api.LinearConstraint:
        return api.LinearConstraint(coefficients=self.coefficients, min=self.min, max=self.max)


@dataclass(frozen=True)
class Mixture:
    """Parameters that add up to `total`."""

    components: Collection[str]
    total: float = 1

    def _encode(self) -> api.LinearConstraint:
        return Linear(dict.fromkeys(self.components, 1), min=self.total, max=self.total)._encode()


def encode_parameters(parameters: Mapping[str, Parameter]) -> list[api.Parameter]:
    for name, parameter in parameters.items():
        if not isinstance(parameter, Parameter):
            kinds = "Real, Integer, Discrete or Categorical"
            raise InvalidArgument(f"{name}: {parameter!r} is not a parameter; use {kinds}")
    return [parameter._encode(name) for name, parameter in parameters.items()]


def _in_order(items: Collection[T]) -> list[T]:
    """A set's order differs between processes, which would then disagree about the spec."""
    return sorted(items) if isinstance(items, set | frozenset) else list(items)
