"""SMO for large problems: solve for some of the variables, tell the rest, and repeat.

A *state* is an array of four rows: wishes, coef, lower and upper.
"""

import numpy as np

from svm_lib import resources
from svm_lib.certificate import Certificate, Solution, certify, conclude, intercept
from svm_lib.dual import DualProblem
from svm_lib.gram import Gram, StoredGram
from svm_lib.kernels import Matrix
from svm_lib.solvers import smo
from svm_lib.solvers.choosing import is_unsettled, working_set
from svm_lib.solvers.row_cache import RowCache
from svm_lib.solvers.settings import Run

WORKING_SET = 320
WHOLE = 1000  # Up to this many variables, computing all of K is quicker than working sets.
WHOLE_STORED = 2500  # The same, if K is at hand already, or if most variables are free.
SHRINKING = 4  # Shrink once only one point in this many is unsettled.
STEPS_PER_CALL = 20_000  # Between calls, Python can hear Ctrl-C.


def is_whole(gram: Gram, variables: int) -> bool:
    is_at_hand = isinstance(gram, StoredGram) and len(gram) == variables
    return variables <= (WHOLE_STORED if is_at_hand else WHOLE)


def count_free(state: Matrix) -> int:
    _, coef, lower, upper = state
    return int(np.count_nonzero((lower < coef) & (coef < upper)))


class Search:
    """SMO on one problem, for at most `limit` steps."""

    def __init__(self, problem: DualProblem, run: Run, limit: int) -> None:
        self.problem, self.run, self.limit = problem, run, limit
        # At a tight tolerance SMO would chase the rounding errors.
        may_round = problem.forgives_rounding and run.tol >= 1e-4 and run.pair_selector is None
        gram = problem.gram.rounded() if may_round else problem.gram
        self.is_whole = is_whole(gram, len(problem.s))
        # The rest of the room is for the caches of shrunken problems, each within the last.
        room = resources.CACHE_BYTES - resources.CACHE_BYTES // SHRINKING
        self.cache = RowCache(gram.stored() if self.is_whole else gram, room)
        # On a whole matrix, a few extra steps cost less than a certificate that fails.
        self.goal = run.tol * problem.unit / (5 if self.is_whole else 1)
        zeros = np.zeros(len(problem.s))
        self.state = np.array([problem.target, zeros, problem.lower, problem.upper])
        self.wishes, self.coef = self.state[:2]
        if problem.delta:
            self.coef[:] = problem.made_feasible(zeros)
            (start,) = self.coef.nonzero()
            self.wishes -= self.cache.sums(self.coef[start], start)

    def certified(self) -> Solution:
        """Descend until the certificate holds, or the steps run out."""
        problem, coef, tol = self.problem, self.coef, self.run.tol
        for _ in range(20):
            has_arrived = self.descend()
            if has_arrived and not self.is_whole:
                # The certificate costs a pass over K, so first see whether our scores would pass.
                scores = (problem.target - self.wishes)[: len(problem.gram)]
                b = intercept(problem, coef, scores)
                estimate = certify(problem, coef, problem.weights(coef), scores, b, tol)
                if not estimate.optimal:
                    self._tighten(estimate)
                    continue
            solution = conclude(problem, problem.snapped(coef), tol)
            if solution.certificate.optimal or not has_arrived:
                return solution
            # Carry on from the exact scores. Further changes are small, and so are their errors.
            self.wishes[:] = problem.wishes(solution.scores)
            self._tighten(solution.certificate)
        return conclude(problem, problem.snapped(coef), tol)

    def _tighten(self, failed: Certificate) -> None:
        """Lower the goal enough to close the gap, which shrinks in step with the disagreement."""
        self.goal *= max(0.01, 0.5 * self.run.tol / max(failed.relative_gap, self.run.tol))

    def descend(self) -> bool:
        """Improve `coef`. True if the disagreement came down to the goal."""
        if self.is_whole:
            self._by_pairs(self.cache.table, self.state, self.goal, self.limit)
        else:
            self._by_parts(self.cache, self.state, self.goal, self.limit)
        floor, ceiling = self._survey(self.state)
        return floor - ceiling <= self.goal

    def _by_pairs(self, K: Matrix, state: Matrix, goal: float, limit: int) -> None:
        """Plain SMO on a matrix that is held whole."""
        run = self.run
        K = K if len(K) == state.shape[1] else np.tile(K, (2, 2))  # Regression has each row twice.
        # A learner's own selector is plain Python, so the loop that calls it runs uncompiled.
        select = None if run.pair_selector is None else run.select_pair
        run_pairs = smo.run_pairs if select is None else smo.run_pairs.py_func
        batch = STEPS_PER_CALL if select is None else STEPS_PER_CALL // 10
        wishes, coef, lower, upper = state
        while True:
            before, allowed = coef.copy(), min(limit - run.iterations, batch)
            steps = run_pairs(K, wishes, coef, lower, upper, goal, allowed, select)
            run.iterations += steps
            if steps < batch or (coef == before).all():
                return
            self._survey(state)  # For its report.

    def _by_parts(self, cache: RowCache, state: Matrix, goal: float, limit: int) -> None:
        """Solve the unsettled points if they are few, or else a working set, and repeat."""
        n, (wishes, coef), chosen = len(cache.gram), state[:2], np.arange(0)
        while self.run.iterations < limit:
            floor, ceiling = self._survey(state)
            left = floor - ceiling
            if not left > goal:
                return
            unsettled = is_unsettled(state, floor, ceiling)
            count = np.count_nonzero(unsettled)
            # Free points never settle. If they are most of what is left, no more will drop out.
            is_last = count <= WHOLE_STORED and count_free(state) >= 0.7 * count
            # Solving a part precisely is wasted work while the rest still disagree.
            if is_last or SHRINKING * count <= len(coef):
                (chosen,), near, allowed = unsettled.nonzero(), left / 1000, limit
            else:
                chosen, near = working_set(state, floor, ceiling, chosen, WORKING_SET), left / 10
                allowed = min(limit, self.run.iterations + 10 * WORKING_SET)
            part, rows = state.take(chosen, axis=1), chosen % n
            gram = cache.gram.take(rows)
            if is_last or is_whole(gram, len(gram)):
                self._by_pairs(gram.stored().data, part, max(goal, near), allowed)
            else:
                smaller = RowCache(gram, cache.room // SHRINKING)
                self._by_parts(smaller, part, max(goal, near), allowed)
            change = part[1] - coef[chosen]
            (moved,) = change.nonzero()
            if len(moved) == 0:
                return
            coef[chosen] = part[1]
            wishes.reshape(-1, n)[:] -= cache.sums(change[moved], rows[moved])

    def _survey(self, state: Matrix) -> tuple[float, float]:
        """The floor and the ceiling. A verbose run also reports how far apart they are."""
        floor, ceiling = smo.floor_and_ceiling(*state)
        self.run.report(f"SMO, KKT violation {(floor - ceiling) / 2 / self.problem.unit:.1e}")
        return floor, ceiling
