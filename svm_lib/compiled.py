"""How loops are compiled, and an argmax that the processor can run on many numbers at once.

A loop that remembers where it saw its best score must finish each comparison before the next. A
plain maximum can be taken in any order, and quickest of integers. So each score becomes an integer
of the same rank, and its last few bits are traded for its position.

numba's cache watches only a function's own file. After an edit here, delete solvers/__pycache__.
"""

from math import frexp

import numpy as np
from numba import njit

compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})

NOBODY = -(2**63)  # Ranks below every score.


@compiled
def as_integer(score: float) -> int:
    """An integer that sorts exactly as the score does."""
    size = int(np.float64(abs(score)).view(np.int64))  # A larger float has a larger bit pattern.
    return size if score >= 0 else -size


@compiled
def spare_bits(count: int) -> int:
    """Enough binary ones to cover any position below count."""
    return (1 << frexp(count)[1]) - 1


@compiled
def ranked(score: float, k: int, spare: int) -> int:
    """The score as an integer whose last bits carry k. A tie goes to the smaller k."""
    return (as_integer(score) | spare) - k


@compiled
def position(rank: int, spare: int) -> int:
    """The k that a rank carries, or -1 for NOBODY."""
    return -1 if rank == NOBODY else spare - (rank & spare)
