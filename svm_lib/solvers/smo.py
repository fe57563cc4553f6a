"""Sequential minimal optimisation: plain loops, which numba compiles on first use.

All arrays are in the signed form of `svm_lib.dual`: coef = y∘alpha lies between lower and upper,
and wishes = target - K coef is minus the gradient.

No loop over the points has a branch, so the processor can take four or eight points at once.
"""

import numpy as np

from svm_lib.compiled import NOBODY, as_integer, compiled, position, ranked, spare_bits
from svm_lib.kernels import Matrix, Vector
from svm_lib.solvers.settings import PairSelector

FLAT = 1e-200  # Stands in for a curvature of zero, so that the step runs on to a bound.


@compiled
def keenest(wishes: Vector, coef: Vector, wall: Vector, direction: float) -> int:
    """The point keenest to rise (direction 1) or fall (-1) to its wall, or -1 if none can."""
    n, top = len(coef), NOBODY
    for k in range(n):
        urge = as_integer(direction * wishes[k])
        top = max(top, urge if direction * coef[k] < direction * wall[k] else NOBODY)
    first = n
    for k in range(n):
        is_top = as_integer(direction * wishes[k]) == top
        first = min(first, k if is_top & (direction * coef[k] < direction * wall[k]) else n)
    return first if first < n else -1


@compiled
def second_order_pair(
    K: Matrix,
    wishes: Vector,
    coef: Vector,
    lower: Vector,
    upper: Vector,
    diagonal: Vector | None = None,
) -> tuple[int, int]:
    """i is the point keenest to rise. j is the partner whose fall would gain the most."""
    i = keenest(wishes, coef, upper, 1.0)
    K_i, K_kk = K[i], diagonal_of(K) if diagonal is None else diagonal
    best, spare = NOBODY, spare_bits(len(coef))
    for k in range(len(coef)):
        slope = wishes[i] - wishes[k]
        curvature = max(K_kk[i] + K_kk[k] - 2 * K_i[k], FLAT)
        gain = ranked(slope**2 / curvature, k, spare)
        best = max(best, gain if (slope > 0) & (coef[k] > lower[k]) else NOBODY)
    return i, position(best, spare)


@compiled
def diagonal_of(K: Matrix) -> Vector:
    """The diagonal side by side in memory, where it is much quicker to read."""
    diagonal = np.empty(len(K))
    for k in range(len(K)):
        diagonal[k] = K[k, k]
    return diagonal


@compiled
def pair_step(
    K: Matrix, wishes: Vector, coef: Vector, lower: Vector, upper: Vector, i: int, j: int
) -> float:
    """Raise coef[i] and lower coef[j] by the best amount that the box allows, in place."""
    curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], FLAT)
    room_i, room_j = upper[i] - coef[i], coef[j] - lower[j]
    step = max(0.0, min((wishes[i] - wishes[j]) / curvature, room_i, room_j))
    coef[i] = upper[i] if step == room_i else coef[i] + step
    coef[j] = lower[j] if step == room_j else coef[j] - step
    for k in range(len(coef)):
        wishes[k] -= step * (K[i, k] - K[j, k])
    return step


@compiled
def floor_and_ceiling(
    wishes: Vector, coef: Vector, lower: Vector, upper: Vector
) -> tuple[float, float]:
    """The highest wish that can rise, and the lowest that can fall."""
    i, j = keenest(wishes, coef, upper, 1.0), keenest(wishes, coef, lower, -1.0)
    return (wishes[i] if i >= 0 else -np.inf), (wishes[j] if j >= 0 else np.inf)


@compiled
def disagreement(wishes: Vector, coef: Vector, lower: Vector, upper: Vector) -> float:
    """How far the floor on b stands above its ceiling. At the optimum, not at all."""
    floor, ceiling = floor_and_ceiling(wishes, coef, lower, upper)
    return floor - ceiling


@compiled
def run_pairs(
    K: Matrix,
    wishes: Vector,
    coef: Vector,
    lower: Vector,
    upper: Vector,
    tol: float,
    max_steps: int,
    select: PairSelector | None,
) -> int:
    """Step until the disagreement is at most tol, in place. Returns the number of steps."""
    diagonal = diagonal_of(K)
    for steps in range(max_steps):
        if select is None:
            i, j = second_order_pair(K, wishes, coef, lower, upper, diagonal)
        else:
            i, j = select(K, wishes, coef, lower, upper)
        if i < 0 or j < 0:
            return steps
        # Only when this pair nearly agrees is it worth a pass to check all the others.
        if wishes[i] - wishes[j] <= tol and disagreement(wishes, coef, lower, upper) <= tol:
            return steps
        pair_step(K, wishes, coef, lower, upper, i, j)
    return max_steps
