"""From multipliers to a model, and the proof that it is optimal. Nothing here trusts a solver."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svm_lib.dual import DualProblem
from svm_lib.kernels import Vector

ROUNDING = 1e-9


@dataclass(frozen=True)
class Certificate:
    """The true optimum lies between `dual` and `primal`, so `gap` bounds what could be gained."""

    primal: float
    dual: float
    gap: float
    relative_gap: float
    kkt_violation: float
    optimal: bool

    @staticmethod
    def of_all(parts: Sequence["Certificate"]) -> "Certificate":
        """One certificate for several QPs: objectives add up, and the worst error counts."""
        return Certificate(
            primal=sum(part.primal for part in parts),
            dual=sum(part.dual for part in parts),
            gap=sum(part.gap for part in parts),
            relative_gap=max(part.relative_gap for part in parts),
            kkt_violation=max(part.kkt_violation for part in parts),
            optimal=all(part.optimal for part in parts),
        )


@dataclass(frozen=True)
class Solution:
    """A model f(x) = w · φ(x) + b with its multipliers. `scores` is w · φ(x) on each row."""

    coef: Vector
    weights: Vector
    scores: Vector
    b: float
    certificate: Certificate


def intercept(problem: DualProblem, coef: Vector, scores: Vector) -> float:
    """The midpoint of the interval that the KKT conditions leave for b."""
    floor, ceiling = problem.intercept_range(coef, problem.wishes(scores))
    middle = (floor + ceiling) / 2
    # With one class, only a point whose alpha is at its bound may be left outside.
    return max(floor, middle) if problem.delta else middle


def certify(
    problem: DualProblem, coef: Vector, weights: Vector, scores: Vector, b: float, tol: float
) -> Certificate:
    """Measure the duality gap and the worst violation of any KKT condition."""
    gram, u, alpha = problem.gram, problem.u, problem.s * coef
    room = problem.s * (b - problem.wishes(scores))  # For a classifier, y f(x) - 1.
    slack = np.maximum(-room, 0)

    w_squared = gram.squared_norm(weights, scores)
    dual = -problem.p @ alpha - gram.squared_norm(problem.weights(coef), scores) / 2
    # A slack that is mere rounding is charged at alpha, or a huge C would magnify it.
    price = np.where(slack <= ROUNDING * problem.unit, alpha, u)
    primal = w_squared / 2 + price @ slack + problem.delta * b
    if slack.max() < 1 and (problem.p == -1).all():
        # A separating (w, b) can be stretched until no point needs slack.
        primal = min(primal, w_squared / 2 / (1 - slack.max()) ** 2)

    total = np.abs(alpha).sum() or 1.0
    violation = np.array(
        [
            (slack * (alpha < u)).max() / problem.unit,  # Only alpha = C may have slack.
            (room * (alpha > 0)).max() / problem.unit,  # Only alpha = 0 may have room to spare.
            np.maximum(-alpha, alpha - u).max() / total,
            abs(coef.sum() - problem.delta) / total,
            gram.drift(weights, problem.by_row(coef)),
        ]
    ).max()
    gap = primal - dual
    # A one-class objective can be exactly zero, so it is not a scale by itself.
    scale = max(abs(primal), abs(dual), problem.delta * problem.unit)
    relative_gap = gap / scale if 0 < scale < np.inf else gap
    allowed = max(tol, ROUNDING)
    optimal = bool(violation <= allowed and abs(relative_gap) <= allowed)
    return Certificate(
        float(primal), float(dual), float(gap), float(relative_gap), float(violation), optimal
    )


def conclude(
    problem: DualProblem, coef: Vector, tol: float, weights: Vector | None = None
) -> Solution:
    """Build the model from the multipliers, in double precision from the data, and certify it."""
    weights = problem.weights(coef) if weights is None else weights
    scores = problem.gram.scores(weights)
    b = intercept(problem, coef, scores)
    return Solution(coef, weights, scores, b, certify(problem, coef, weights, scores, b, tol))
