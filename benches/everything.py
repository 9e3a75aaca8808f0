"""Times every RPC, rule, subcommand and page, on studies of many shapes and at ten times the size.

It needs `pip install './clients/python[pandas]'`.
"""

from harness.options import Options, selected
from harness.report import conclude, figure, table
from harness.server import Server
from harness.tour import Tour
from problems.shapes import FAMILIES, LARGER

MEMORY = "peak memory, MB"
# Choosing a point may cost the square of the model's size. Below this, growth is mostly noise.
FASTEST_GROWTH = LARGER**2
NOTICEABLE_MS = 100


def main() -> None:
    parser = Options(__doc__, seeds=1)
    parser.add_only()
    options = parser.parse_args()
    families = selected(FAMILIES, options.only)

    columns = []
    for family in families:
        sizes = []
        for size in (family.small, LARGER * family.small):
            with Server(options.binary, timed=True) as server:
                tour = Tour(server, family.make(size))
                for leg in (tour.fill, tour.grpc, tour.python, tour.command_line, tour.pages):
                    leg()
                memory = server.resident_bytes(peak=True) / 1e6
                tour.restart()
            sizes.append(tour.milliseconds | {MEMORY: memory})
        columns.append({stop: (sizes[0][stop], sizes[1][stop]) for stop in sizes[0]})

    def cell(pair: tuple[float, float] | None) -> str:
        return " → ".join(figure(float(f"{value:.2g}")) for value in pair) if pair else "-"

    stops = dict.fromkeys(stop for column in sorted(columns, key=len)[::-1] for stop in column)
    table(
        "Milliseconds at the small size and at the large one.",
        ["call", *(f"{f.small:,} → {LARGER * f.small:,} {f.name}" for f in families)],
        ([stop, *(cell(column.get(stop)) for column in columns)] for stop in stops),
    )
    steep = [
        f"{stop} with more {family.name}"
        for family, column in zip(families, columns, strict=True)
        for stop, (small, large) in column.items()
        if large > max(NOTICEABLE_MS, FASTEST_GROWTH * small)
    ]
    conclude({f"nothing grows over {FASTEST_GROWTH}x {steep or ''}": not steep})


if __name__ == "__main__":
    main()
