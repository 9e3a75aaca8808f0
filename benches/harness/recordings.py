"""The peers' regret curves, measured once and kept in recorded/, since the peers are slow."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness.problem import Array

FOLDER = Path(__file__).parent.parent / "recorded"


@dataclass(frozen=True)
class Recording:
    seeds: int
    curve: Array


def load(benchmark: str, peer: str) -> dict[str, Recording]:
    """By the name of the case."""
    path = FOLDER / f"{benchmark}.{peer}.json"
    entries = json.loads(path.read_text()) if path.exists() else {}
    return {name: Recording(e["seeds"], np.array(e["curve"])) for name, e in entries.items()}


def save(benchmark: str, peer: str, recordings: dict[str, Recording]) -> None:
    """Replaces the cases given and keeps the others. One case a line keeps a diff readable."""
    lines = []
    for name, recording in sorted((load(benchmark, peer) | recordings).items()):
        entry = {"seeds": recording.seeds, "curve": [float(f"{v:.4g}") for v in recording.curve]}
        lines.append(f"{json.dumps(name)}: {json.dumps(entry, separators=(',', ':'))}")
    (FOLDER / f"{benchmark}.{peer}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
