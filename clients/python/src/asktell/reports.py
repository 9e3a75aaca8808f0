"""What the server says about a study. The API's messages of the same names have the details."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from asktell.trial import Prediction, Trial


@dataclass(frozen=True)
class Counts:
    pending: int
    completed: int
    infeasible: int
    abandoned: int
    expired: int
    candidates: int


@dataclass(frozen=True)
class StudyInfo:
    name: str
    spec: dict[str, Any]
    """In the API's JSON form."""
    revision: int
    seed: int
    counts: Counts
    created_at: datetime | None


@dataclass(frozen=True)
class Rated:
    """A point with the model's belief about it. `trial` is None if it has not been tried."""

    trial: int | None
    parameters: dict[str, Any]
    metrics: dict[str, Prediction]


@dataclass(frozen=True)
class Best:
    observed: list[Trial]
    """The best measurement or, with several objectives, the Pareto front."""
    recommended: list[Rated]
    """The completed trials that the model rates best: under noise, the ones to believe."""
    predicted: Rated | None
    """The model's optimum anywhere in the space."""
    expected_gain: float | None
    """The most that one more experiment is expected to gain: a hint for when to stop."""

    @property
    def trial(self) -> Trial | None:
        """The first of `observed`, or None before any result."""
        return self.observed[0] if self.observed else None

    def __str__(self) -> str:
        lines = [
            f"trial {t.id}: {_show(t.metrics)} at {_show(t.parameters)}" for t in self.observed
        ]
        if self.predicted:
            beliefs = self.predicted.metrics.items()
            expected = ", ".join(f"{name}={p.estimate:g} (sd {p.sd:.2g})" for name, p in beliefs)
            lines.append(f"predicted: {expected} at {_show(self.predicted.parameters)}")
        return "\n".join(lines) or "no result qualifies yet"


@dataclass(frozen=True)
class Forecast:
    """The model's belief at one point."""

    metrics: dict[str, Prediction]
    feasibility: float | None
    """The chance that the experiment works and meets every limit."""
    score: float | None
    """By the acquisition that was given, if one was."""


@dataclass(frozen=True)
class Fit:
    """How far the model of one metric can be trusted."""

    results: int
    noise_sd: float | None
    importance: dict[str, float]
    r_squared: float | None
    coverage: float | None
    surprising_trials: list[int]


@dataclass(frozen=True)
class Amendment:
    before: Trial
    reason: str
    at: datetime | None


@dataclass(frozen=True)
class Change:
    """A trial just after a change. Give `cursor` to `watch` to resume from here."""

    trial: Trial
    cursor: str


def _show(values: dict[str, Any]) -> str:
    return ", ".join(
        f"{k}={v:g}" if isinstance(v, float) else f"{k}={v}" for k, v in values.items()
    )
