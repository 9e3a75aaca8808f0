"""The comparison of the OVR paper (Takeno, arXiv:2606.00956): eight rules in four settings.

The settings are ours. Functions drawn from the prior have 3 parameters, and the server is given
that prior; on Ackley and Hartmann it fits its own model.
"""

from typing import Any

from harness.options import Options
from harness.plot import plot
from harness.recommended import ANSWERS, Setting, checkpoints, drawn_from_prior, recommended_regrets
from harness.report import mean_and_error, table
from harness.server import Server
from problems import classic

RULES: dict[str, dict[str, Any]] = {
    "OVR": {"rovr": {"regularization": 0.0}},
    "ROVR": {"rovr": {}},
    "EI": {"ei": {}},
    "LCB": {"lcb": {}},
    "TS": {"thompson": {}},
    "PIMS": {"pims": {}},
    "MES": {"mes": {}},
    "JES": {"jes": {}},
}


def main() -> None:
    parser = Options(__doc__, seeds=30)
    parser.add_count("--budget", 50, "evaluations in a run")
    parser.add_plot("rules")
    options = parser.parse_args()

    settings = [
        drawn_from_prior(1e-4, options.budget),
        drawn_from_prior(1.0, options.budget),
        Setting("shifted Ackley, 4 parameters", lambda _: classic.ackley(4, options.budget)),
        Setting("Hartmann, 6 parameters", lambda _: classic.hartmann6(options.budget)),
    ]
    with Server(options.binary, timed=False) as server:
        regrets = {
            s.title: recommended_regrets(server, s, list(RULES.values()), options.seeds)
            for s in settings
        }

    for answer in ANSWERS:
        table(
            f"True regret of `Best.{answer}` after {options.budget} evaluations: "
            f"mean ± standard error over {options.seeds} seeds.",
            ["rule", *regrets],
            (
                [rule, *(mean_and_error(runs[answer][i, :, -1]) for runs in regrets.values())]
                for i, rule in enumerate(RULES)
            ),
        )
    x = checkpoints(options.budget)
    panels = {
        title: {rule: (x, runs["predicted"][i]) for i, rule in enumerate(RULES)}
        for title, runs in regrets.items()
    }
    plot(options.plot, panels, "evaluations", "regret of Best.predicted")


if __name__ == "__main__":
    main()
