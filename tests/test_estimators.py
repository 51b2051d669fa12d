"""CatoniStumpClassifier as a scikit-learn user meets it."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

from dpgen import certify
from dpgen.estimators import CatoniStumpClassifier

X = np.random.default_rng(0).random((400, 3))
Y = (X[:, 1] > 0.6) ^ (np.random.default_rng(1).random(400) < 0.1)
FRAME = pd.DataFrame(X, columns=["a", "b", "c"])


def stump(**options):
    return CatoniStumpClassifier(**{"epsilon": 0.5, "bounds": (0, 1), "random_state": 0} | options)


def drawn(model):
    return model.feature_, model.threshold_, model.sign_


# No check is excused.
@parametrize_with_checks([CatoniStumpClassifier(bounds=(-10, 10))])
def test_scikit_learn_check(estimator, check):
    check(estimator)


def test_column_names_are_checked():
    check_dataframe_column_names_consistency("CatoniStumpClassifier", stump())
    assert stump().fit(FRAME, Y).feature_names_in_.tolist() == ["a", "b", "c"]


def test_pipeline_clone_and_cross_validation():
    pipeline = make_pipeline(FunctionTransformer(np.log1p), stump(bounds=(0, math.log(2))))
    fitted = clone(pipeline).fit(FRAME, Y)
    assert np.expm1(fitted[-1].threshold_) == pytest.approx(0.6, abs=0.05)
    assert fitted[-1].certificate().risk == pytest.approx(1 - fitted.score(FRAME, Y))
    assert cross_val_score(pipeline, X, Y, cv=3).min() > 0.8


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("method", ["binomial", "kl", "betting", "bennett"])
def test_certificate_is_that_of_the_training_losses(method, sign):
    y = Y if sign > 0 else ~Y
    model, options = stump().fit(X, y), {"confidence": 0.9, "side": "upper", "method": method}
    expected = certify(model.predict(X) != y, epsilon=0.5, neighbors="replace", **options)
    assert model.sign_ == sign
    assert vars(model.certificate(**options)) == pytest.approx(vars(expected))


def test_changing_epsilon_after_the_fit_does_not_narrow_the_certificate():
    model = stump().fit(X, Y)
    before = model.certificate()
    assert model.set_params(epsilon=0.001).certificate() == before


def test_certificate_needs_a_fit():
    with pytest.raises(NotFittedError):
        clone(stump().fit(X, Y)).certificate()


def test_a_fitted_estimator_keeps_the_stump_and_one_count_of_the_data():
    model = stump().fit(X, Y)
    kept = {name: value for name, value in vars(model).items() if name not in model.get_params()}
    assert kept.pop("_record") == (np.sum(model.predict(X) != Y), 400, 0.5)
    assert set(kept) == {"feature_", "threshold_", "sign_", "classes_", "n_features_in_"}
    assert model.classes_.base is None or model.classes_.base.size <= 3
    assert pickle.loads(pickle.dumps(model)).certificate() == model.certificate()


@pytest.mark.parametrize(
    "labels",
    [
        (0, 1),
        (-1, 1),
        (False, True),
        (0.5, 2.5),
        ("benign", "malignant"),
        (np.datetime64("2020-01-01"), np.datetime64("2021-01-01")),
    ],
)
@pytest.mark.parametrize("wrap", [np.asarray, list, pd.Series, pd.Categorical])
def test_any_two_labels(labels, wrap):
    y = np.array(labels)[Y.astype(int)]
    model, reference = stump().fit(FRAME, wrap(y)), stump().fit(X, Y)
    assert drawn(model) == drawn(reference)
    assert np.array_equal(model.predict(FRAME) == labels[1], reference.predict(X))
    assert np.array_equal(model.classes_, labels)


def test_the_order_of_rows_and_of_declared_classes_is_not_revealed():
    for start in (Y.argmax(), Y.argmin()):
        rolled = np.roll(X, -start, axis=0), np.roll(Y, -start)
        assert drawn(stump(classes=[True, False]).fit(*rolled)) == drawn(stump().fit(X, Y))


@pytest.mark.parametrize("label", ["no", "yes"])
def test_one_class_needs_the_public_label_set(label):
    with pytest.raises(ValueError, match=rf"one class: \['{label}'\].*classes="):
        stump().fit(X, [label] * 400)
    model = stump(classes=("yes", "no")).fit(X, [label] * 400)
    assert model.classes_.tolist() == ["no", "yes"]
    assert model.score(X, [label] * 400) > 0.9


def test_values_beyond_the_bounds_count_as_on_them():
    model = stump(bounds=(0.3, 0.7)).fit(X, Y)
    assert drawn(model) == drawn(stump(bounds=(0.3, 0.7)).fit(X.clip(0.3, 0.7), Y))
    assert model.predict([[v] * 3 for v in (-1e300, 0.3, 0.7, 1e300)]).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("value", [-5, 0, 0.5, 1, 5])
def test_constant_features_give_the_majority_label(value):
    constant = np.full_like(X, value)
    model = stump().fit(constant, Y)
    assert 0 <= model.threshold_ < 1
    assert model.certificate().risk == Y.mean() < 0.5


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, np.float32, object])
def test_the_type_of_the_features_does_not_matter(dtype):
    binary = X > 0.6
    assert drawn(stump().fit(binary.astype(dtype), Y)) == drawn(stump().fit(binary * 1.0, Y))


def test_fit_leaves_its_input_alone():
    column = X[:, [1]].copy()
    stump(bounds=(0.3, 0.7)).fit(column, Y)
    assert np.array_equal(column, X[:, [1]])


@pytest.mark.parametrize("keyed", [dict, pd.Series])
def test_keyed_bounds_go_by_column_name(keyed):
    by_name = stump(bounds=(0, keyed({"c": 3, "a": 1, "b": 2}))).fit(FRAME, Y)
    assert drawn(by_name) == drawn(stump(bounds=np.array([[0, 0, 0], [1, 2, 3]])).fit(X, Y))


def test_random_state():
    def thresholds(make):
        return {stump(random_state=make()).fit(X, Y).threshold_ for _ in range(3)}

    def none_after_a_global_seed():
        np.random.seed(0)  # noqa: NPY002

    assert len(thresholds(lambda: 1)) == 1
    assert len(thresholds(lambda: np.random.default_rng(1))) == 1
    assert len(thresholds(lambda: np.random.RandomState(1))) == 1
    assert len(thresholds(none_after_a_global_seed)) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bounds": None}, "bounds .* got None.*one row's value.*leak"),
        ({"bounds": 1}, r"bounds must be a pair \(lows, highs\), got 1"),
        ({"bounds": "auto"}, "bounds must be a pair .* got 'auto'"),
        ({"bounds": [(0, 1)] * 3}, "bounds must be a pair"),
        ({"bounds": {"a": (0, 1), "b": (0, 1)}}, "bounds must be a pair"),
        ({"bounds": ([0, 0], 1)}, r"bounds .* 3 features.* got shape \(2,\)"),
        ({"bounds": (0, [1, 0, 1])}, "bounds .* got 0.0 and 0.0 for feature 1"),
        ({"bounds": (1, 0)}, "bounds .* got 1.0 and 0.0"),
        ({"bounds": (0, math.inf)}, "bounds .* finite .* got 0.0 and inf"),
        ({"bounds": (-1e308, 1e308)}, "bounds .* finite"),
        ({"bounds": (math.nan, 1)}, "bounds .* got nan"),
        ({"bounds": (0, {"a": 1, "b": 1})}, "bounds .* none for 'c'"),
        ({"epsilon": -1}, "epsilon must be at least 0, got -1"),
        ({"epsilon": math.nan}, "epsilon .* got nan"),
        ({"classes": [0, 1, 2]}, r"classes .* got \[0, 1, 2\]"),
        ({"classes": [1, 1]}, r"classes .* got \[1, 1\]"),
        ({"classes": [True, math.nan]}, "classes must have no missing labels"),
        ({"classes": "ab"}, "classes .* got 'ab'"),
        ({"classes": ["a", "b"]}, r"y must hold only \['a', 'b'\], got (True|False)"),
        ({"random_state": -1}, "random_state .* got -1"),
    ],
)
def test_a_bad_parameter_is_named_and_the_last_fit_is_kept(options, message):
    model = stump().fit(X[:, :2], Y)
    before = model.predict(X[:, :2]), model.certificate()
    with pytest.raises(ValueError, match=message):
        model.set_params(**options).fit(FRAME, Y)
    assert np.array_equal(model.predict(X[:, :2]), before[0])
    assert model.certificate() == before[1] and not hasattr(model, "feature_names_in_")


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([0, 1, 1, 2], "Only binary classification"),
        (["a", "b", "a", None], "y .*missing"),
        (["a", None, "a", None], "y .*missing"),
        (pd.Series(["a", "b", "a", None], dtype="string"), "y .*missing"),
        (pd.Series([True, False, True, None], dtype="boolean"), "y .*(missing|NaN)"),
        ([0, 1, 1, math.nan], "y .*NaN"),
        (["a", "a", "a", math.nan], "y .*NaN"),
        (np.ma.array([0, 1, 1, 0], mask=[0, 0, 0, 1]), "y .*masked"),
    ],
)
def test_bad_labels_are_refused(y, message):
    with pytest.raises((ValueError, TypeError), match=message):
        stump().fit(X[:4], y)


def test_masked_features_are_refused():
    masked = np.ma.masked_greater(X, 0.9)
    for use in lambda: stump().fit(masked, Y), lambda: stump().fit(X, Y).predict(masked):
        with pytest.raises(ValueError, match="X must not have missing values"):
            use()


def test_two_pairs_for_two_features_are_ambiguous_unless_they_are_named():
    rows = X[:, :2] * [100, 182] + [0, 18]
    y = rows[:, 0] > 60
    for pairs in [(0, 100), (18, 200)], np.array([[0, 100], [18, 200]]):
        with pytest.raises(ValueError, match="from 0 to 18, or from 0 to 100. Write bounds={'lows"):
            stump(bounds=pairs).fit(rows, y)
    for clear in {"lows": [0, 18], "highs": [100, 200]}, ([0, 0], [100, 200]), (0, [100, 200]):
        assert stump(bounds=clear).fit(rows, y).score(rows, y) > 0.97
    # Both readings of these are the same.
    assert stump(bounds=([0, 100], [100, 200])).fit(rows, y).score(rows, y) > 0.97
