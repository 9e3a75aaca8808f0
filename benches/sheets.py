"""Seconds for `asktell import` and `asktell export` on one large sheet.

The sheet has nine real parameters and a categorical one, at full precision. Each time is that of
the whole command, with the server's work and its durable commit.
"""

import json
import os
import random
import subprocess
import time
from pathlib import Path

from harness.options import Options
from harness.report import conclude, table
from harness.server import Server

REALS = [f"factor_{index}" for index in range(9)]
SOLVENTS = ["DMF", "THF", "toluene"]
SPEC = {
    "parameters": [
        *({"name": name, "real": {"min": 0, "max": 1}} for name in REALS),
        {"name": "solvent", "categorical": {"options": SOLVENTS}},
    ],
    "objectives": [{"name": "yield", "goal": "MAXIMIZE"}],
}


def write_sheet(path: Path, rows: int, seed: int, *, more: bool) -> None:
    """With `more`, the same rows have a further metric."""
    draw = random.Random(seed)
    with path.open("w") as out:
        print(*REALS, "yield", "solvent", "metrics.purity", sep=",", file=out)
        for _ in range(rows):
            numbers = [draw.random() for _ in range(len(REALS) + 1)]
            print(*numbers, draw.choice(SOLVENTS), "0.5" if more else "", sep=",", file=out)


def timed(command: list[str], output: Path) -> tuple[float, float, float]:
    """Seconds on the clock, and the command's own CPU seconds and peak MiB. Linux only."""
    start = time.perf_counter()
    with output.open("w") as out:
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=out).pid, 0)
    if status != 0:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure(binary: Path, rows: int, seed: int) -> dict[str, tuple[float, float, float]]:
    with Server(binary, timed=True) as server:
        spec, sheet, grown, output = (
            Path(server.folder.name, name) for name in ("spec.json", "a.csv", "b.csv", "output")
        )
        asktell = [str(binary.resolve()), "--server", server.address]
        spec.write_text(json.dumps({"name": "s", **SPEC}))
        write_sheet(sheet, rows, seed, more=False)
        write_sheet(grown, rows, seed, more=True)
        timed([*asktell, "create", str(spec)], output)
        figures = {}
        for case, path, tally in [
            ("import", sheet, "added"),
            ("import again", sheet, "unchanged"),
            ("import with a further cell in each row", grown, "extended"),
        ]:
            figures[case] = timed([*asktell, "import", "s", str(path), "--json"], output)
            if json.loads(output.read_text())[tally] != rows:
                raise SystemExit(f"{case} gave {output.read_text()}")
        figures["export"] = timed([*asktell, "export", "s"], output)
        if output.read_text().count("\n") != rows + 1:
            raise SystemExit("the export has the wrong number of rows")
        return figures


def main() -> None:
    parser = Options(__doc__, seeds=3)
    parser.add_count("--rows", 100_000, "rows of the sheet")
    options = parser.parse_args()
    runs = [measure(options.binary, options.rows, seed) for seed in range(options.seeds)]
    medians = {case: sorted(run[case] for run in runs)[len(runs) // 2] for case in runs[0]}
    table(
        f"{options.rows:,} rows of 10 parameters: the median of {options.seeds} runs.",
        ["command", "seconds", "client's CPU seconds", "client's peak MiB"],
        ([case, *figures] for case, figures in medians.items()),
    )
    conclude({f"{case} takes under 10 s": figures[0] < 10 for case, figures in medians.items()})


if __name__ == "__main__":
    main()
