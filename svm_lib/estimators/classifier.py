"""Classification: one QP for two classes, and one for each pair when there are more."""

import warnings
from dataclasses import replace
from itertools import combinations
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets

from svm_lib import dual, solvers
from svm_lib.certificate import Solution
from svm_lib.estimators.base import BaseSVM, KernelChoice
from svm_lib.estimators.validation import check_labels_present, check_weights, penalties
from svm_lib.gram import Gram
from svm_lib.kernels import Indices, Matrix, Vector
from svm_lib.resources import in_parallel, require_memory
from svm_lib.separability import NotSeparableError
from svm_lib.solvers.settings import PairSelector, Run

# Smaller pairs spend their time in Python, which threads cannot share. Larger ones take turns, so
# that only one row cache exists.
SHARED_CLASS_SIZES = range(150, 2000)
SHARED_LINEAR_FEATURES = 40


def tally(pairwise: Matrix, n_classes: int) -> Matrix:
    """Each class's votes, plus under a third of a vote for its total score, to break ties."""
    votes, confidence = np.zeros((2, n_classes, len(pairwise)))
    for f, (first, second) in zip(pairwise.T, combinations(range(n_classes), 2), strict=True):
        votes[first] += f >= 0
        votes[second] += f < 0
        confidence[first] += f
        confidence[second] -= f
    return (votes + confidence / (3 * (np.abs(confidence) + 1))).T


def check_class_count(n_classes: int, n_rows: int) -> None:
    if n_classes < 2:
        raise ValueError(
            f"A classifier needs at least two classes, but y has {n_classes} class "
            "among the rows of positive weight. For one class, use SVMOutlierDetector."
        )
    purpose = f"One SVM for each pair of {n_classes:,} classes"
    advice = "If y is a quantity, use SVMRegressor. Otherwise merge the rare classes."
    require_memory(n_classes * (40 * n_rows + 1000 * n_classes), purpose, advice)
    if n_classes > max(20, n_rows / 3):
        warnings.warn(f"{purpose} is a lot for {n_rows:,} rows. {advice}", stacklevel=3)


