"""Textbook test functions, on boxes whose centre is far from the optimum."""

import numpy as np

from harness.problem import Array, Bounds, Problem, box


def off_centre(dimensions: int, half_width: float) -> Bounds:
    """Bounds around the origin, shifted so that trying the centre of the box earns nothing."""
    shifts = np.random.default_rng([dimensions, 7]).uniform(0.3, 0.65, dimensions) * half_width
    shifts[1::2] *= -1
    return [(shift - half_width, shift + half_width) for shift in shifts.tolist()]


def ackley(dimensions: int, budget: int) -> Problem:
    def function(x: Array) -> float:
        funnel = 20 * np.exp(-0.2 * np.sqrt(np.mean(x**2)))
        return float(20 + np.e - funnel - np.exp(np.mean(np.cos(2 * np.pi * x))))

    return box(f"ackley_{dimensions}d", off_centre(dimensions, 16), function, 0.0, budget)


def levy(dimensions: int, budget: int) -> Problem:
    def function(x: Array) -> float:
        w = x / 4  # the usual form, moved so that its optimum is at the origin
        ripples = np.sum(w[:-1] ** 2 * (1 + 10 * np.sin(np.pi * w[:-1] + 1) ** 2))
        last = w[-1] ** 2 * (1 + np.sin(2 * np.pi * w[-1]) ** 2)
        return float(np.sin(np.pi * w[0]) ** 2 + ripples + last)

    return box(f"levy_{dimensions}d", off_centre(dimensions, 10), function, 0.0, budget)


def hartmann6(budget: int, idle: int = 0) -> Problem:
    """`idle` adds parameters that have no effect."""
    heights = np.array([1, 1.2, 3, 3.2])
    widths = np.array(
        [
            [10, 3, 17, 3.5, 1.7, 8],
            [0.05, 10, 17, 0.1, 8, 14],
            [3, 3.5, 1.7, 10, 17, 8],
            [17, 8, 0.05, 10, 0.1, 14],
        ]
    )
    centres = 1e-4 * np.array(
        [
            [1312, 1696, 5569, 124, 8283, 5886],
            [2329, 4135, 8307, 3736, 1004, 9991],
            [2348, 1451, 3522, 2883, 3047, 6650],
            [4047, 8828, 8732, 5743, 1091, 381],
        ]
    )

    def function(x: Array) -> float:
        return float(-heights @ np.exp(-np.sum(widths * (x[idle:] - centres) ** 2, axis=1)))

    name = "hartmann_6d" + (f"_in_{6 + idle}d" if idle else "")
    return box(name, [(0, 1)] * (6 + idle), function, -3.32237, budget, tolerance=1e-2)


def six_hump_camel(budget: int) -> Problem:
    def function(x: Array) -> float:
        a, b = x
        return float((4 - 2.1 * a**2 + a**4 / 3) * a**2 + a * b + 4 * (b**2 - 1) * b**2)

    return box("camel_2d", [(-1, 3), (-2, 1.2)], function, -1.0316285, budget)


def styblinski_tang(dimensions: int, budget: int, noise: float = 0.0) -> Problem:
    def function(x: Array) -> float:
        return float(np.sum(x**4 - 16 * x**2 + 5 * x) / 2)

    name = f"styblinski_{dimensions}d" + ("_noisy" if noise else "")
    bounds, best = [(-5, 5)] * dimensions, -39.1661657 * dimensions
    return box(name, bounds, function, best, budget, noise=noise, tolerance=0.1 + noise / 10)


def edge(dimensions: int, pinned: int, budget: int) -> Problem:
    """A rotated, saturating bowl whose optimum has `pinned` parameters at a bound."""
    rng = np.random.default_rng([dimensions, pinned])
    sides = rng.choice([-1.0, 1.0], dimensions)
    optimum = sides * np.r_[np.ones(pinned), rng.uniform(0.3, 0.7, dimensions - pinned)]
    rotation, _ = np.linalg.qr(rng.normal(size=(dimensions, dimensions)))
    stretch = np.geomspace(0.7, 3, dimensions)[:, None] * rotation

    def function(x: Array) -> float:
        inset = np.abs(x - optimum)[:pinned].sum()
        return float(np.log1p(np.sum((stretch @ (x - optimum)) ** 2)) + 0.3 * inset)

    return box(f"edge_{dimensions}d", [(-1, 1)] * dimensions, function, 0.0, budget, tolerance=5e-3)
