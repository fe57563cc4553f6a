"""Linear models on many rows: round off the hinge's corner, and use Newton's method on (w, b).

With the corner rounded over a band of width h, each coefficient follows from f(x) alone: it is
on a bound outside the band, and in proportion inside. Only the few points in the band shape the
Newton step. Each round centres the band on the last round's coefficients and narrows it (the
augmented Lagrangian method), and sets aside the points that are far from it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from svm_lib.dual import DualProblem
from svm_lib.gram import combination
from svm_lib.kernels import Matrix, Vector
from svm_lib.solvers.linear_systems import cholesky_solver
from svm_lib.solvers.settings import Run

ROUNDS = 14
STEPS_PER_ROUND = 80
NARROWING = 3
REACH = 2  # In band widths. A point that is set aside wrongly comes back in the next round.
CURVATURE_ROWS = 20  # For each feature. More would refine the step but hardly change it.


@dataclass
class Band:
    """The points near the margin. Their coefficients are `wanted`, clipped to the box."""

    Z: Matrix  # Their rows of X, each with a 1 for b.
    lower: Vector
    upper: Vector
    wanted: Vector
    rate: Vector  # How fast `wanted` falls as f(x) rises.

    def coef(self, fall: Vector | float = 0.0) -> Vector:
        return np.minimum(np.maximum(self.wanted - fall, self.lower), self.upper)

    def hessian(self, coef: Vector) -> Matrix:
        (inside,), size = (coef == self.wanted).nonzero(), self.Z.shape[1]
        stride = 1 + len(inside) // (CURVATURE_ROWS * (size + 20))
        sample = inside[::stride]
        scaled = self.Z.take(sample, axis=0) * np.sqrt(stride * self.rate[sample, None])
        hessian = scaled.T @ scaled
        hessian.flat[: -1 : size + 1] += 1
        hessian[-1, -1] += 1e-6 * self.rate[0]  # Or an empty band would make b's step infinite.
        return hessian

    def newton_step(self, gradient: Vector, coef: Vector) -> tuple[Vector, Vector, float]:
        """The step in (w, b), the rise in f, and the share of them that is worth taking."""
        step = cholesky_solver(self.hessian(coef))(-gradient)
        rise = (self.Z @ step.astype(self.Z.dtype)).astype(float, copy=False)
        fall, start, bend = self.rate * rise, gradient @ step, step[:-1] @ step[:-1]
        slopes = {0.0: float(start)}  # Kept, because brentq asks for both ends again.

        def slope(t: float) -> float:
            if t not in slopes:
                slopes[t] = start + t * bend - (self.coef(t * fall) - coef) @ rise
            return slopes[t]

        if not start < 0 or slope(1.0) <= -start / 4:
            return step, rise, 1.0
        return step, rise, brentq(slope, 0, 1, rtol=0.4, disp=False)


def precision(problem: DualProblem) -> type:
    """Single precision halves the memory that a step reads. Each round starts from exact sums."""
    scales = problem.gram.size, problem.unit, problem.u.max()
    is_moderate = all(1e-12 < scale < 1e12 for scale in scales)
    return np.float32 if problem.forgives_rounding and is_moderate else np.float64


def solve(problem: DualProblem, run: Run) -> Vector:
    """Coefficients close enough to the optimum for the exact finish to take over."""
    gram, reach = problem.gram, np.minimum(problem.u, problem.delta or np.inf)
    Z = np.ones((len(gram), gram.data.shape[1] + 1), precision(problem))
    Z[:, :-1] = gram.data
    line, is_w = np.zeros(Z.shape[1]), np.arange(Z.shape[1]) < Z.shape[1] - 1  # w, then b.
    coef, counted = np.zeros((2, len(problem.s)))
    weights = problem.weights(counted)
    h, was_free = 2 * problem.unit, problem.is_free(coef)
    for _ in range(ROUNDS):
        rate = reach / h
        wanted = coef + rate * (problem.wishes(gram.scores(line[:-1])) - line[-1])
        previous, coef = coef, problem.clipped(wanted)
        (near,) = ((coef != previous) | (np.abs(wanted - coef) <= REACH * reach)).nonzero()
        if len(near) == 0:
            break
        rows = Z if len(near) == len(coef) == len(Z) else Z.take(problem.rows[near], axis=0)
        band = Band(rows, problem.lower[near], problem.upper[near], wanted[near], rate[near])
        # Later rounds change few coefficients, so only those rows are read.
        weights, counted = weights + problem.weights(coef - counted), coef.copy()
        gradient = np.append(line[:-1] - weights, problem.delta - coef.sum())
        own = coef[near]
        for _ in range(run.allowance(STEPS_PER_ROUND)):
            run.iterations += 1
            step, rise, t = band.newton_step(gradient, own)
            line += t * step
            band.wanted -= t * band.rate * rise
            before, own = own, band.coef()
            if np.abs(rise).max() < h / 3:
                break
            gradient += t * step * is_w - combination((own - before).astype(Z.dtype), rows)
        else:
            if h < problem.unit / 10:  # Too narrow for Newton's method, so the last round is best.
                return previous
        coef[near] = own
        del band, rows  # They may be larger than X, so free them before the next are made.
        is_free = problem.is_free(coef)
        run.report(f"Newton step, {is_free.sum():,} points in the band")
        # The exact finish can mend a few wrong guesses sooner than another round could.
        has_settled = (
            np.count_nonzero(is_free != was_free) <= 3 + min(is_free.sum(), len(line)) / 20
        )
        if has_settled and h < problem.unit / 10:
            break
        h, was_free = h / NARROWING, is_free
    return coef
