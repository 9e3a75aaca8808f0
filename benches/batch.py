"""The cost of one Ask for a whole plate, in single Asks, at 300 results of 10 parameters."""

import numpy as np

from harness.options import Options
from harness.report import conclude, table
from harness.server import Server
from harness.timing import filled_study, timed, timed_round
from problems.classic import levy

PROBLEM = levy(10, 300)
SINGLE_ASKS = 30
PLATE = 96
COUNTS = (8, 24, PLATE)


def main() -> None:
    parser = Options(__doc__, seeds=8)
    parser.add_acquisition()
    options = parser.parse_args()

    def ask_time(count: int, seed: int) -> float:
        study = filled_study(server, PROBLEM, PROBLEM.budget, seed, acquisition=options.acquisition)
        if count > 1:
            return timed(study.ask_batch, count)[1]
        # Many rounds, so that each rule of the policy and the refits get their share.
        return float(np.mean([timed_round(study, PROBLEM)[0] for _ in range(SINGLE_ASKS)]))

    with Server(options.binary, timed=True) as server:
        times = {
            count: float(np.mean([ask_time(count, seed) for seed in range(options.seeds)]))
            for count in (1, *COUNTS)
        }
    table(
        f"One Ask at 300 results of 10 parameters: the mean of {options.seeds} seeds.",
        ["trials", "time, ms", "in single Asks"],
        ([count, time, time / times[1]] for count, time in times.items()),
    )
    conclude({f"an Ask for {PLATE} costs at most 20 single Asks": times[PLATE] <= 20 * times[1]})


if __name__ == "__main__":
    main()
