"""Several objectives, targets and limits: experiments and time, beside Optuna's GPSampler."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from harness import recordings
from harness.options import Options, selected
from harness.parallel import over_seeds
from harness.problem import Array
from harness.recordings import Recording
from harness.report import conclude, figure, table
from harness.score import curve, geometric_mean
from harness.server import Server
from harness.study import ServerTrader
from harness.timing import timed
from harness.tradeoff import Tradeoff, Trader
from problems.tradeoffs import SCORED, TUNING

Make = Callable[[Tradeoff, int], Trader]
TIMED_ROUNDS = 10


def peer(problem: Tradeoff, seed: int) -> Trader:
    from harness.optuna_peer import OptunaTrader

    return OptunaTrader(problem, seed)


def curves(make: Make, problems: Sequence[Tradeoff], options: Namespace) -> dict[str, Array]:
    def gaps(problem: Tradeoff, seed: int) -> Array:
        trader = make(problem, seed)
        return problem.gaps([trader.round() for _ in range(problem.budget)])

    runs = over_seeds(gaps, problems, options.seeds, options.first_seed)
    return {p.name: curve(run, p) for p, run in zip(problems, runs, strict=True)}


def evaluations_to(gap: float, gaps: Array) -> float:
    """Within 2%, so that a peer which has stalled is not charged for its idle evaluations."""
    reached = np.flatnonzero(gaps <= 1.02 * gap)
    return float(reached[0] + 1) if len(reached) else np.inf


def compare_experiments(ours: dict[str, Array], seeds: int) -> dict[str, bool]:
    theirs = recordings.load("tradeoffs", "optuna")
    rows, targets = [], {}
    for name, gaps in ours.items():
        cells = ["-"] * 3
        if recording := theirs.get(name):
            final = recording.curve[-1]
            we, they = evaluations_to(final, gaps), evaluations_to(final, recording.curve)
            cells = [
                f"{figure(final)} ({recording.seeds})",
                f"{we:g} of {they:g}",
                figure(we / they),
            ]
            targets[f"Optuna's result on {name} in two thirds of its evaluations"] = (
                3 * we <= 2 * they
            )
        rows.append(
            [name, str(len(gaps)), figure(gaps[len(gaps) // 2 - 1]), figure(gaps[-1]), *cells]
        )
    mean = geometric_mean([gaps[[len(gaps) // 2 - 1, -1]] for gaps in ours.values()])
    table(
        "Missing hypervolume (with one objective, regret) plus the problem's tolerance, as a "
        "geometric mean (over this many seeds), and the evaluations to Optuna's final figure.",
        ["problem", "evaluations", "halfway", f"asktell ({seeds})", "Optuna", "needed", "share"],
        [*rows, ["geometric mean", "-", *map(figure, mean), "-", "-", "-"]],
    )
    return targets


def round_time(make: Make, problem: Tradeoff) -> float:
    """From halfway through the budget, on the same random results, and past the first fit."""
    rng, trader = np.random.default_rng(0), make(problem, 0)
    trader.load([{p.name: p.draw(rng) for p in problem.space} for _ in range(problem.budget // 2)])
    trader.round()
    return float(np.mean([timed(trader.round)[1] for _ in range(TIMED_ROUNDS)]))


def compare_times(ours: Make, problems: Sequence[Tradeoff]) -> dict[str, bool]:
    times = {p.name: (round_time(ours, p), round_time(peer, p)) for p in problems}
    table(
        f"Milliseconds for a round of Ask and Tell: the mean of {TIMED_ROUNDS}.",
        ["problem", "asktell", "Optuna", "speed-up"],
        ([name, we, they, f"{they / we:.1f}x"] for name, (we, they) in times.items()),
    )
    return {f"a round 10x faster on {name}": they >= 10 * we for name, (we, they) in times.items()}


def main() -> None:
    parser = Options(__doc__, seeds=16)
    parser.add_first_seed()
    parser.add_acquisition()
    parser.add_only()
    parser.add_argument("--tuning", action="store_true", help="the problems to tune on, untimed")
    parser.add_argument("--part", choices=("experiments", "time"), help="run this part only")
    parser.add_argument("--informed", action="store_true", help="give asktell the reference point")
    parser.add_argument("--record", action="store_true", help="run Optuna and store its curves")
    options = parser.parse_args()
    problems = selected(TUNING if options.tuning else SCORED, options.only)

    if options.record:
        measured = curves(peer, problems, options).items()
        recordings.save(
            "tradeoffs", "optuna", {n: Recording(options.seeds, c) for n, c in measured}
        )
        return
    ours = partial(ServerTrader, acquisition=options.acquisition, informed=options.informed)
    targets: dict[str, bool] = {}
    if options.part != "time":
        with Server(options.binary, timed=False) as server:
            gaps = curves(partial(ours, server), problems, options)
        targets |= compare_experiments(gaps, options.seeds)
    if options.part == "time" or not (options.part or options.tuning):
        with Server(options.binary, timed=True) as server:
            targets |= compare_times(partial(ours, server), problems)
    conclude(targets)


if __name__ == "__main__":
    main()
