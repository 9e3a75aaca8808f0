"""Regret with 8 and with 32 asynchronous workers of uneven speed, on a simulated clock."""

from functools import partial

from harness.options import Options
from harness.race import Case, ahead_everywhere, race
from harness.report import conclude
from harness.runs import asynchronous_regrets
from problems import classic, reactions
from problems.bbob import bbob

BUDGET = 128
PROBLEMS = [
    classic.hartmann6(BUDGET),
    bbob("different_powers", 5, BUDGET, tolerance=0.01),
    bbob("rastrigin", 4, BUDGET, tolerance=0.1),
    reactions.process("process_c", catalysts=8, reals=3, seed=5, budget=BUDGET),
]
CASES = [
    Case(problem, partial(asynchronous_regrets, workers=workers), f"{workers} workers")
    for workers in (8, 32)
    for problem in PROBLEMS
]


def main() -> None:
    parser = Options(__doc__, seeds=16)
    parser.add_race("optuna")
    conclude(ahead_everywhere(race("workers", CASES, parser.parse_args())))


if __name__ == "__main__":
    main()
