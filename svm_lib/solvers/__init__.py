"""Choose a solver for a dual problem, and see it through to a certificate."""

from dataclasses import replace

import numpy as np

from svm_lib.certificate import Solution, conclude
from svm_lib.dual import DualProblem, classification
from svm_lib.gram import Gram, LinearGram
from svm_lib.kernels import Vector
from svm_lib.resources import require_memory
from svm_lib.separability import refuse_meeting_hulls, refuse_overlap
from svm_lib.solvers import active_set, interior_point, smoothing
from svm_lib.solvers.settings import Run

EXACT_ROWS = 300  # Up to this size SMO's answer is finished exactly, whatever tol is.
STORED_ROWS = 2500  # Up to this size the whole of K is cheap to hold.
DENSE_VARIABLES = 4000  # Up to this size the dense interior-point method takes seconds.
SMOOTHING_ROWS = 400  # From this size a linear fit starts with Newton's method on the primal.
SMO_STEPS_PER_VARIABLE = 1500
RESCUE_WORK_PER_STEP = 1200  # One SMO step costs as much as this much of every Newton step.
EASY_STIFFNESS = 1e6  # A larger C is reached in stages, each starting from the one before.
STAGE = 1e3


def is_worth_storing(gram: Gram) -> bool:
    """With many features most rows end up as support vectors, so all of K will be needed."""
    n, d = gram.data.shape
    return n <= max(EXACT_ROWS, min(STORED_ROWS, 4 * d))


def plan(problem: DualProblem, run: Run) -> list[str]:
    """The solvers to try, in order. Each is a rescue for the one before."""
    if run.solver != "auto" or run.pair_selector is not None:
        return ["smo" if run.solver == "auto" else run.solver]
    n, d = problem.gram.data.shape
    if interior_point.is_low_rank(problem.gram) and n >= SMOOTHING_ROWS:
        return ["smo", "newton", "cvxopt"] if 5 * d > n else ["newton", "cvxopt"]
    if isinstance(problem.gram, LinearGram) and d <= 50:
        return ["cvxopt"]
    return ["smo", "cvxopt"] if len(problem.s) <= DENSE_VARIABLES else ["smo"]


def solve(problem: DualProblem, run: Run) -> Solution:
    """The optimum, or the best model found with a certificate that says how far off it is."""
    names, attempts = plan(problem, run), {}
    if problem.is_hard and isinstance(problem.gram, LinearGram) and names[0] != "smo":
        refuse_meeting_hulls(problem.gram.data, problem.s)
    for name in names:
        run.solver = name
        if name == "smo":
            solution = by_smo(problem, run, has_rescue=len(names) > 1)
        elif name == "newton":
            guess = smoothing.solve(problem.softened(EASY_STIFFNESS), run)
            solution = finish_in_stages(problem, guess, run)
        else:
            solution = by_interior_point(problem, run)
        if solution.certificate.optimal or run.is_spent:
            return solution
        attempts[name] = solution
    if problem.is_hard and "cvxopt" not in names:
        # If even the most troubled points cannot be separated, this raises.
        troubled = np.argsort(-np.abs(solution.coef))[:1000]
        part = classification(problem.gram.take(troubled), problem.s[troubled], problem.u[troubled])
        by_interior_point(part, Run())
    run.solver = min(attempts, key=lambda name: attempts[name].certificate.primal)
    return attempts[run.solver]


def by_interior_point(problem: DualProblem, run: Run) -> Solution:
    if not interior_point.is_low_rank(problem.gram):
        require_memory(
            5 * 8 * len(problem.s) ** 2,
            f"A dense QP with {len(problem.s):,} variables",
            'Use solver="smo", which never holds the whole kernel matrix.',
        )
    if not isinstance(problem.gram, LinearGram):  # A linear model keeps w, which K would lose.
        problem = replace(problem, gram=problem.gram.stored())
    guess = interior_point.solve(problem.softened(EASY_STIFFNESS), run, problem.is_hard)
    return finish_in_stages(problem, guess, run)


def by_smo(problem: DualProblem, run: Run, has_rescue: bool) -> Solution:
    from svm_lib.solvers import working_set  # Imports numba, which most linear fits never need.

    (n, d), variables = problem.gram.data.shape, len(problem.s)
    is_linear = isinstance(problem.gram, LinearGram)
    is_stored = is_worth_storing(problem.gram)
    searched = replace(problem, gram=problem.gram.stored()) if is_stored else problem
    if not is_linear:  # A linear model keeps w, which K would lose.
        problem = searched
    easy = searched.softened(EASY_STIFFNESS)

    steps = SMO_STEPS_PER_VARIABLE * max(variables, 200)
    if has_rescue:
        # SMO crawls when C is large or K ill conditioned. Give it as long as the rescue would take.
        rescue = variables * (min(d, variables) ** 2 if is_linear else variables**2 / 3)
        steps = min(steps, int(max(rescue / RESCUE_WORK_PER_STEP, 30 * variables)))
    search = working_set.Search(easy, run, steps if run.max_iter < 0 else run.max_iter)
    if n <= EXACT_ROWS:
        search.descend()
        return finish_in_stages(problem, search.coef, run)

    solution = search.certified()
    has_arrived, is_softened = solution.certificate.optimal, easy.u is not problem.u
    needs_stages = is_softened and (np.abs(solution.coef) == easy.u).any()
    if needs_stages if has_arrived else not has_rescue:
        return finish_in_stages(problem, solution.coef, run)
    is_concluded = not is_softened and easy.gram is problem.gram
    return solution if is_concluded else conclude(problem, solution.coef, run.tol)


def finish_in_stages(problem: DualProblem, coef: Vector, run: Run) -> Solution:
    """Finish exactly at an easy C, then raise C in stages to its true value, or to infinity."""
    stiffness, reached = EASY_STIFFNESS, None
    while True:
        stage = problem.softened(stiffness)
        coef, weights = active_set.finish(stage, coef, run)
        solution = conclude(stage, coef, run.tol, weights)
        bound_matters = (np.abs(coef) == stage.u).any()
        if problem.is_hard and (bound_matters or not solution.certificate.optimal):
            refuse_overlap(problem, solution)
        if not solution.certificate.optimal:
            solution = reached or solution  # Rounding has won, so the stage before is the best.
            break
        if stage is problem or not bound_matters:
            break
        growth = min(STAGE, problem.stiffness / stiffness)
        stiffness, reached, coef = stiffness * STAGE, solution, coef * growth
    if stage is problem and solution is not reached:
        return solution
    return conclude(problem, solution.coef, run.tol, solution.weights)
