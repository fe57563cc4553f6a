"""The dual solved by cvxopt's interior-point method, with our own Newton step."""

from collections.abc import Callable
from functools import partial
from typing import Any

import cvxopt
import numpy as np

from svm_lib.dual import DualProblem
from svm_lib.gram import EVERY, Gram, LinearGram
from svm_lib.kernels import Matrix, Vector
from svm_lib.solvers.linear_systems import NewtonSolver, dense_solver, low_rank_solver, twin_solver
from svm_lib.solvers.settings import Run

OPTIONS = {"show_progress": False, "abstol": 1e-30, "reltol": 1e-9, "feastol": 1e-7}
MOST_ITERATIONS = 150


def is_low_rank(gram: Gram) -> bool:
    """Is K = X Xᵀ with fewer features than rows?"""
    return isinstance(gram, LinearGram) and gram.data.shape[1] < len(gram)


def view(column: cvxopt.matrix) -> Vector:
    """A cvxopt column as a numpy vector that shares its memory."""
    return np.frombuffer(column)


def operator(forward: Callable[[Vector], Vector], transposed: Callable[[Vector], Vector]) -> Any:
    """A matrix in the form that cvxopt accepts as a function: y := alpha M x + beta y."""

    def apply(x: Any, y: Any, alpha: float = 1.0, beta: float = 0.0, trans: str = "N") -> None:
        product = forward(view(x)) if trans == "N" else transposed(view(x))
        view(y)[:] = alpha * product + beta * view(y)

    return apply


def start_near_zero(lower: Vector, upper: Vector) -> dict[str, cvxopt.matrix]:
    """cvxopt starts mid-box. If the box is huge and the answer small, this halves its steps."""
    inset = np.minimum((upper - lower) / 2, 1)
    x = np.clip(0, lower + inset, upper - inset)
    distances = np.concatenate([x - lower, upper - x])
    start = {"x": x, "s": distances, "z": np.tile(inset, 2) / distances}
    return {name: cvxopt.matrix(vector) for name, vector in start.items()}


def box_qp(
    times_K: Callable[[Vector], Vector],
    newton_solver: Callable[[Vector], NewtonSolver],
    target: Vector,
    box: tuple[Vector, Vector],
    total: float,
    run: Run,
    expect_small: bool,
) -> tuple[Vector, Vector, Vector]:
    """Minimise ½ xᵀKx - targetᵀx in a box with Σ x = total. Returns x and the walls' forces."""
    n = len(target)

    def kktsolver(scaling: dict[str, Any]) -> Callable[[Any, Any, Any], None]:
        run.report("interior-point step")
        inverse_scaling = view(scaling["di"]).reshape(2, n).copy()
        walls = inverse_scaling**2  # How hard the lower and upper walls resist a step.
        solve = newton_solver(walls[0] + walls[1])

        def step(x: Any, y: Any, z: Any) -> None:
            below, above = view(z).reshape(2, n)
            view(x)[:], y[0] = solve(view(x) - walls[0] * below + walls[1] * above, y[0])
            below[:] = inverse_scaling[0] * (-view(x) - below)
            above[:] = inverse_scaling[1] * (view(x) - above)

        run.iterations += 1
        return step

    result = cvxopt.solvers.coneqp(
        P=operator(times_K, times_K),
        q=cvxopt.matrix(-target),
        G=operator(lambda x: np.concatenate([-x, x]), lambda z: z[n:] - z[:n]),
        h=cvxopt.matrix(np.concatenate([-box[0], box[1]])),
        A=cvxopt.matrix(1.0, (1, n)),
        b=cvxopt.matrix(total),
        initvals=start_near_zero(*box) if expect_small else None,
        kktsolver=kktsolver,
        options=OPTIONS | {"maxiters": max(1, run.allowance(MOST_ITERATIONS))},
    )
    # The status misleads both ways, so it is not read: the certificate is the judge.
    return view(result["x"]), view(result["z"])[:n], view(result["z"])[n:]


def solve(problem: DualProblem, run: Run, expect_small: bool) -> Vector:
    """Nearly optimal coefficients, each one that belongs on a bound put exactly there."""
    gram, rows = problem.gram, problem.rows
    # cvxopt works best when its variables and its gradient are both of order one.
    scale = min(problem.stiffness, 1.0) * problem.unit / gram.size
    factor = scale / problem.unit
    if isinstance(gram, LinearGram) and is_low_rank(gram):
        X: Matrix = gram.data * np.sqrt(factor)
        times_K, newton_solver = (lambda x: X @ (x @ X)), partial(low_rank_solver, X)
    else:
        K = gram.block(EVERY, EVERY) * factor
        times_K, newton_solver = (lambda x: K @ x), partial(dense_solver, K)
    if len(rows) > len(gram):
        newton_solver = partial(twin_solver, newton_solver)
    # With one class no alpha can pass delta, however far away its own bound is.
    lower, upper = problem.lower, np.minimum(problem.upper, 2 * problem.delta or np.inf)
    box = (lower / scale, upper / scale)
    target = problem.target / problem.unit
    try:
        x, from_below, from_above = box_qp(
            lambda x: times_K(problem.by_row(x))[rows],
            newton_solver,
            target,
            box,
            problem.delta / scale,
            run,
            expect_small,
        )
    except (ArithmeticError, ValueError):
        # Rounding broke cvxopt down. The exact finish can start from nothing, if more slowly.
        return np.zeros(len(target))
    # An interior point never touches a wall. It belongs on one whose force outweighs its distance.
    reach = np.minimum(box[1] - box[0], np.abs(x).max())
    on_lower = (x - box[0] < from_below * reach) & (from_below >= from_above)
    on_upper = (box[1] - x < from_above * reach) & (from_above > from_below)
    return np.where(on_lower, lower, np.where(on_upper, upper, x * scale))
