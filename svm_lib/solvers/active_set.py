"""The exact finish. Once we know which alphas are free, the KKT conditions are linear equations."""

import numpy as np

from svm_lib.certificate import ROUNDING
from svm_lib.dual import DualProblem
from svm_lib.gram import LinearGram
from svm_lib.kernels import Vector
from svm_lib.solvers.linear_systems import dense_solver, low_rank_solver
from svm_lib.solvers.settings import Run

EPSILON = float(np.finfo(float).eps)
MOST_WORK = 1e11  # In floating-point operations: a few seconds.
ROUND_OVERHEAD = 1e7
MOST_FREE = 4000


def average(values: Vector) -> float:
    return values.sum() / len(values)  # A third of the time of .mean() on a short vector.


def finish(problem: DualProblem, coef: Vector, run: Run) -> tuple[Vector, Vector]:
    """Improve nearly optimal coefficients until they are exact. Returns them and their weights.

    Each round solves for the step that puts every free point on its margin. If a bound blocks the
    step, that point stops being free. If not, the point that most wants to leave its bound is
    freed. The objective never rises, so running out of rounds loses nothing.
    """
    gram, rows, lower, upper = problem.gram, problem.rows, problem.lower, problem.upper
    coef = problem.made_feasible(coef)
    weights = problem.weights(coef)
    scores = gram.scores(weights)
    is_free = problem.is_free(coef)
    work, idle_rounds, blocked, is_crowded = 0.0, 0, False, False

    while work < MOST_WORK and idle_rounds < 30 and not run.is_spent:
        wishes = problem.wishes(scores)
        floor, ceiling = problem.intercept_range(coef, wishes)
        noise = EPSILON * (2000 * np.abs(scores).max() + 8 * abs(floor))
        # A crowd on the margin gives up its last digits only one point at a time.
        if floor - ceiling <= (max(noise, ROUNDING * problem.unit / 2) if is_crowded else noise):
            break
        if not blocked:
            urge = wishes - (average(wishes[is_free]) if is_free.any() else (floor + ceiling) / 2)
            keenest = np.maximum(urge * (coef < upper), -urge * (coef > lower)).argmax()
            idle_rounds = idle_rounds + 1 if is_free[keenest] else 0
            is_free[keenest] = True
        (free,) = is_free.nonzero()
        width = gram.data.shape[1]
        is_crowded = isinstance(gram, LinearGram) and len(free) > 2 * width + 200
        if len(free) > MOST_FREE and not is_crowded:
            break

        # Where K is singular a ridge sends the step far along the flat direction, to a bound.
        size = np.full(len(free), gram.diagonal[rows[free]].max() or gram.size)
        if is_crowded:
            # Many steps would do. Points move in proportion to their room, so few are blocked.
            room = np.minimum(upper[free] - coef[free], coef[free] - lower[free])
            share = np.where(room > 0, room / (room.max() or 1), 1)
            solve = low_rank_solver(gram.data[rows[free]], 1e-9 * size / np.maximum(share, 1e-12))
            work += len(coef) * (50 * width + 1000) + len(free) * width**2
        else:
            solve = dense_solver(gram.block(rows[free], rows[free]), 20 * EPSILON * size)
            work += len(free) ** 3 / 3 + 50 * len(coef) * len(free)
        step, _ = solve(wishes[free] - average(wishes[free]), 0.0)
        step -= average(step)  # Rounding must not change Σ coef.
        wall = np.where(step > 0, upper[free], lower[free])
        with np.errstate(all="ignore"):
            allowed = np.where(step != 0, (wall - coef[free]) / step, np.inf)
        taken = min(allowed.min(), 1)

        change = np.zeros(len(coef))
        change[free] = taken * step
        coef = problem.clipped(coef + change)
        if blocked := taken < 1:
            stopped = allowed <= taken  # Repeated rows reach their walls together.
            coef[free[stopped]], is_free[free[stopped]] = wall[stopped], False
            blocked = bool(is_free.sum() > 1)
        # Adding the change, rather than starting afresh, keeps w exact when the alphas are huge.
        shift = problem.weights(change)
        weights, scores = weights + shift, scores + gram.scores(shift)

        work += ROUND_OVERHEAD
        run.report(f"exact finish, KKT violation {(floor - ceiling) / 2 / problem.unit:.1e}")
    return problem.snapped(coef), weights
