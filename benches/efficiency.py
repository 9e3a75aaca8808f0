"""Sample efficiency: how many experiments the server needs, beside its peers on a broad suite."""

from harness.options import Options
from harness.peers import TITLES
from harness.race import Case, race
from harness.report import conclude, table
from harness.score import geometric_mean
from problems.suite import halves


def main() -> None:
    parser = Options(__doc__, seeds=32)
    parser.add_race("optuna", "botorch")
    parser.add_data()
    parser.add_argument("--half", choices=halves(None), help="run this half of the suite only")
    parser.add_argument("--need", type=float, help="fail below this mean speed-up over any peer")
    parser.add_argument("--floor", type=float, help="fail below this speed-up on any one problem")
    options = parser.parse_args()

    parts = {
        name: half for name, half in halves(options.data).items() if options.half in (None, name)
    }
    suite = [problem for half in parts.values() for problem in half]
    standings = race("efficiency", [Case(problem) for problem in suite], options)

    rows: list[list[str | float]] = []
    targets = {}
    for peer, against in standings.items():
        for part, problems in parts.items():
            gains = [against[p.name].speedup for p in problems if p.name in against]
            if not gains:
                continue
            mean, worst = float(geometric_mean(gains)), min(gains)
            label = f"{TITLES[peer]}, {part} half"
            rows.append([label, len(gains), f"{mean:.2f}x", f"{worst:.2f}x"])
            if options.need:
                targets[f"{options.need:g}x on average over {label}"] = mean >= options.need
            if options.floor:
                targets[f"{options.floor:g}x at worst over {label}"] = worst >= options.floor
    table("Speed-up over each peer.", ["peer", "problems", "geometric mean", "worst"], rows)
    conclude(targets)


if __name__ == "__main__":
    main()
