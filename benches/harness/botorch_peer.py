"""BoTorch as its tutorials use it: ten Sobol points, then SingleTaskGP and analytic LogEI."""

import warnings
from typing import Any

import torch
from botorch import fit_gpytorch_mll
from botorch.acquisition import LogExpectedImprovement
from botorch.models import SingleTaskGP
from botorch.optim import optimize_acqf
from gpytorch.mlls import ExactMarginalLogLikelihood

from harness.problem import Point, Problem

OPENING = 10

# It warns of every restarted line search.
warnings.filterwarnings("ignore", module="botorch|gpytorch|linear_operator")


class Botorch:
    """Real parameters only, one trial at a time."""

    def __init__(self, problem: Problem, seed: int) -> None:
        torch.manual_seed(seed)
        self.problem = problem
        self.sobol = torch.quasirandom.SobolEngine(len(problem.space), scramble=True, seed=seed)
        self.points: list[Point] = []
        self.values: list[float] = []

    def ask(self) -> Point:
        if len(self.points) < OPENING:
            unit = self.sobol.draw(1)
        else:
            cube = torch.tensor([[0.0], [1.0]]).double().expand(2, len(self.problem.space))
            unit, _ = optimize_acqf(self.improvement(), cube, q=1, num_restarts=10, raw_samples=512)
        return self.problem.from_unit(unit.numpy())[0]

    def tell(self, point: Point, value: float) -> None:
        self.points.append(point)
        self.values.append(value)

    def improvement(self) -> Any:
        x = torch.from_numpy(self.problem.to_unit(self.points))
        y = -torch.tensor(self.values, dtype=torch.double)[:, None]
        model = SingleTaskGP(x, y)
        fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
        incumbent = model.posterior(x).mean.max().detach() if self.problem.noise else y.max()
        return LogExpectedImprovement(model, incumbent)
