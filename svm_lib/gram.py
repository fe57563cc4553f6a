"""The kernel matrix K of the training rows, computed a block at a time and seldom held whole."""

from functools import cached_property

import numpy as np

from svm_lib.kernels import Indices, Kernel, Matrix, Vector
from svm_lib.resources import in_parallel, pieces

Selection = Indices | slice
EVERY = slice(None)
ONE_BLOCK = 2e7  # In multiplications, counting 20 for an exp. Any less is not worth sharing out.
BAND = 200  # Rows of a stored matrix that are computed together.
MIRROR_FEATURES = 30  # With fewer, an entry is quicker to compute again than to copy.


def combination(coef: Vector, rows: Matrix) -> Vector:
    """coef @ rows. If few rows count, it is quicker to copy those than to read them all."""
    if 4 * np.count_nonzero(coef) > len(coef):
        return coef @ rows
    (support,) = (coef != 0).nonzero()
    return coef[support] @ rows[support]


class Gram:
    """The kernel matrix of some prepared rows.

    A model is w = Σ coef_i φ(x_i). Its *weights* are w in whichever form can be stored. With the
    linear kernel that is the vector w. Otherwise φ is out of reach, and coef stands in for w.
    """

    def __init__(self, kernel: Kernel, data: Matrix) -> None:
        self.kernel, self.data = kernel, data

    def __len__(self) -> int:
        return len(self.data)

    @cached_property
    def diagonal(self) -> Vector:
        return self.kernel.diagonal(self.data)

    @cached_property
    def size(self) -> float:
        """A typical entry of K: the mean squared length of a point in feature space."""
        return float(self.diagonal.sum()) / len(self) or 1.0

    def block(self, rows: Selection, columns: Selection) -> Matrix:
        return self.kernel.block(self.data[rows], self.data[columns])

    def take(self, rows: Indices) -> "Gram":
        return gram_of(self.kernel, self.data.take(rows, axis=0))

    def stored(self) -> "Gram":
        """The same matrix computed once and held whole."""
        n, d = self.data.shape
        if n * n * (d + 20) <= ONE_BLOCK:
            return StoredGram(self.block(EVERY, EVERY))
        K = np.empty((n, n), self.data.dtype)

        def fill(band: slice) -> None:
            if d < MIRROR_FEATURES:
                K[band] = self.block(band, EVERY)
            else:
                part = K[band, : band.stop] = self.block(band, slice(band.stop))
                K[: band.start, band] = part[:, : band.start].T

        in_parallel(fill, pieces(n, min(BAND, 1 + n // 4))[::-1])
        return StoredGram(K)

    def rounded(self) -> "Gram":
        """The same matrix in single precision, where that is safe."""
        is_safe = self.kernel.survives_rounding(self.data, self.diagonal)
        return Gram(self.kernel, self.data.astype(np.float32)) if is_safe else self

    def weights(self, coef: Vector) -> Vector:
        return coef

    def scores(self, weights: Vector) -> Vector:
        """w · φ(x) for every row."""
        (support,) = (weights != 0).nonzero()
        return self.kernel.sums(weights[support], self.data[support], self.data)

    def squared_norm(self, weights: Vector, scores: Vector) -> float:
        """‖w‖²."""
        return max(float(weights @ scores), 0.0)

    def drift(self, weights: Vector, coef: Vector) -> float:
        """How far the weights are from Σ coef_i φ(x_i), relative to the terms of that sum."""
        return 0.0


class LinearGram(Gram):
    """K = X Xᵀ. Here the weights are w itself, which stays exact when huge alphas cancel."""

    def weights(self, coef: Vector) -> Vector:
        return combination(coef, self.data)

    def scores(self, weights: Vector) -> Vector:
        return self.data @ weights

    def squared_norm(self, weights: Vector, scores: Vector) -> float:
        return float(weights @ weights)

    def drift(self, weights: Vector, coef: Vector) -> float:
        terms = np.abs(coef) @ np.sqrt(self.diagonal)
        return float(np.linalg.norm(weights - self.weights(coef)) / terms) if terms else 0.0


class StoredGram(Gram):
    """A kernel matrix that is held whole: a small one, or one that the user supplied."""

    def __init__(self, K: Matrix) -> None:
        super().__init__(Kernel(), np.ascontiguousarray(K))

    @cached_property
    def diagonal(self) -> Vector:
        return self.data.diagonal()

    def block(self, rows: Selection, columns: Selection) -> Matrix:
        if isinstance(rows, slice) or isinstance(columns, slice):
            return self.data[rows, columns]
        return self.data.take(rows[:, None] * len(self) + columns)

    def take(self, rows: Indices) -> Gram:
        runs = np.split(rows, np.flatnonzero(np.diff(rows) != 1) + 1)
        if len(runs) > 2:
            return StoredGram(self.block(rows, rows))
        # A pair of classes is two runs of rows, and slices are much quicker than indices.
        spans = [slice(run[0], run[-1] + 1) for run in runs]
        return StoredGram(np.block([[self.data[a, b] for b in spans] for a in spans]))

    def stored(self) -> Gram:
        return self

    def rounded(self) -> Gram:
        return self

    def scores(self, weights: Vector) -> Vector:
        return combination(weights, self.data)


def gram_of(kernel: Kernel, prepared: Matrix) -> Gram:
    """The kernel matrix of rows that `kernel.prepare` has prepared."""
    return LinearGram(kernel, prepared) if type(kernel) is Kernel else Gram(kernel, prepared)
