"""Other frameworks' choices may be any objects, where the server's options are strings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from asktell.errors import InvalidArgument
from asktell.space import Categorical


class Choices:
    def __init__(self, values: Sequence[Any]) -> None:
        self._values = list(values)
        self._options = [str(value) for value in values]
        # 1 and "1" would be one option, and "" none.
        if len({option.strip().lower() for option in self._options} - {""}) < len(values):
            self._options = [f"{index}: {value!r}" for index, value in enumerate(values)]

    def parameter(self) -> Categorical:
        return Categorical(self._options)

    def option(self, value: Any) -> str:
        for option, known in zip(self._options, self._values, strict=True):
            if known == value or (known != known and value != value):  # NaN may be a choice.
                return option
        raise InvalidArgument(f"{value!r} is none of the choices {self._values}")

    def value(self, option: str) -> Any:
        return self._values[self._options.index(option)]
