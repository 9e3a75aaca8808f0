"""Regret after 5,000 evaluations of a rotated 10-parameter Rastrigin, beside TPE and CMA-ES."""

from harness.options import Options
from harness.problem import Array, Problem
from harness.race import Case, ahead_everywhere, race
from harness.report import conclude
from harness.runs import Make, regrets
from problems.bbob import bbob

STRIDE = 25  # keeps the recorded curves small


def thinned_regrets(make: Make, problem: Problem, seed: int) -> Array:
    return regrets(make, problem, seed)[STRIDE - 1 :: STRIDE]


CASES = [Case(bbob("rastrigin", 10, 5000, tolerance=0.1), thinned_regrets)]


def main() -> None:
    parser = Options(__doc__, seeds=4)
    parser.add_race("tpe", "cma-es")
    conclude(ahead_everywhere(race("long_run", CASES, parser.parse_args())))


if __name__ == "__main__":
    main()
