"""saealib's surrogate-assisted genetic algorithm, set up as in its own MaxUnc example."""

import warnings

import numpy as np
import saealib
from saealib.operators.crossover import CrossoverBLXAlpha
from saealib.operators.mutation import MutationUniform
from saealib.operators.selection import SequentialSelection, TruncationSelection
from saealib.surrogate import GlobalSurrogateManager
from saealib.termination import Termination, max_fe

from harness.problem import Array, Bounds, Function

ACQUISITIONS = {
    "max_unc": saealib.MaxUncertainty,
    "ei": saealib.ExpectedImprovement,
    "lcb": saealib.LowerConfidenceBound,
}

warnings.filterwarnings("ignore", module="sklearn")


def minimise(function: Function, bounds: Bounds, budget: int, rule: str, seed: int) -> Array:
    """The points that it evaluated, in order. The last generation may overshoot, and is cut."""
    evaluated = []

    def logged(x: Array) -> float:
        evaluated.append(x.copy())
        return function(x)

    low, high = np.transpose(bounds).tolist()
    problem = saealib.Problem(logged, dim=len(bounds), lb=low, ub=high, n_obj=1, direction=[-1])
    algorithm = saealib.GA(
        CrossoverBLXAlpha(prob=0.7, alpha=0.4),
        MutationUniform(prob_var=0.3),
        SequentialSelection(),
        TruncationSelection(),
    )
    (
        saealib.Optimizer(problem, seed=seed)
        .set_algorithm(algorithm)
        .set_surrogate_manager(GlobalSurrogateManager(saealib.SklearnGPRSurrogate()))
        .set_acquisition(ACQUISITIONS[rule]())
        .set_strategy(saealib.IndividualBasedStrategy(evaluation_ratio=0.2))
        .set_termination(Termination(max_fe(budget)))
        .run()
    )
    return np.array(evaluated[:budget])


def estimates(x: Array, y: Array, at: Array) -> Array:
    """What its surrogate predicts after a fit to these results."""
    surrogate = saealib.SklearnGPRSurrogate()
    surrogate.fit(x, y)
    return np.ravel(surrogate.predict(at).value)
