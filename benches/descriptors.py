"""What an option's descriptors save when they carry signal, and cost when they do not."""

from collections.abc import Callable

import numpy as np

from harness.options import Options
from harness.parallel import over_seeds
from harness.problem import Array, Problem
from harness.report import conclude, mean_and_error, table
from harness.runs import noise_source
from harness.server import Server
from harness.study import Study, parameter_spec
from problems.ligands import with_reagents, with_settings

Screen = Callable[[int], tuple[Problem, Array]]
SCREENS = (with_settings, with_reagents)
# How many descriptors are true properties, and how many are pure noise.
KINDS = {
    "none": (0, 0),
    "3 true": (3, 0),
    "3 true, 7 noise": (3, 7),
    "3 noise": (0, 3),
    "20 noise": (0, 20),
}


def experiments(server: Server, screen: Screen, kind: str, seed: int) -> int:
    """Until a result is within the tolerance of the best. Each seed is a new screen."""
    (problem, properties), (true, noise) = screen(seed), KINDS[kind]
    parameters = [parameter_spec(p) for p in problem.space]
    if true + noise:
        junk = noise_source(seed).normal(size=(len(properties), noise))
        rows, ligand = (
            np.hstack([properties[:, :true], junk]).tolist(),
            parameters[0]["categorical"],
        )
        ligand["descriptors"] = {
            option: {"values": [{"number_value": value} for value in row]}
            for option, row in zip(ligand["options"], rows, strict=True)
        }
    study = Study(server, problem, seed, parameters=parameters)
    for count in range(1, problem.budget):
        point = study.ask()
        if problem.regret(point) <= problem.tolerance:
            return count
        study.tell(point, problem.function(point))
    return problem.budget


def main() -> None:
    parser = Options(__doc__, seeds=64)
    parser.add_first_seed()
    options = parser.parse_args()

    cases = [(screen, kind) for kind in KINDS for screen in SCREENS]
    with Server(options.binary, timed=False) as server:
        runs = over_seeds(
            lambda case, seed: experiments(server, *case, seed),
            cases,
            options.seeds,
            options.first_seed,
        )

    by_kind = dict(zip(KINDS, np.reshape(runs, (len(KINDS), len(SCREENS), -1)), strict=True))
    plain, rows, targets = by_kind["none"], [], {}
    for kind, counts in by_kind.items():
        changes = 100 * (counts - plain).ravel() / plain.mean()
        rows.append([kind, *map(mean_and_error, counts), mean_and_error(changes)])
        true, noise = KINDS[kind]
        if true:
            targets[f"descriptors ({kind}) save experiments"] = changes.mean() < 0
        elif noise:
            targets[f"descriptors ({kind}) cost under 15%"] = changes.mean() < 15
    table(
        f"Experiments until a yield within 5 of the best (or 100), on {options.seeds} screens.",
        ["descriptors", *(screen(0)[0].name for screen in SCREENS), "change, %"],
        rows,
    )
    conclude(targets)


if __name__ == "__main__":
    main()
