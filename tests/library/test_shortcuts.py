"""Each shortcut that the solvers take must give what the long way gives, with little work."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from problems import data_for, every_model, f
from sklearn import svm
from threadpoolctl import threadpool_info, threadpool_limits

from svm_lib import SVMClassifier, SVMOutlierDetector, SVMRegressor, dual
from svm_lib.compiled import as_integer
from svm_lib.gram import gram_of
from svm_lib.kernels import RBF, Kernel
from svm_lib.solvers import active_set, choosing, linear_systems, smo, working_set

PEERS = {SVMClassifier: svm.SVC, SVMRegressor: svm.SVR, SVMOutlierDetector: svm.OneClassSVM}


def random_state(n, seed, offset=0.0):
    """Wishes with ties and both signs, and coefficients on and between their bounds."""
    rng = np.random.default_rng(seed)
    y = rng.choice([-1.0, 1.0], n)
    wishes = offset + rng.normal(size=n).round(1) * (1e-6 if offset else 1)
    return np.array([wishes, y * rng.choice([0, 0.3, 1], n), np.minimum(y, 0), np.maximum(y, 0)])


def test_integers_sort_as_their_floats():
    sizes = [5e-324, 1e-300, 1.0, np.nextafter(1, 2), 1e300, np.inf]
    scores = [-size for size in sizes[::-1]] + [0.0] + sizes
    integers = [as_integer(score) for score in scores]
    assert integers == sorted(set(integers))
    assert as_integer(-0.0) == as_integer(0.0)


@pytest.mark.parametrize("offset", [0.0, 1e8])
@pytest.mark.parametrize("n", [2, 7, 64, 333])
def test_the_compiled_pair_is_the_one_that_numpy_finds(n, offset):
    for seed in range(20):
        wishes, coef, lower, upper = state = random_state(n, seed, offset)
        K = RBF(0.5)(*[np.random.default_rng(seed).normal(size=(n, 2))] * 2)
        rising = np.where(coef < upper, wishes, -np.inf)
        falling = np.where(coef > lower, wishes, np.inf)
        assert smo.floor_and_ceiling(*state) == (rising.max(), falling.min())
        i, j = smo.second_order_pair(K, *state)
        if rising.max() <= falling.min():
            assert min(i, j) == -1
            continue
        slope = np.maximum(rising.max() - falling, 0)
        gain = slope**2 / np.maximum(K[i, i] + K.diagonal() - 2 * K[i], smo.FLAT)
        assert (i, j) == (rising.argmax(), gain.argmax())


@pytest.mark.parametrize("offset", [0.0, 1e8])
def test_each_part_holds_the_worst_pair_and_no_point_twice(offset):
    state, chosen = random_state(5000, 0, offset), np.arange(0)
    floor, ceiling = smo.floor_and_ceiling(*state)
    for _ in range(3):
        chosen = choosing.working_set(state, floor, ceiling, chosen, 100)
        assert 50 < len(set(chosen)) == len(chosen) <= 102
        assert smo.floor_and_ceiling(*state.take(chosen, axis=1)) == (floor, ceiling)
    wishes, coef, lower, upper = state
    may_pair = (coef < upper)[:, None] & (coef > lower) & (wishes[:, None] >= wishes)
    in_a_pair = may_pair.any(axis=0) | may_pair.any(axis=1)
    assert_array_equal(choosing.is_unsettled(state, floor, ceiling), in_a_pair)


@every_model
def test_shrinking_within_shrinking_reaches_the_optimum(Model, monkeypatch):
    for name, size in [("WORKING_SET", 20), ("WHOLE", 30), ("WHOLE_STORED", 30)]:
        monkeypatch.setattr(working_set, name, size)
    sizes, by_parts = set(), working_set.Search._by_parts

    def spy(search, cache, *arguments):
        sizes.add(len(cache.gram))
        by_parts(search, cache, *arguments)

    monkeypatch.setattr(working_set.Search, "_by_parts", spy)
    X, y = data_for(Model, 1500)
    model = Model(solver="smo", tol=1e-8).fit(X, y)
    assert model.certificate_.optimal and len(sizes) > 1
    assert_allclose(f(model, X), f(PEERS[Model](tol=1e-9).fit(X, y), X), atol=1e-4)


@pytest.mark.parametrize("shortfall", [-40.5, -0.01, 0.01, 40.5])
def test_a_shortfall_is_made_up_by_the_keenest_points(shortfall):
    X, y = data_for(SVMClassifier, 400)
    problem = dual.classification(gram_of(Kernel(), X), y * 1.0, np.ones(400))
    before = y * np.random.default_rng(0).choice([0, 0.999, 1], 400)
    before[y > 0] *= (-before[y < 0].sum() - shortfall) / before[y > 0].sum()
    before = problem.clipped(before)
    direction, after = np.sign(-before.sum()), problem.made_feasible(before)
    urge = direction * problem.wishes(X @ (before @ X))
    could_still_move = after != (problem.upper if direction > 0 else problem.lower)
    moved = after != before
    assert abs(after.sum()) < 1e-11
    assert urge[moved].min() >= urge[could_still_move & ~moved].max()


@pytest.mark.parametrize("is_discrete", [False, True])
def test_a_crowd_on_the_margin_is_finished_in_few_rounds(is_discrete, monkeypatch):
    # With a rare class and much noise, w = 0 is best, and most points lie on the margin.
    rng = np.random.default_rng(0)
    X = rng.normal(size=(6000, 5))
    y = X[:, 0] + 2 * rng.normal(size=6000) > 3
    rounds, solver = [], active_set.low_rank_solver
    monkeypatch.setattr(active_set, "low_rank_solver", lambda *a: rounds.append(1) or solver(*a))
    model = SVMClassifier(kernel="linear", C=10).fit(X > 1 if is_discrete else X, y)
    assert model.certificate_.primal == pytest.approx(10 * 2 * y.sum(), rel=1e-9)
    assert model.certificate_.kkt_violation < 1e-9
    assert 0 < len(rounds) < 40


@pytest.mark.parametrize("stiffest", [1, 1e12])
def test_regressions_halved_system_has_the_full_ones_answer(stiffest):
    rng = np.random.default_rng(0)
    K, r = RBF(0.5)(*[rng.normal(size=(30, 3))] * 2), rng.normal(size=60)
    D = rng.uniform(0.1, 1, 60) * np.repeat([1, stiffest], 30)
    halved = linear_systems.twin_solver(partial(linear_systems.dense_solver, K), D)
    step, b = halved(r, 0.5)
    assert_allclose((np.tile(K, (2, 2)) + np.diag(D)) @ step + b, r, atol=1e-12)
    assert step.sum() == pytest.approx(0.5)


def test_newtons_method_needs_no_rescue_with_hundreds_of_features():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(8000, 300))
    model = SVMRegressor(kernel="linear").fit(X, X[:, 0] + rng.normal(size=8000))
    assert model.certificate_.optimal and model.solver_ == "newton"


def test_a_column_major_table_is_laid_out_by_rows_for_the_solver():
    X = np.asfortranarray(data_for(SVMClassifier)[0])
    gram = SVMClassifier(kernel="linear")._gram(X, np.ones(60), np.arange(60))
    assert gram.data.flags.c_contiguous


def test_a_tight_tolerance_does_not_chase_rounding_errors():
    X = np.random.default_rng(589).normal(size=(900, 2)).round()
    with pytest.warns(UserWarning, match="surround the origin"):
        model = SVMOutlierDetector(kernel="poly", nu=0.01, tol=1e-8).fit(X)
    assert model.solver_ == "smo" and model.n_iter_ < 1000


@pytest.mark.parametrize("y", [[0, 1], [0, 0]])
def test_a_fit_gives_blas_its_threads_back_even_if_it_fails(y):
    with threadpool_limits(2):
        before = threadpool_info()
        try:
            SVMClassifier(solver="cvxopt").fit([[0], [1]], y)
        except ValueError:
            assert y == [0, 0]
        assert threadpool_info() == before
