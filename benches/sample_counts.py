"""Whether the Monte Carlo rules get better or worse as their number of samples, M, grows."""

from typing import Any

from harness.options import Options
from harness.plot import Line, plot
from harness.recommended import drawn_from_prior, recommended_regrets
from harness.report import mean_and_error, table
from harness.server import Server

RULES: dict[str, tuple[str, dict[str, Any]]] = {
    "OVR": ("rovr", {"regularization": 0.0}),
    "ROVR": ("rovr", {}),
    "MES": ("mes", {}),
    "JES": ("jes", {}),
}


def main() -> None:
    parser = Options(__doc__, seeds=30)
    parser.add_count("--budget", 40, "evaluations in a run")
    parser.add_counts("--samples", [1, 8, 64], "values of M")
    parser.add_plot("sample_counts")
    options = parser.parse_args()

    panels: dict[str, dict[str, Line]] = {}
    with Server(options.binary, timed=False) as server:
        for setting in (drawn_from_prior(variance, options.budget) for variance in (1e-4, 1.0)):
            sweep = [
                {field: {**rest, "samples": count}}
                for field, rest in RULES.values()
                for count in options.samples
            ]
            regrets = recommended_regrets(server, setting, sweep, options.seeds)["predicted"]
            finals = dict(
                zip(RULES, regrets[..., -1].reshape(len(RULES), -1, options.seeds), strict=True)
            )
            table(
                f"{setting.title}. True regret of `Best.predicted` after {options.budget} "
                f"evaluations: mean ± standard error over {options.seeds} seeds.",
                ["rule", *(f"M = {count}" for count in options.samples)],
                ([rule, *map(mean_and_error, runs)] for rule, runs in finals.items()),
            )
            panels[setting.title] = {
                rule: (options.samples, runs.T) for rule, runs in finals.items()
            }
    plot(options.plot, panels, "samples, M", "regret of Best.predicted", x_scale="log")


if __name__ == "__main__":
    main()
