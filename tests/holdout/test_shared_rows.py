"""A holdout may share with its training set only the rows that chance would give both."""

import numpy as np
import pandas as pd
import pytest
from holdouts import guess_and_check, thresholdout
from scipy import sparse

from dpgen.holdout._custody.rows import rows_of

both = pytest.mark.parametrize("make", [thresholdout, guess_and_check])
RNG = np.random.default_rng(0)
X, Y = RNG.standard_normal((6000, 3)), RNG.random(6000) < 0.5
TRAIN = np.arange(3000)
SHARING = {
    "the same": TRAIN,
    "shuffled": RNG.permutation(3000),
    "one dropped": TRAIN[1:],
    "half": np.arange(1500, 4500),
    "one in a hundred": np.arange(2970, 5970),
    "all and more": np.arange(6000),
    "resampled": RNG.integers(3000, size=3000),
}


@both
@pytest.mark.parametrize("rows", SHARING.values(), ids=SHARING)
def test_shared_rows_are_refused(make, rows):
    with pytest.raises(ValueError, match="same rows in both than chance.*train_test_split"):
        make((X[TRAIN], Y[TRAIN]), (X[rows], Y[rows]))
    assert make((X[:3000], Y[:3000]), (X[3000:], Y[3000:])).remaining


def frame(x):
    days = pd.Timestamp("2020") + pd.to_timedelta(x[:, 1].round(3), "D")
    return pd.DataFrame({"s": [f"é{v}" for v in x[:, 0]], "t": days, "l": list(x), "m": None})


FORMS = {
    "missing": lambda x: np.where(x > 1, np.nan, x),
    "images": lambda x: (100 * x[:, :, None] * x[:, None]).astype(np.int16),
    "sparse": lambda x: sparse.csr_array(x.clip(min=0)),
    "markers": lambda x: pd.DataFrame(x).mask(x > 1).convert_dtypes().to_numpy(),
    "complex": lambda x: (x * 1j).astype(object),
    "documents": lambda x: [str(row) for row in x.tolist()],
    "pandas": frame,
    "polars": lambda x: pytest.importorskip("polars").DataFrame(x),
}


@pytest.mark.native
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_shared_rows_are_seen_in_any_form(form):
    with pytest.raises(ValueError, match="same rows"):
        thresholdout(form(X[:400]), form(X[599:199:-1]))
    assert thresholdout(form(X[:400]), form(X[400:800])).remaining


@pytest.mark.native
def test_a_table_may_have_no_columns():
    train, holdout = ((pd.DataFrame(index=range(3000)), y) for y in [Y[:3000], Y[3000:]])
    assert thresholdout(train, holdout).remaining


def test_neither_rounding_nor_oversampling_nor_new_features_hide_them():
    oversampled = np.append(TRAIN, np.tile(TRAIN[Y[TRAIN]], 4))
    for train, holdout in [
        (X[TRAIN], X[1500:].astype(np.float32)),
        (X[oversampled], X[1500:]),
        ((X, Y), (X / 2, Y)),
    ]:
        with pytest.raises(ValueError, match="same rows"):
            thresholdout(train, holdout)


@pytest.mark.parametrize("values", [2, 20, 500])
def test_a_copy_is_refused_even_where_repeats_are_natural(values):
    train = np.random.default_rng(0).integers(values, size=5000)
    # With two values, only the order can tell a copy from a coincidence.
    copies = [train.copy()] if values == 2 else [train[::-1], train[1:]]
    for holdout in copies:
        with pytest.raises(ValueError, match="same rows"):
            thresholdout(train, holdout)


def refusals(runs, nats=20):
    """How many pairs of independent samples, from tables of every size and skew, seem to share."""
    rng, count = np.random.default_rng(0), 0
    for _ in range(runs):
        values, sizes = int(10 ** rng.uniform(0, 4.5)), (10 ** rng.uniform(1, 3.7, 2)).astype(int)
        chances = rng.dirichlet(np.full(values, rng.choice([0.1, 100])))
        first, second = (rows_of([rng.choice(values, n, p=chances)]) for n in sizes)
        count += first.overlap(second, nats)
    return count


def test_independent_samples_pass_however_often_their_rows_repeat():
    assert refusals(400) == 0
    assert refusals(100, nats=1) > 10
    assert thresholdout(np.zeros(5000), np.zeros(5000)).remaining
