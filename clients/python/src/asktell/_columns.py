"""The headings of a study's data frames. Those of a frame that it writes are an export's."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection

from asktell._handle import Handle
from asktell.errors import InvalidArgument

LEADING = ("study", "trial", "state")
TRAILING = ("note", "chosen_by", "worker", "asked_at", "told_at")
RECORD, METRIC, ERROR, LABEL = "trial.", "metrics.", "errors.", "labels."
UNIT = re.compile(r"(\([^(]*\)|\[[^[]*\]|%|°[cf]?)$")


class Columns:
    def __init__(self, handle: Handle) -> None:
        self._parameters = set(handle.is_whole)
        self._declared = [*handle.is_whole, *handle.declared_metrics]
        self._metrics = set(handle.declared_metrics)
        with_units = {_folded(p.name + p.unit): p.name for p in handle.spec.parameters}
        without_units = {UNIT.sub("", _folded(name)): name for name in self._declared}
        plain = {_folded(name): name for name in (*LEADING, *self._declared)}
        self._by_folded = with_units | without_units | plain

    def record(self, headings: Collection[str] = ()) -> dict[str, str]:
        """By field. A declared name keeps its heading, and the record's column gains a prefix."""
        return {
            field: RECORD + field
            if field in self._declared or RECORD + field in headings
            else field
            for field in (*LEADING, *TRAILING)
        }

    def metric(self, name: str) -> str:
        """Only a declared metric goes by its bare name."""
        return name if name in self._metrics - self._parameters else METRIC + name

    def check(self, heading: str) -> None:
        """A near miss would pass as an extra column, and its values would go unused."""
        if heading in self._declared or heading in LEADING:
            return
        if meant := self._resembled(heading):
            raise InvalidArgument(
                f"column {heading!r}: looks like {meant!r}; rename it to exactly that, or, if it "
                "holds something else, drop it or give it another name"
            )

    def _resembled(self, heading: str) -> str | None:
        folded = _folded(heading)
        return self._by_folded.get(folded) or self._by_folded.get(UNIT.sub("", folded))


def _folded(heading: str) -> str:
    return re.sub(r"[\s_,/'-]", "", unicodedata.normalize("NFKC", heading)).lower()
