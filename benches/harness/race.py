"""Sets the server's regret curves beside the recorded curves of its peers."""

import os
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from harness import recordings
from harness.options import selected
from harness.parallel import over_seeds
from harness.peers import PEERS, TITLES, can_run
from harness.problem import Array, Problem
from harness.recordings import Recording
from harness.report import figure, table
from harness.runs import Make, regrets
from harness.score import curve, speedup
from harness.server import Server
from harness.study import Study


@dataclass(frozen=True)
class Case:
    problem: Problem
    run: Callable[[Make, Problem, int], Array] = regrets
    variant: str = ""

    @property
    def name(self) -> str:
        return f"{self.problem.name}, {self.variant}" if self.variant else self.problem.name


@dataclass(frozen=True)
class Standing:
    """How one case went against one peer."""

    ours: Array
    theirs: Recording

    @property
    def ahead(self) -> bool:
        return bool(self.ours[-1] < self.theirs.curve[-1])

    @property
    def speedup(self) -> float:
        return speedup(self.ours, self.theirs.curve)

    def cells(self) -> list[str]:
        return [f"{figure(self.theirs.curve[-1])} ({self.theirs.seeds})", f"{self.speedup:.2f}x"]


Standings = dict[str, dict[str, Standing]]  # by peer, then by case


def curves(make: Make, cases: Sequence[Case], seeds: int) -> dict[str, Array]:
    runs = over_seeds(lambda case, seed: case.run(make, case.problem, seed), cases, seeds)
    return {case.name: curve(run, case.problem) for case, run in zip(cases, runs, strict=True)}


def record(benchmark: str, peer: str, cases: Sequence[Case], seeds: int) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"  # the worker processes already fill the cores
    measured = curves(PEERS[peer], [c for c in cases if can_run(peer, c.problem)], seeds)
    recordings.save(benchmark, peer, {name: Recording(seeds, c) for name, c in measured.items()})


def report(cases: Sequence[Case], ours: dict[str, Array], standings: Standings, seeds: int) -> None:
    header = ["problem", "evaluations", f"asktell ({seeds})"]
    for peer in standings:
        header += [TITLES[peer], "speed-up"]
    rows = []
    for case in cases:
        row: list[str | float] = [case.name, case.problem.budget, ours[case.name][-1]]
        for against in standings.values():
            row += against[case.name].cells() if case.name in against else ["-", "-"]
        rows.append(row)
    caption = (
        "Final regret plus the problem's tolerance, as a geometric mean (over this many seeds). "
        "The speed-up is the peer's evaluations over ours, to the best regret that both reach."
    )
    table(caption, header, rows)


def race(benchmark: str, cases: Sequence[Case], options: Namespace) -> Standings:
    """Prints the comparison or, with --record, records the peer and exits."""
    cases = selected(cases, options.only)
    if options.record:
        record(benchmark, options.record, cases, options.seeds)
        raise SystemExit
    with Server(options.binary, timed=False) as server:
        ours = curves(partial(Study, server, acquisition=options.acquisition), cases, options.seeds)
    standings: Standings = {}
    for peer in options.peers:
        theirs = recordings.load(benchmark, peer)
        if shared := [name for name in ours if name in theirs]:
            standings[peer] = {name: Standing(ours[name], theirs[name]) for name in shared}
    if not standings:
        raise SystemExit("no peer is recorded on these cases: run with --record first")
    report(cases, ours, standings, options.seeds)
    return standings


def ahead_everywhere(standings: Standings) -> dict[str, bool]:
    return {
        f"ahead of {TITLES[peer]} on {name}": standing.ahead
        for peer, against in standings.items()
        for name, standing in against.items()
    }
