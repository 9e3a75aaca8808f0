"""Regret after 300 evaluations at 30 and at 100 parameters."""

from harness.options import Options
from harness.race import Case, ahead_everywhere, race
from harness.report import conclude
from problems import classic
from problems.bbob import bbob

BUDGET = 300
CASES = [
    Case(bbob("different_powers", 30, BUDGET, tolerance=0.01)),
    Case(classic.levy(30, BUDGET)),
    Case(classic.hartmann6(BUDGET, idle=94)),
    Case(classic.levy(100, BUDGET)),
]


def main() -> None:
    parser = Options(__doc__, seeds=4)
    parser.add_race("optuna")
    conclude(ahead_everywhere(race("dimensions", CASES, parser.parse_args())))


if __name__ == "__main__":
    main()