class SVMClassifier(ClassifierMixin, BaseSVM):
    """A support vector classifier with the parameters of scikit-learn's `SVC`.

    Parameters
    ----------
    C : float, default=1.0
        The price of one unit of slack. `np.inf` asks for a hard margin.
    kernel : {"linear", "poly", "rbf", "precomputed"} or callable, default="rbf"
        A callable takes two sets of samples, which may be strings, and returns their matrix.
    degree, gamma, coef0
        The kernels are (gamma a · b + coef0) ** degree and exp(-gamma ‖a - b‖²).
    tol : float, default=1e-3
        The largest KKT violation and relative duality gap that count as optimal.
    class_weight : dict or "balanced", optional
        Multiplies C for each class.
    solver : {"auto", "cvxopt", "smo"}, default="auto"
    max_iter : int, default=-1
        A limit on each QP's iterations. -1 leaves it to the built-in limit.
    verbose : bool, default=False
        Show progress once a second.
    pair_selector : callable, optional
        Your own `select(K, wishes, coef, lower, upper) -> (i, j)` for SMO.

    Attributes
    ----------
    classes_, support_, support_vectors_, n_support_, dual_coef_, coef_, intercept_
        As in `SVC`, except that support vectors are in the order of the training rows.
    alpha_, margin_
        With two classes: each training row's multiplier, and the margin's width 2/‖w‖.
    certificate_ : Certificate
        The primal and dual objectives, their gap, and the worst KKT violation.
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: KernelChoice = "rbf",
        degree: int = 3,
        gamma: str | float = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        class_weight: dict[Any, float] | str | None = None,
        solver: str = "auto",
        max_iter: int = -1,
        verbose: bool = False,
        pair_selector: PairSelector | None = None,
    ) -> None:
        self.C, self.class_weight = C, class_weight
        self.kernel, self.degree, self.gamma, self.coef0 = kernel, degree, gamma, coef0
        self.tol, self.solver, self.max_iter = tol, solver, max_iter
        self.verbose, self.pair_selector = verbose, pair_selector

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Find the widest margin. A row of weight 2 counts as two rows, and of weight 0 as none."""
        with self._fitting():
            check_labels_present(y)
            X, y = self._read(X, y, reset=True)
            if y.dtype.kind not in "biuU" and (y.dtype.kind != "f" or (y != y.round()).any()):
                check_classification_targets(y)  # Slow, so only for labels that might not pass.
            weight = check_weights(sample_weight, len(y))
            share = weight * self._class_weights(y, weight)
            kept = np.flatnonzero(share)
            self.classes_, labels = np.unique(y[kept], return_inverse=True)
            n_classes = len(self.classes_)
            check_class_count(n_classes, len(kept))
            if n_classes > 2:  # Put each class's rows side by side.
                by_class = np.argsort(labels, kind="stable")
                kept, labels = kept[by_class], labels[by_class]
            gram = self._gram(X, weight, kept)
            solutions, runs, dual_coef = self._solve_pairs(
                gram, labels, penalties(self.C, share[kept])
            )
            support = np.flatnonzero(dual_coef.any(axis=0))
            support = support[np.argsort(kept[support])]
            self._support_labels = labels[support]
            self.n_support_ = np.bincount(self._support_labels, minlength=n_classes)
            if n_classes == 2:
                self.alpha_ = np.zeros(len(y))
                self.alpha_[kept] = np.abs(dual_coef[0])
                norm = np.sqrt(gram.squared_norm(solutions[0].weights, solutions[0].scores))
                self.margin_ = float(2 / norm) if norm else np.inf
            self._keep(X, kept[support], dual_coef[:, support], solutions, runs)
        return self

    def _class_weights(self, y: Vector, weight: Vector) -> Vector:
        factors = np.ones(len(y))
        if self.class_weight is not None:
            counted = weight > 0
            classes, labels = np.unique(y[counted], return_inverse=True)
            factors[counted] = compute_class_weight(
                self.class_weight, classes=classes, y=y[counted], sample_weight=weight[counted]
            )[labels]
        return factors

    def _solve_pairs(
        self, gram: Gram, labels: Indices, C: Vector
    ) -> tuple[list[Solution], list[Run], Matrix]:
        """Solve every pair of classes. Row r of the result holds each point's r-th rival."""
        names, settings = self.classes_, self._run()
        if len(names) > 2 and self.kernel != "linear" and solvers.is_worth_storing(gram):
            gram = gram.stored()  # Each class's own block serves all of its pairs.
        dual_coef = np.zeros((len(names) - 1, len(labels)))

        def solve_pair(pair: tuple[int, int]) -> tuple[Solution, Run]:
            first, second = pair
            rows = np.flatnonzero((labels == first) | (labels == second))
            # As in SVC: the second of two classes is positive, but the first of a pair among many.
            positive = second if len(names) == 2 else first
            y = np.where(labels[rows] == positive, 1.0, -1.0)
            pair_gram = gram if len(names) == 2 else gram.take(rows)
            label = "" if len(names) == 2 else f"{names[first]} against {names[second]}: "
            run = replace(settings, label=label)
            try:
                solution = solvers.solve(dual.classification(pair_gram, y, C[rows]), run)
            except NotSeparableError as error:
                raise NotSeparableError(f"{label}{error}") from None
            dual_coef[np.where(labels[rows] == first, second - 1, first), rows] = solution.coef
            return solution, run

        pairs = list(combinations(range(len(names)), 2))
        side_by_side = (
            int(np.bincount(labels).max()) in SHARED_CLASS_SIZES
            and (self.kernel != "linear" or gram.data.shape[1] >= SHARED_LINEAR_FEATURES)
            and self.pair_selector is None
        )
        solved = in_parallel(solve_pair, pairs) if side_by_side else list(map(solve_pair, pairs))
        return [solution for solution, _ in solved], [run for _, run in solved], dual_coef

    def _sum_kernels(self, X: Matrix) -> Matrix:
        n_classes = len(self.classes_)
        if n_classes == 2:
            return super()._sum_kernels(X)
        # Each kernel value is computed once, and serves all the pairs of its class.
        members = [np.flatnonzero(self._support_labels == label) for label in range(n_classes)]
        sums = self._kernel_sums(X, members)
        pairs = combinations(range(n_classes), 2)
        return np.array([sums[i][j - 1] + sums[j][i] for i, j in pairs])

    def pairwise_decision_function(self, X: Any) -> Matrix:
        """f(x) for the pairs (0, 1), (0, 2), ..., (1, 2), ...; positive favours the first class."""
        f = self._f(X)
        return -f if len(self.classes_) == 2 else f

    def decision_function(self, X: Any) -> Matrix:
        """With two classes f(x), positive for `classes_[1]`. With more, each class's tally."""
        f = self._f(X)
        return f[:, 0] if len(self.classes_) == 2 else tally(f, len(self.classes_))

    def predict(self, X: Any) -> Vector:
        """The class that `decision_function` favours. An exact tie goes to the earlier class."""
        scores = self.decision_function(X)
        return self.classes_[
            (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        ]
