"""Which of a large problem's variables SMO should work on next."""

import numpy as np

from svm_lib.compiled import NOBODY, compiled, position, ranked, spare_bits
from svm_lib.kernels import Indices, Matrix, Vector


@compiled
def is_unsettled(state: Matrix, floor: float, ceiling: float) -> Vector:
    """Which points belong to some violating pair? The rest can be left out for a while."""
    wishes, coef, lower, upper = state[0], state[1], state[2], state[3]
    found = np.empty(len(coef), np.bool_)
    for k in range(len(coef)):
        would_rise = (coef[k] < upper[k]) & (wishes[k] >= ceiling)
        would_fall = (coef[k] > lower[k]) & (wishes[k] <= floor)
        found[k] = would_rise | would_fall
    return found


@compiled
def working_set(
    state: Matrix, floor: float, ceiling: float, previous: Indices, size: int
) -> Indices:
    """About `size` points: those keenest to rise and to fall, then the previous set's free ones."""
    wishes, coef, lower, upper = state[0], state[1], state[2], state[3]
    chosen, is_taken = np.empty(size + 2, np.intp), np.zeros(len(coef), np.bool_)
    first = len(chosen)  # Filled from the back, so that next time the newest are kept.
    # Without some memory, successive sets undo each other's work.
    for k in previous:
        if lower[k] < coef[k] < upper[k] and first > size // 2:
            first -= 1
            chosen[first], is_taken[k] = k, True

    # Dealing the points into groups, and taking the best of each, is far quicker than sorting.
    # Their number is odd, so that labels which alternate do not leave each group with one class.
    groups, spare = (first - 2) // 2 | 1, spare_bits(len(coef))
    best = np.full(2 * groups, NOBODY)
    rising, falling = best[:groups], best[groups:]
    for start in range(0, len(coef), groups):
        for group in range(min(groups, len(coef) - start)):
            k = np.uintp(start + group)  # Unsigned, or numba checks each index for a minus sign.
            up = ranked(wishes[k] - floor, start + group, spare)
            down = ranked(ceiling - wishes[k], start + group, spare)
            may_rise, may_fall = coef[k] < upper[k], coef[k] > lower[k]
            rising[group] = max(rising[group], up if may_rise & ~is_taken[k] else NOBODY)
            falling[group] = max(falling[group], down if may_fall & ~is_taken[k] else NOBODY)
    for rank in best:
        found = position(rank, spare)
        if found >= 0 and not is_taken[found]:
            first -= 1
            chosen[first], is_taken[found] = found, True
    return chosen[first:]
