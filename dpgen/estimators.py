"""A scikit-learn classifier that trains on all its rows and certifies its own true error."""

from __future__ import annotations

import reprlib
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dpgen import gibbs
from dpgen._support import checks, extras, tables
from dpgen._support.checks import Floats
from dpgen.certificate import Certificate, certify
from dpgen.gibbs import _stumps
from dpgen.guarantees import Pure

with extras.needed("estimators", by="dpgen.estimators"):
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import type_of_target
    from sklearn.utils.validation import check_is_fitted, check_X_y, validate_data

__all__ = ["CatoniStumpClassifier"]


class CatoniStumpClassifier(ClassifierMixin, BaseEstimator):
    """One decision stump, drawn exactly from Catoni's posterior: an epsilon-DP learner.

    A stump compares one feature with a threshold. `fit` draws (feature, threshold, sign) with
    density proportional to ``exp(-epsilon * training errors / 2)`` over a base measure that is
    uniform on the features, the two signs and each feature's `bounds`. It sorts each column, and
    uses neither a grid nor a Markov chain.

    Parameters
    ----------
    epsilon : float, default=1.0
        The privacy of one `fit`, for replacing a row. Certificates are usually narrowest well
        below 1. Choose it before you see the data.
    bounds : (lows, highs)
        Required: the range of thresholds, known without looking at the rows. Each of the two is
        a number for all features, one number per feature or, when `X` is a DataFrame, a dict or
        Series keyed by column name. A value beyond a bound counts as lying on it. With two
        features, two pairs that can be misread are refused: write ``{"lows": ..., "highs": ...}``.
    classes : pair of labels, optional
        The two labels. By default they are read from `y`, which must then contain both.
    random_state : None, int, Generator or RandomState
        None takes fresh entropy from the system. A fixed value is for reproducibility and gives
        no privacy: it makes the stump a deterministic function of the rows.

    Attributes
    ----------
    feature_ : int
        The column that the stump reads.
    threshold_ : float
        What it compares that column with.
    sign_ : {1, -1}
        With 1, values above the threshold get ``classes_[1]``. With -1 they get ``classes_[0]``.
    classes_ : ndarray, shape (2,)
        The labels, sorted.
    n_features_in_ : int
        The number of columns.
    feature_names_in_ : ndarray of str
        Their names, if `X` had any.

    Notes
    -----
    **What is private.** The stump: `feature_`, `threshold_`, `sign_`, and so its predictions. The
    number of rows, the columns, the label set and `bounds` are taken to be public. The estimator
    keeps no rows, but it does keep the exact number of training errors for `certificate`. So the
    certificate, a pickle of the estimator and `score` on the training rows are not private.

    **Epsilon adds up.** The certificate covers one fit. Refits on the same rows, such as those of a
    grid search, add their epsilons, and keeping the fit with the best exact score is not private
    at all. Nor is an earlier pipeline step that learns from the rows, such as a scaler. The
    estimator cannot see any of these, and each voids its certificate.

    **Floating point.** The sampler is exact up to rounding and uses NumPy's generator. It is not
    hardened for releasing sensitive data: the last bits of a threshold can betray nearby rows.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> X = rng.random((20_000, 3))
    >>> y = np.where((X[:, 1] > 0.6) ^ (rng.random(20_000) < 0.1), "yes", "no")
    >>> model = CatoniStumpClassifier(epsilon=0.05, bounds=(0, 1), random_state=0).fit(X, y)
    >>> print(model.feature_, f"{model.threshold_:.2f}", model.predict([[0.5, 0.9, 0.5]]))
    1 0.60 ['yes']
    >>> certificate = model.certificate()
    >>> print(f"{certificate.low:.3f} {certificate.high:.3f}")
    0.093 0.110
    """

    def __init__(
        self,
        epsilon: float = 1.0,
        bounds: tuple[Any, Any] | Mapping[str, Any] | None = None,
        *,
        classes: ArrayLike | None = None,
        random_state: Any = None,
    ) -> None:
        self.epsilon = epsilon
        self.bounds = bounds
        self.classes = classes
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Draw a stump. This spends `epsilon`; a call that raises leaves the last fit as it was.

        Parameters
        ----------
        X : array_like, shape (n, features)
            Finite numbers.
        y : array_like, shape (n,)
            Any two labels. Scikit-learn's metrics, and so `score`, refuse fractions such as 0.5.
        """
        epsilon = checks.one(checks.non_negative, "epsilon", self.epsilon)
        checks.require_unmasked("X", X)
        if y is not None:
            tables.require_labels("y", y)
        rows, labels = check_X_y(X, y, estimator=self)
        lows, highs = _ranges(self.bounds, rows.shape[1], getattr(X, "columns", None))
        classes, positive = _encode(labels, self.classes)
        stump = _stumps.draw(
            rows,
            positive,
            lows=lows,
            highs=highs,
            gamma=gibbs.to_gamma(epsilon, n=len(rows)),
            rng=_generator(self.random_state),
        )
        errors = int(np.count_nonzero(stump.is_positive(rows) != positive))

        validate_data(self, X, y, skip_check_array=True)
        self.n_features_in_ = rows.shape[1]
        self.classes_ = classes
        self.feature_, self.threshold_, self.sign_ = stump
        # Epsilon is copied so that a later set_params cannot narrow the certificate.
        self._record = (errors, len(rows), epsilon)
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The stump's label for each row of `X`. This spends no privacy."""
        check_is_fitted(self)
        checks.require_unmasked("X", X)
        rows = validate_data(self, X, reset=False)
        stump = _stumps.Stump(self.feature_, self.threshold_, self.sign_)
        return self.classes_[stump.is_positive(rows).astype(np.intp)]

    def certificate(
        self, *, confidence: float = 0.95, side: str = "both", method: str = "binomial"
    ) -> Certificate:
        """An interval for the fitted stump's true error, from its training errors alone.

        The arguments are those of `dpgen.certify`. Choose them before you see the result.
        """
        check_is_fitted(self)
        errors, n, epsilon = self._record
        losses = np.arange(n) < errors
        privacy = Pure(epsilon, neighbors="replace")
        return certify(losses, privacy=privacy, confidence=confidence, side=side, method=method)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


