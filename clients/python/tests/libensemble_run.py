"""A libEnsemble run on forked workers: `python libensemble_run.py ADDRESS STUDY`."""

import sys

from gest_api.vocs import VOCS
from libensemble import Ensemble
from libensemble.alloc_funcs.start_only_persistent import only_persistent_gens
from libensemble.specs import AllocSpecs, ExitCriteria, GenSpecs, LibeSpecs, SimSpecs

import asktell


def simulate(inputs, **_):
    return {"f": (inputs["x"] - inputs["centre"]) ** 2 + (inputs["y"] + 2) ** 2}


if __name__ == "__main__":
    vocs = VOCS(
        variables={"x": [-5, 5], "y": [-5, 5]},
        constants={"centre": 1.0},
        objectives={"f": "MINIMIZE"},
    )
    generator = asktell.gest.Generator(vocs, sys.argv[1], name=sys.argv[2], seed=1)
    Ensemble(
        libE_specs=LibeSpecs(
            nworkers=3, final_gen_send=True, comms="local", disable_resource_manager=True
        ),
        gen_specs=GenSpecs(generator=generator, vocs=vocs, batch_size=2),
        sim_specs=SimSpecs(simulator=simulate, vocs=vocs),
        alloc_specs=AllocSpecs(alloc_f=only_persistent_gens),
        exit_criteria=ExitCriteria(sim_max=30),
    ).run()
