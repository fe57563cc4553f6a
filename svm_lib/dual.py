"""The one quadratic program behind every model, and its three builders.

    minimise ½ aᵀQa + pᵀa   subject to   sᵀa = delta,  0 <= a <= u,   where Q = (ssᵀ)∘K.

The solvers work with the signed multipliers coef = s∘a, in which the signs disappear:

    minimise ½ coefᵀ K coef - targetᵀ coef   subject to   Σ coef = delta,  lower <= coef <= upper.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svm_lib.gram import Gram
from svm_lib.kernels import Indices, Vector


@dataclass(frozen=True)
class DualProblem:
    """The QP above. `unit` is the size of a meaningful change in f(x); tolerances scale by it."""

    gram: Gram
    s: Vector
    p: Vector
    u: Vector
    delta: float
    unit: float

    @cached_property
    def rows(self) -> Indices:
        """The training row of each variable. Regression has two variables for each row."""
        return np.arange(len(self.s)) % len(self.gram)

    @cached_property
    def target(self) -> Vector:
        """The value of f(x) that puts each point exactly on its margin."""
        return -self.s * self.p

    @cached_property
    def lower(self) -> Vector:
        return np.minimum(self.s * self.u, 0)

    @cached_property
    def upper(self) -> Vector:
        return np.maximum(self.s * self.u, 0)

    @cached_property
    def is_hard(self) -> bool:
        return bool(np.isinf(self.u).any())

    @cached_property
    def stiffness(self) -> float:
        """C without its units: how many times over the largest alpha could move f by `unit`."""
        return float(min(self.u.max(), self.delta or np.inf)) * self.gram.size / self.unit

    @property
    def forgives_rounding(self) -> bool:
        """May a search use single precision? Its errors are multiplied by the alphas."""
        return self.stiffness <= 1e4

    def softened(self, stiffness: float) -> "DualProblem":
        """The same problem with C lowered, if need be, to the given stiffness."""
        if self.stiffness <= stiffness or self.delta:  # A one-class model has no C to lower.
            return self
        shares = np.ones(len(self.u)) if self.is_hard else self.u / self.u.max()
        return replace(self, u=shares * stiffness * self.unit / self.gram.size)

    def by_row(self, coef: Vector) -> Vector:
        """The coefficient of each training row in f(x)."""
        n = len(self.gram)
        return coef if len(coef) == n else coef[:n] + coef[n:]

    def weights(self, coef: Vector) -> Vector:
        return self.gram.weights(self.by_row(coef))

    def wishes(self, scores: Vector) -> Vector:
        """The intercept that each point wishes for: the b that would put it on its margin."""
        return (self.target.reshape(-1, len(scores)) - scores).ravel()

    def intercept_range(self, coef: Vector, wishes: Vector) -> tuple[float, float]:
        """The KKT conditions say floor <= b <= ceiling. Short of the optimum, floor is higher."""
        floor = float(np.where(coef < self.upper, wishes, -np.inf).max())
        ceiling = float(np.where(coef > self.lower, wishes, np.inf).min())
        return (floor if floor > -np.inf else ceiling), (ceiling if ceiling < np.inf else floor)

    def is_free(self, coef: Vector) -> Vector:
        """Which coefficients lie strictly between their bounds?"""
        return (self.lower < coef) & (coef < self.upper)

    def clipped(self, coef: Vector) -> Vector:
        return np.minimum(np.maximum(coef, self.lower), self.upper)  # Quicker than np.clip.

    def made_feasible(self, coef: Vector) -> Vector:
        """`coef` moved into its box and onto Σ coef = delta, the keenest points moving first."""
        coef = self.clipped(coef)
        shortfall = self.delta - coef.sum()
        if abs(shortfall) <= 1e-14 * np.abs(coef).sum():
            return coef
        wishes = self.wishes(self.gram.scores(self.weights(coef)))
        end = self.upper if shortfall > 0 else self.lower
        reluctance = np.where(coef != end, -np.sign(shortfall) * wishes, np.inf)
        # A point on a bound has its whole box to cross, so only the first few need sorting.
        enough = np.count_nonzero(self.is_free(coef)) + abs(shortfall) / self.u.min()
        last = int(min(len(coef) - 1, enough))
        (few,) = (reluctance <= np.partition(reluctance, last)[last]).nonzero()
        order = few[np.argsort(reluctance[few], kind="stable")]
        room = np.abs(end[order] - coef[order])
        filled = np.searchsorted(np.cumsum(room), abs(shortfall))
        coef[order[:filled]] = end[order[:filled]]
        coef[order[filled : filled + 1]] += self.delta - coef.sum()
        return self.snapped(coef)

    def snapped(self, coef: Vector) -> Vector:
        """`coef` with anything that is within rounding of a bound put exactly on it."""
        alpha = self.s * coef
        rounding = 1e-13 * np.minimum(self.u, alpha.max())
        alpha = np.where(alpha <= rounding, 0, np.where(alpha >= self.u - rounding, self.u, alpha))
        return self.s * alpha


def classification(gram: Gram, y: Vector, C: Vector) -> DualProblem:
    """Labels y are -1 or +1. C holds each row's penalty: infinity for a hard margin."""
    return DualProblem(gram, s=y, p=-np.ones(len(y)), u=C, delta=0.0, unit=1.0)


def regression(gram: Gram, t: Vector, C: Vector, epsilon: float) -> DualProblem:
    """One variable for each target's place above the tube, then one for its place below."""
    s = np.repeat([1.0, -1.0], len(t))
    p = np.concatenate([epsilon - t, epsilon + t])
    return DualProblem(gram, s, p, u=np.tile(C, 2), delta=0.0, unit=target_unit(t, epsilon))


def one_class(gram: Gram, weight: Vector, nu: float) -> DualProblem:
    """At most a share nu of the total weight may fall outside."""
    s, p, delta = np.ones(len(weight)), np.zeros(len(weight)), nu * float(weight.sum())
    return DualProblem(gram, s, p, u=weight, delta=delta, unit=score_unit(gram, weight, delta))


def target_unit(t: Vector, epsilon: float) -> float:
    """A typical target's distance from the median."""
    deviations = np.abs(t - np.median(t))
    # Deviations inside the tube, or in a vanishing tail, say nothing about the targets' scale.
    negligible = max(epsilon, 1e-6 * np.quantile(deviations, 0.99), 1e-15 * deviations.max())
    telling = deviations[deviations > negligible]
    return float(np.median(telling)) if len(telling) else epsilon or 1.0


def score_unit(gram: Gram, weight: Vector, delta: float) -> float:
    """What one point adds to a one-class score, or less if the scores hardly vary."""
    # Far from the origin, or with a tiny gamma, f varies much less than K's size suggests.
    sample = np.arange(0, len(gram), 1 + len(gram) // 100)
    variation = max(float(gram.block(sample, sample).std()), 1e-9 * gram.size)
    return min(float(weight.mean()) * gram.size, delta * variation)
