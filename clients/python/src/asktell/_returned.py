"""Tells what the function under `optimize` returned."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from asktell._lease import NOTE_CHARACTERS, close
from asktell._values import is_number
from asktell.errors import FailedPrecondition, InvalidArgument
from asktell.trial import Trial

if TYPE_CHECKING:
    from asktell.aio import AsyncStudy

REFUSALS = (InvalidArgument, FailedPrecondition)


async def tell_returned(study: AsyncStudy, trial: Trial, returned: Any) -> Trial:
    """A refused result is kept in the error, and in the note of its trial, which is abandoned."""
    metrics, note = _metrics_and_note(returned, study._handle.declared_metrics)
    try:
        return await study.tell(trial, metrics, note=note)
    except REFUSALS as error:
        error.args = (f"trial {trial.id} returned {returned!r}, which was refused: {error}",)
        await close(study._handle, trial, error)
        raise


def _metrics_and_note(returned: Any, declared: Collection[str]) -> tuple[Any, str]:
    """An extra that is no number, such as a file's name, is no metric and is kept all the same."""
    if not hasattr(returned, "items"):
        return returned, ""
    metrics, extras = {}, {}
    for name, value in returned.items():
        if name in declared or value is None or is_number(value):
            metrics[name] = value
        else:
            extras[name] = value
    return metrics, repr(extras)[:NOTE_CHARACTERS] if extras else ""
