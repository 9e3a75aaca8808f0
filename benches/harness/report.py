"""Markdown tables go to standard output, and verdicts to standard error."""

import sys
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from harness.problem import Array


def figure(value: float) -> str:
    """Three significant digits, without an exponent for large values."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def standard_error(runs: ArrayLike) -> Array:
    """Of the mean over the first axis."""
    values = np.asarray(runs, dtype=float)
    return np.asarray(values.std(axis=0, ddof=1) / np.sqrt(len(values)))


def mean_and_error(values: ArrayLike) -> str:
    mean = float(np.asarray(values).mean())
    return f"{figure(mean)} ± {figure(float(f'{standard_error(values):.2g}'))}"


def table(caption: str, header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> None:
    print(f"{caption}\n")
    for row in (header, ["---"] + ["---:"] * (len(header) - 1), *rows):
        print("| " + " | ".join(c if isinstance(c, str) else figure(c) for c in row) + " |")
    print(flush=True)


def conclude(targets: Mapping[str, bool | np.bool_]) -> None:
    """Exits with status 1 if a target is missed."""
    for target, met in targets.items():
        print(f"{'met' if met else 'MISSED'}: {target}", file=sys.stderr)
    raise SystemExit(not all(targets.values()))