def _ranges(bounds: Any, features: int, columns: Any) -> tuple[Floats, Floats]:
    """The low and the high end of each feature's range."""
    if bounds is None:
        raise ValueError(
            "bounds must be (lows, highs), got None. They cannot be taken from X: a minimum or "
            "maximum is one row's value, and a threshold drawn up to it can prove that the row was "
            "there. No epsilon covers that leak, so the certificate would be void. Give ranges "
            "that you know without looking at these rows; loose ones cost little."
        )
    is_named = isinstance(bounds, Mapping) and set(bounds) == {"lows", "highs"}
    if is_named:
        bounds = bounds["lows"], bounds["highs"]
    is_sequence = isinstance(bounds, tuple | list) or np.ndim(bounds) > 0
    if not is_sequence or hasattr(bounds, "keys") or len(bounds) != 2:
        raise ValueError(f"bounds must be a pair (lows, highs), got {reprlib.repr(bounds)}")
    lows, highs = (_per_feature(end, features, columns) for end in bounds)
    with np.errstate(over="ignore", invalid="ignore"):
        valid = (lows < highs) & np.isfinite(highs - lows)
    if not valid.all():
        j = valid.argmin()
        raise ValueError(
            "bounds must be (lows, highs) with each low below its high and a finite distance "
            f"between them, got {lows[j]} and {highs[j]} for feature {j}"
        )
    by_position = not is_named and all(np.ndim(end) and not hasattr(end, "keys") for end in bounds)
    if by_position and features == 2 and lows[0] < lows[1] != highs[0] < highs[1]:
        raise ValueError(
            f"bounds must not be two pairs for two features, got {reprlib.repr(bounds)}: feature 0 "
            f"could run from {lows[0]:g} to {highs[0]:g}, or from {lows[0]:g} to {lows[1]:g}. "
            "Write bounds={'lows': [...], 'highs': [...]}."
        )
    return lows, highs


def _per_feature(end: Any, features: int, columns: Any) -> Floats:
    if hasattr(end, "keys") and columns is not None:
        if missing := [name for name in columns if name not in end]:
            raise ValueError(f"bounds must cover every column of X, got none for {missing[0]!r}")
        end = [end[name] for name in columns]
    values = checks.real("bounds", end)
    if values.shape not in [(), (features,)]:
        raise ValueError(
            f"bounds must give one number, or one for each of the {features} features, at each "
            f"end, got shape {values.shape}"
        )
    return np.broadcast_to(values, features)


def _encode(y: NDArray[Any], declared: Any) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """The two labels in order, and which rows have the second."""
    if declared is None:
        # Three distinct labels are enough to decide, and sorting a million strings is slow.
        differs = y != y[0]
        second = differs.argmax()
        classes = _sorted_labels("y", y[[0, second, (differs & (y != y[second])).argmax()]])
        if len(classes) > 2:
            kind = type_of_target(y, input_name="y")
            raise ValueError(f"Only binary classification is supported. Got a {kind} target y.")
        if len(classes) < 2:
            raise ValueError(
                f"y must contain two labels, got one class: {classes.tolist()}. The label set is "
                "public, so name both with classes=(..., ...)."
            )
    else:
        tables.require_labels("classes", declared)
        classes = _sorted_labels("classes", declared)
        if np.shape(declared) != (2,) or len(classes) != 2:
            raise ValueError(f"classes must be two different labels, got {reprlib.repr(declared)}")
    positive = y == classes[1]
    known = positive | (y == classes[0])
    if not known.all():
        raise ValueError(f"y must hold only {classes.tolist()}, got {y[~known][:1].tolist()[0]!r}")
    return classes, positive


def _sorted_labels(name: str, labels: Any) -> NDArray[Any]:
    try:
        return np.unique(labels)
    except TypeError:
        raise TypeError(
            f"{name} must hold labels of one type, got {reprlib.repr(list(labels))}"
        ) from None


def _generator(random_state: Any) -> np.random.Generator:
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**32, size=4, dtype=np.uint32)
    return checks.generator("random_state", random_state)
