"""What the three estimators share: from the user's X to a kernel matrix, and back to scores."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_consistent_length
from sklearn.utils.validation import check_is_fitted, validate_data

from svm_lib.certificate import Certificate, Solution
from svm_lib.estimators import validation
from svm_lib.gram import EVERY, Gram, Selection, StoredGram, gram_of
from svm_lib.kernels import Indices, Kernel, Matrix, Polynomial, Vector, rbf_for, squared_norms
from svm_lib.resources import own_threads, require_memory
from svm_lib.solvers.settings import PairSelector, Run

KernelChoice = str | Callable[[Any, Any], Any]
NO_TARGET: Any = "no_validation"  # scikit-learn's way of saying that there is no y to check.


class BaseSVM(BaseEstimator):
    kernel: KernelChoice
    degree: int
    gamma: str | float
    coef0: float
    tol: float
    solver: str
    max_iter: int
    verbose: bool
    pair_selector: PairSelector | None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags

    @property
    def coef_(self) -> Matrix:
        """w, one row for each QP. Only the linear kernel has one."""
        check_is_fitted(self)
        if self._w is None:
            raise AttributeError('coef_ exists only with kernel="linear".')
        return self._w

    @contextmanager
    def _fitting(self) -> Iterator[None]:
        """A fit replaces the old model whole. One that fails or is interrupted leaves it be."""
        validation.check_parameters(vars(self))
        before = vars(self).copy()
        for name in before:
            if name.endswith("_") and not name.startswith("_"):
                delattr(self, name)
        try:
            with own_threads():
                yield
        except BaseException:
            self.__dict__ = before
            raise

    def _read(self, X: Any, y: Any = NO_TARGET, *, reset: bool) -> Any:
        """Validated X, or (X, y). A user's kernel may work on anything, such as strings."""
        if not reset and not hasattr(self, "certificate_"):
            check_is_fitted(self)
        validation.check_size(X)
        if callable(self.kernel) and not validation.is_table(X):
            samples = validation.as_samples(X)
            if y is NO_TARGET:
                return samples
            check_consistent_length(samples, y)
            return samples, validate_data(self, y=y, reset=reset)
        if validation.is_clean(X, 2, "d") and (
            y is NO_TARGET or (validation.is_clean(y, 1, "?ilqd") and len(y) == len(X))
        ):
            if reset:
                self.n_features_in_ = X.shape[1]
            width = getattr(self, "n_features_in_", None)
            if width == X.shape[1] and not hasattr(self, "feature_names_in_"):
                return X if y is NO_TARGET else (X, y)
        read = validate_data(self, X, y, reset=reset, dtype=np.float64, accept_sparse="csr")
        return validation.dense(read) if y is NO_TARGET else (validation.dense(read[0]), read[1])

    def _gram(self, X: Matrix, weight: Vector, kept: Indices, *, may_centre: bool = True) -> Gram:
        """The kernel matrix of the kept rows. Settles the kernel that predictions will use."""
        if self.kernel == "precomputed":
            if X.shape[0] != X.shape[1]:
                raise ValueError(f"A precomputed kernel must be a square matrix; got {X.shape}.")
            return StoredGram(validation.check_kernel_matrix(X[np.ix_(kept, kept)]))
        if len(kept) < len(X) or (kept[1:] < kept[:-1]).any():
            X, weight = X[kept], weight[kept]
        if callable(self.kernel):
            K = validation.call_kernel(self.kernel, X, X)
            return StoredGram(validation.check_kernel_matrix(K))

        with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
            mean = weight @ X / weight.sum()
            # Centring changes neither w nor any distance, and keeps K well conditioned.
            centred = self.kernel == "rbf" or (self.kernel == "linear" and may_centre)
            self._centre = mean if centred else np.zeros_like(mean)
            shifted = np.subtract(X, self._centre, order="C")  # The solvers read whole rows.
            if self.kernel == "linear":
                self._kernel = Kernel()
            elif self.kernel == "poly":
                self._kernel = Polynomial(self._gamma(X, weight, mean), self.degree, self.coef0)
            else:
                gamma = self._gamma(X, weight, mean)
                self._kernel = rbf_for(shifted, gamma, compiled=self.solver != "cvxopt")
            gram = gram_of(self._kernel, self._kernel.prepare(shifted))
            extent = max(shifted.max(), -shifted.min())
            if not 1e-140 < gram.size < 1e140 or not (extent == 0 or 1e-70 < extent < 1e70):
                raise ValueError(
                    "X or its kernel values are too large or too small for floating point. Scale "
                    "X with StandardScaler, or choose a moderate gamma and degree."
                )
        return gram

    def _gamma(self, X: Matrix, weight: Vector, mean: Vector) -> float:
        if self.gamma == "auto":
            self.gamma_ = 1 / X.shape[1]
        elif self.gamma == "scale":
            # Weighted, so that a weight of 2 is the same as a repeated row.
            spread = weight @ squared_norms(X - mean.mean()) / weight.sum()
            self.gamma_ = float(1 / spread) if np.ptp(X) > 0 else 1.0
        else:
            self.gamma_ = float(self.gamma)
        return self.gamma_

    def _run(self) -> Run:
        return Run(self.solver, self.tol, self.max_iter, self.verbose, self.pair_selector)

    def _keep(
        self,
        X: Matrix,
        support: Indices,
        dual_coef: Matrix,
        solutions: Sequence[Solution],
        runs: Sequence[Run],
    ) -> None:
        """Store the fitted model, and warn unless it is certified."""
        self.support_, self.support_vectors_, self.dual_coef_ = support, X[support], dual_coef
        self._b = self.intercept_ = np.array([solution.b for solution in solutions])
        self._w = None
        if self.kernel == "linear":
            self._w = np.array([solution.weights for solution in solutions])
            self.intercept_ = self._b - self._w @ self._centre
        self.n_iter_ = max(1, sum(run.iterations for run in runs))
        self.solver_ = " and ".join(sorted({run.solver for run in runs}))
        self.certificate_ = Certificate.of_all([solution.certificate for solution in solutions])
        if not self.certificate_.optimal:
            warnings.warn(self._shortfall(runs), ConvergenceWarning, stacklevel=3)

    def _shortfall(self, runs: Sequence[Run]) -> str:
        if any(run.is_spent for run in runs):
            cure = f"The solver stopped at max_iter={self.max_iter}. Raise it, or use -1."
        else:
            cure = "The likely cause is unscaled features: scale X with StandardScaler."
            if hasattr(self, "C"):
                cure += " If X is scaled already, lower C."
            if self.solver_ == "smo":
                cure += ' SMO is slow on such problems, so solver="cvxopt" may also help.'
        return (
            f"This fit is not certified optimal: its relative duality gap is "
            f"{self.certificate_.relative_gap:.1e} and its worst KKT violation is "
            f"{self.certificate_.kkt_violation:.1e}, where tol={self.tol:g}. {cure}"
        )

    def _kernel_sums(self, X: Matrix, parts: Sequence[Selection]) -> list[Matrix]:
        """Σ dual_coef · k(x, support vector) over each part of the support vectors."""
        terms = [(self.dual_coef_[:, part], part) for part in parts]
        if self.kernel == "precomputed":
            K = X[:, self.support_]
        elif callable(self.kernel) and len(self.support_):
            K = validation.call_kernel(self.kernel, X, self.support_vectors_)
        elif callable(self.kernel):
            K = np.empty((len(X), 0))
        else:
            queries = self._kernel.prepare(X - self._centre)
            support = self._kernel.prepare(self.support_vectors_ - self._centre)
            return [self._kernel.sums(coef, support[part], queries) for coef, part in terms]
        return [coef @ K[:, part].T for coef, part in terms]

    def _sum_kernels(self, X: Matrix) -> Matrix:
        return self._kernel_sums(X, [EVERY])[0]

    def _f(self, X: Any) -> Matrix:
        """f(x) for each row, with one column for each QP."""
        X = self._read(X, reset=False)
        require_memory(
            3 * 8 * len(X) * len(self._b),
            f"Scoring {len(X):,} rows with {len(self._b):,} SVMs",
            "Predict fewer rows at a time.",
        )
        with own_threads(), np.errstate(over="ignore", invalid="ignore"):
            scores = self._sum_kernels(X).T if self._w is None else (X - self._centre) @ self._w.T
        if not np.isfinite(scores).all():
            raise ValueError("f(x) overflows on these rows. Scale them as the training rows were.")
        return scores + self._b
