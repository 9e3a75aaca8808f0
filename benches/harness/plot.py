"""Small plots of curves that were measured over several seeds."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from harness.report import standard_error

Line = tuple[ArrayLike, ArrayLike]  # the x values, and a row of y values for each seed


def plot(
    path: Path | None,
    panels: Mapping[str, Mapping[str, Line]],
    x_label: str,
    y_label: str,
    x_scale: str = "linear",
) -> None:
    """Draws each line's mean and standard error on a log axis. Without a path, does nothing."""
    if path is None:
        return
    import matplotlib
    from matplotlib.figure import Figure

    # Text stays text, and the same data gives the same file.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "asktell", "font.size": 8})
    canvas = Figure(figsize=(1.4 + 2.6 * len(panels), 2.8), layout="constrained")
    row = canvas.subplots(1, len(panels), squeeze=False)[0]
    for axes, (title, lines) in zip(row, panels.items(), strict=True):
        for label, (x, runs) in lines.items():
            mean, error = np.asarray(runs).mean(axis=0), standard_error(runs)
            (line,) = axes.plot(x, mean, label=label, linewidth=1.2)
            axes.fill_between(x, mean - error, mean + error, facecolor=line.get_color(), alpha=0.15)
        axes.set(title=title, xlabel=x_label, xscale=x_scale, yscale="log")
    row[0].set_ylabel(y_label)
    canvas.legend(*row[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    canvas.savefig(path, dpi=150, metadata={"Date": None})
