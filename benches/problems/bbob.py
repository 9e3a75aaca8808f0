"""The BBOB functions (Hansen et al., 2009), from the `ioh` package."""

import ioh

from harness.problem import Problem, box

NUMBERS = {
    "sphere": 1,
    "attractive_sector": 6,
    "ellipsoid": 10,
    "bent_cigar": 12,
    "sharp_ridge": 13,
    "different_powers": 14,
    "rastrigin": 15,
    "schaffer": 17,
    "gallagher101": 21,
    "gallagher21": 22,
}


def bbob(
    name: str,
    dimensions: int,
    budget: int,
    tolerance: float,
    noise: float = 0.0,
    idle: int = 0,
    instance: int = 2,
) -> Problem:
    """`idle` adds parameters that have no effect. `instance` fixes the rotation and the optimum."""
    function = ioh.get_problem(NUMBERS[name], instance, dimensions)
    label = f"{name}_{dimensions}d" + (f"_in_{dimensions + idle}d" if idle else "")
    return box(
        label + ("_noisy" if noise else ""),
        [(-5, 5)] * (dimensions + idle),
        lambda x: function(x[idle:]) - function.optimum.y,
        0.0,
        budget,
        noise=noise,
        tolerance=tolerance,
    )
