"""The linear system behind each Newton step, for a diagonal D of positive numbers:

(K + D) step + b = r,   Σ step = total.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from svm_lib.kernels import Matrix, Vector

NewtonSolver = Callable[[Vector, float], tuple[Vector, float]]


def cholesky_solver(M: Matrix) -> Callable[[Vector], Vector]:
    """Factorise M once. Where rounding has made it singular, lift its diagonal a little."""
    lifted = M
    for lift in (1e-14, 1e-12, 1e-10, 1e-8, 1e-6, 1e-4, 1e-2, 1):
        factor, failed = dpotrf(lifted.T, lower=True, clean=False)
        if not failed:
            return lambda r: dpotrs(factor, r, lower=True)[0]
        lifted = M + np.diag(lift * M.diagonal())
    raise ArithmeticError("The Newton system is not positive definite.")


def dense_solver(K: Matrix, D: Vector) -> NewtonSolver:
    """Factorise the n-by-n system: O(n³)."""
    # Σ step is fixed, so a constant added to K only shifts b. It keeps M well conditioned.
    shift = K.trace() / len(K)
    M = K + shift
    M.flat[:: len(M) + 1] += D
    inverse = cholesky_solver(M)
    of_ones = inverse(np.ones(len(M)))

    def solve(r: Vector, total: float) -> tuple[Vector, float]:
        of_r = inverse(r)
        b = (of_r.sum() - total) / of_ones.sum()
        return of_r - b * of_ones, b + shift * total

    return solve


def low_rank_solver(X: Matrix, D: Vector) -> NewtonSolver:
    """With K = X Xᵀ, solve for the d + 1 unknowns w = Xᵀ step and b instead: O(n d²)."""
    root = 1 / np.sqrt(D)
    Z = np.column_stack([X, np.ones(len(X))])
    Z *= root[:, None]
    inverse = cholesky_solver(Z.T @ Z + np.diag(np.append(np.ones(X.shape[1]), 0)))

    def solve(r: Vector, total: float) -> tuple[Vector, float]:
        right_side = (root * r) @ Z
        right_side[-1] -= total
        w_and_b = inverse(right_side)
        return root * (root * r - Z @ w_and_b), w_and_b[-1]

    return solve


def twin_solver(solver_of: Callable[[Vector], NewtonSolver], D: Vector) -> NewtonSolver:
    """Regression has two variables for each row. K sees only their sum, so solve for that."""
    first, second = D.reshape(2, -1)
    both = first + second
    solve_for_sums = solver_of(first * (second / both))

    def solve(r: Vector, total: float) -> tuple[Vector, float]:
        r_first, r_second = r.reshape(2, -1)
        sums, b = solve_for_sums((second * r_first + first * r_second) / both, total)
        lead = r_first - r_second
        return np.concatenate([(second * sums + lead) / both, (first * sums - lead) / both]), b

    return solve
