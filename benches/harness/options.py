"""The command-line options that the scripts share."""

import json
from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol, TypeVar


class Named(Protocol):
    @property
    def name(self) -> str: ...


Case = TypeVar("Case", bound=Named)


def selected(cases: Sequence[Case], only: Sequence[str] | None) -> list[Case]:
    """The cases that --only leaves."""
    kept = [case for case in cases if not only or any(text in case.name for text in only)]
    if not kept:
        raise SystemExit("no case matches --only")
    return kept


def positive(text: str) -> int:
    if int(text) < 1:
        raise ArgumentTypeError("must be at least 1")
    return int(text)


class Options(ArgumentParser):
    def __init__(self, description: str | None, seeds: int) -> None:
        super().__init__(description=description, formatter_class=RawDescriptionHelpFormatter)
        self.add_argument("--binary", type=Path, default=Path("target/release/asktell"))
        self.add_count("--seeds", seeds, "runs of each case")

    def add_count(self, flag: str, default: int, meaning: str) -> None:
        self.add_argument(flag, type=positive, default=default, help=f"{meaning} ({default})")

    def add_counts(self, flag: str, default: list[int], meaning: str) -> None:
        self.add_argument(
            flag, type=positive, nargs="+", default=default, help=f"{meaning} {default}"
        )

    def add_first_seed(self) -> None:
        self.add_argument("--first-seed", type=int, default=0, help="for fresh runs (0)")

    def add_only(self) -> None:
        self.add_argument("--only", nargs="+", metavar="TEXT", help="cases whose name holds this")

    def add_acquisition(self) -> None:
        example = """as in the API, such as '{"rovr": {}}' (the default policy)"""
        self.add_argument("--acquisition", type=json.loads, metavar="JSON", help=example)

    def add_data(self, *, required: bool = False) -> None:
        meaning = "the folder of the lab data that problems/lab.py lists"
        self.add_argument("--data", type=Path, required=required, metavar="DIR", help=meaning)

    def add_plot(self, name: str) -> None:
        usual = Path(f"docs/plots/{name}.svg")
        meaning = f"save a plot, to {usual} unless a file is named"
        self.add_argument("--plot", type=Path, nargs="?", const=usual, metavar="FILE", help=meaning)

    def add_race(self, *peers: str) -> None:
        """What `harness.race` reads."""
        self.set_defaults(peers=peers)
        self.add_acquisition()
        self.add_only()
        self.add_argument("--record", choices=peers, help="run this peer and store its curves")
