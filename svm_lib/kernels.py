"""The kernels. Each computes a block of K from one matrix product."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from svm_lib.resources import in_parallel, pieces, tiles

Vector = NDArray[Any]
Matrix = NDArray[Any]
Indices = NDArray[np.intp]


def squared_norms(X: Matrix) -> Vector:
    """The squared length of each row."""
    return np.einsum("ij,ij->i", X, X)


@cache
def quick_exp() -> Callable[[Matrix], Matrix]:
    from svm_lib.exponential import exp_in_place  # Imports numba, so not before it is needed.

    return exp_in_place


@dataclass(frozen=True)
class Kernel:
    """The linear kernel, a · b. The others change how rows are prepared and multiplied."""

    def prepare(self, X: Matrix) -> Matrix:
        """The rows in the form that `block` takes. This is done once for each data set."""
        return X

    def block(self, A: Matrix, B: Matrix) -> Matrix:
        """k(a, b) for prepared rows. It is quickest with the smaller set first."""
        return A @ B.T

    def diagonal(self, A: Matrix) -> Vector:
        return squared_norms(A)

    def survives_rounding(self, A: Matrix, diagonal: Vector) -> bool:
        """Would single precision keep about five digits of K?"""
        return bool(1e-12 < diagonal.max() < 1e12)

    def __call__(self, A: Matrix, B: Matrix) -> Matrix:
        """The matrix of k(a, b) for every row a of A and b of B."""
        return self.block(self.prepare(A), self.prepare(B))

    def sums(self, coef: Matrix, A: Matrix, B: Matrix) -> Matrix:
        """coef @ block(A, B), one cache-sized tile at a time."""
        total = np.zeros((*coef.shape[:-1], len(B)))
        bands = pieces(len(A), 256)

        def add_tiles(columns: slice) -> None:
            for rows in bands:
                total[..., columns] += coef[..., rows] @ self.block(A[rows], B[columns])

        in_parallel(add_tiles, tiles(min(len(A), 256), len(B)))
        return total


@dataclass(frozen=True)
class Polynomial(Kernel):
    """(gamma a · b + coef0) ** degree."""

    gamma: float
    degree: int
    coef0: float

    def prepare(self, X: Matrix) -> Matrix:
        return np.column_stack([np.sqrt(self.gamma) * X, np.full(len(X), np.sqrt(self.coef0))])

    def block(self, A: Matrix, B: Matrix) -> Matrix:
        products = A @ B.T
        if not 2 <= self.degree <= 10:
            return products**self.degree
        power = products * products
        for _ in range(self.degree - 2):  # A few products are far quicker than a general power.
            power *= products
        return power

    def diagonal(self, A: Matrix) -> Vector:
        return squared_norms(A) ** self.degree


@dataclass(frozen=True)
class RBF(Kernel):
    """exp(-gamma ‖a - b‖²), expanded as exp(2 gamma a · b - gamma ‖a‖² - gamma ‖b‖²)."""

    gamma: float
    compiled: bool = False

    def prepare(self, X: Matrix) -> Matrix:
        A = np.empty((len(X), X.shape[1] + 2))
        np.multiply(X, np.sqrt(2 * self.gamma), out=A[:, :-2])
        A[:, -2], A[:, -1] = -self.gamma * squared_norms(X), 1
        return A

    def block(self, A: Matrix, B: Matrix) -> Matrix:
        # With these columns swapped, each row's squared length meets the other row's 1.
        swapped = A.copy()
        swapped[:, -2:] = A[:, :-3:-1]
        exponents = swapped @ B.T
        if not self.compiled:
            return np.exp(exponents, out=exponents)
        return quick_exp()(exponents)

    def diagonal(self, A: Matrix) -> Vector:
        return np.ones(len(A))

    def survives_rounding(self, A: Matrix, diagonal: Vector) -> bool:
        return bool(A[:, -2].min() > -300)


@dataclass(frozen=True)
class NarrowRBF(Kernel):
    """The RBF kernel from differences: slower, but exact where the expansion cancels badly."""

    gamma: float

    def block(self, A: Matrix, B: Matrix) -> Matrix:
        return np.exp(-self.gamma * cdist(A, B, "sqeuclidean"))

    def diagonal(self, A: Matrix) -> Vector:
        return np.ones(len(A))

    def survives_rounding(self, A: Matrix, diagonal: Vector) -> bool:
        return False


def rbf_for(X: Matrix, gamma: float, compiled: bool) -> Kernel:
    """The quicker form of the RBF kernel, unless it would lose over four digits on X."""
    return RBF(gamma, compiled) if gamma * squared_norms(X).max() < 1e4 else NarrowRBF(gamma)
