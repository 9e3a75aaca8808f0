"""A coupling reaction, optimised over four 96-well plates on a simulated instrument.

Start `asktell serve`, then run `python examples/plate_campaign.py [HOST:PORT]`.
"""

import math
import random
import sys
import uuid
from collections import Counter
from typing import Any

import asktell
from asktell import Categorical, Limit, Mixture, Real, Result, Study, Trial

WELLS = 96
IMPURITY_LIMIT = 2.0
SOLVENTS = ["dioxane", "toluene", "water"]
# Made-up ligands, each with its bulk and its donor strength.
LIGANDS = {
    "L1": (145, 0.2),
    "L2": (160, 0.7),
    "L3": (170, 0.4),
    "L4": (182, 0.9),
    "L5": (195, 0.8),
    "L6": (205, 0.3),
    "L7": (220, 0.6),
}


class Instrument:
    """Stands in for the robot and the chromatograph. The server sees only what `run` returns."""

    def __init__(self) -> None:
        self.noise = random.Random(1)
        self.log: dict[int, dict[str, float]] = {}

    @staticmethod
    def truth(well: dict[str, Any]) -> dict[str, float]:
        bulk, donor = LIGANDS[well["ligand"]]
        ligand = math.exp(-(((bulk - 190) / 45) ** 2) - (donor - 0.85) ** 2)
        solvent = math.exp(-6 * (well["water"] - 0.2) ** 2 - 2 * (well["dioxane"] - 0.55) ** 2)
        heat = math.exp((well["temperature"] - 80) / 25)
        conversion = 1 - math.exp(-0.8 * heat * well["catalyst"])
        impurity = heat * (0.3 + 2 * well["water"]) + 0.3 * well["catalyst"]
        return {"yield": 98 * ligand * solvent * conversion, "impurity": impurity}

    def run(self, trial: Trial) -> Result:
        well = trial.parameters
        if well["water"] > 0.3 and well["toluene"] > 0.4:
            return Result(trial, state="infeasible", note="two phases")
        true = self.truth(well)
        self.log[trial.id] = {
            "yield": round(self.noise.gauss(true["yield"], 1.0), 1),
            "impurity": round(self.noise.gauss(true["impurity"], 0.03), 2),
        }
        return Result(trial, self.log[trial.id])


def ligands(names: list[str]) -> Categorical:
    return Categorical(names, descriptors={name: LIGANDS[name] for name in names})


def run_plate(study: Study, instrument: Instrument, *, with_typo: bool = False) -> None:
    """A plate sits on one heating block, so its wells share a temperature."""
    plate = study.ask_batch(WELLS, shared="temperature")
    results = [instrument.run(trial) for trial in plate]
    if with_typo:
        slot = next(i for i, trial in enumerate(plate) if trial.id in instrument.log)
        reading = instrument.log[plate[slot].id]
        results[slot] = Result(plate[slot], reading | {"yield": round(10 * reading["yield"])})
    study.tell_batch(results)

    ligand, uses = Counter(trial.parameters["ligand"] for trial in plate).most_common(1)[0]
    failed = sum(result.state == "infeasible" for result in results)
    temperature = plate[0].parameters["temperature"]
    print(f"Plate at {temperature:g} °C: {uses} wells of {ligand}, {failed} failed")


def correct_typos(study: Study, instrument: Instrument) -> None:
    """Looks up the results that the model finds hard to believe."""
    for suspect in study.diagnose()["yield"].surprising_trials:
        told, logged = study.trial(suspect).metrics["yield"], instrument.log[suspect]["yield"]
        if told != logged:
            study.amend(suspect, {"yield": logged}, reason="the decimal point was lost")
            print(f"Corrected trial {suspect} from {told:g} to {logged:g}")


def summarise(study: Study) -> None:
    best = study.best()
    choice = best.recommended[0]
    print(f"\nRecommended: trial {choice.trial}, {choice.parameters}")
    for metric, true in Instrument.truth(choice.parameters).items():
        belief = choice.metrics[metric]
        print(f"  {metric}: believed {belief.low:.3g} to {belief.high:.3g}, truly {true:.3g}")
    shares = study.diagnose()["yield"].importance
    print("What drives the yield:", ", ".join(f"{name} {s:.0%}" for name, s in shares.items()))
    print(f"One more experiment is expected to add at most {best.expected_gain:.2g} to the yield")


def main(address: str | None = None) -> Study:
    instrument = Instrument()
    study = asktell.connect(address).create_study(
        f"plates-{uuid.uuid4().hex[:8]}",
        {
            "temperature": Real(40, 120, step=5, unit="°C"),
            "ligand": ligands(list(LIGANDS)),
            "catalyst": Real(0.5, 5, step=0.1, unit="mol%"),
            **{solvent: Real(0, 1, step=0.05) for solvent in SOLVENTS},
        },
        maximize="yield",
        limits={"impurity": Limit(max=IMPURITY_LIMIT)},
        constraints=[Mixture(SOLVENTS)],
        seed=1,
    )
    run_plate(study, instrument)
    run_plate(study, instrument, with_typo=True)
    correct_typos(study, instrument)

    # Its results are kept, and go on informing the ligands that resemble it.
    used_up = study.best().recommended[0].parameters["ligand"]
    print(f"{used_up} has run out")
    study.update({"ligand": ligands([name for name in LIGANDS if name != used_up])})

    run_plate(study, instrument)
    run_plate(study, instrument)
    summarise(study)
    return study


if __name__ == "__main__":
    main(*sys.argv[1:2])
