"""How fast a large study opens in headless Chromium, and how much an open page slows a busy one.

For the slowdown, two studies with the same seed and results run the same rounds, one of them
watched. They must also get the same suggestions. Chromium shares the machine with the server.
"""

import shutil
import time
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import sync_playwright

from harness.options import Options
from harness.problem import Array, Point
from harness.report import conclude, table
from harness.server import Server
from harness.study import Study
from harness.timing import filled_study, timed
from problems.classic import levy

PROBLEM = levy(10, 1000)
TABS = {"Overview": "", "Map": "/map", "Model check": "/model", "Trials": "/trials?sort=2"}
BYTES = """() => performance.getEntries()
    .filter(entry => entry.name.includes('/studies/'))
    .reduce((sum, entry) => sum + entry.decodedBodySize, 0)"""


def visit(page: Any, study: Study, tab: str) -> tuple[float, float, float]:
    """Milliseconds until the page shows and until its last panel does, and their kilobytes."""
    _, shown = timed(page.goto, f"http://{study.server.address}/studies/{study.name}{tab}")
    _, rest = timed(page.wait_for_function, "() => !document.querySelector('[aria-busy]')")
    return shown, shown + rest, page.evaluate(BYTES) / 1e3


def clocks(server: Server) -> Array:
    """The wall clock, and the server's CPU time, which other work disturbs less. Linux only."""
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
    return np.array([time.perf_counter(), int(fields[11]) + int(fields[12])])


def run(study: Study, rounds: int) -> tuple[list[Point], Array]:
    points, start = [], clocks(study.server)
    for _ in range(rounds):
        points.append(study.ask())
        study.tell(points[-1], PROBLEM.function(points[-1]))
    return points, clocks(study.server) - start


def slowdown(page: Any, server: Server, size: int, rounds: int, seed: int) -> tuple[Array, bool]:
    """The share that watching adds by each clock, and whether the suggestions stayed the same."""
    runs = {}
    for is_watched in (seed % 2 == 0, seed % 2 == 1):
        study = filled_study(server, PROBLEM, size, seed)
        if is_watched:
            visit(page, study, "")
        runs[is_watched] = run(study, rounds)
        if is_watched and page.inner_text("#completed dd") == f"{size + 1:,}":
            raise SystemExit("the page never updated: raise --rounds")
        page.goto("about:blank")
        study.call("DeleteStudy")
    return runs[True][1] / runs[False][1] - 1, runs[True][0] == runs[False][0]


def main() -> None:
    parser = Options(__doc__, seeds=2)
    parser.add_count("--trials", 100_000, "trials of the large study")
    parser.add_counts("--busy", [1_000, 100_000], "results that a busy study starts with")
    parser.add_count("--rounds", 1_000, "rounds that a busy study runs")
    options = parser.parse_args()

    with Server(options.binary, timed=True) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 1400})
        large = filled_study(server, PROBLEM, options.trials, 0)
        opened = {
            name: np.median([visit(page, large, tab) for _ in range(3)], axis=0)
            for name, tab in TABS.items()
        }
        server.stop()
        server.start()
        opened["Overview, first after a restart"] = np.array(visit(page, large, ""))
        page.goto("about:blank")
        busy = {
            size: [slowdown(page, server, size, options.rounds, s) for s in range(options.seeds)]
            for size in options.busy
        }
    table(
        f"Opening a study of {options.trials:,} trials and 10 parameters: the median of 3 visits.",
        ["view", "shown, ms", "with the model's panels, ms", "kB"],
        ([name, *figures] for name, figures in opened.items()),
    )
    added = {size: np.array([shares for shares, _ in runs]).T for size, runs in busy.items()}
    table(
        f"What an open overview adds to {options.rounds:,} rounds of one worker, for each seed.",
        ["results at the start", "wall time", "server's CPU time"],
        (
            [size, *(", ".join(f"{share:+.1%}" for share in clock) for clock in both)]
            for size, both in added.items()
        ),
    )
    conclude(
        {
            "each view is complete within 1.5 s": all(opened[name][1] < 1500 for name in TABS),
            "no view takes 500 kB": all(figures[2] < 500 for figures in opened.values()),
            "watching adds under 10%": all(wall.mean() < 0.1 for wall, _ in added.values()),
            "watching changes no suggestion": all(
                is_same for runs in busy.values() for _, is_same in runs
            ),
        }
    )


if __name__ == "__main__":
    main()
