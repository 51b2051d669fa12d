"""Catoni's posterior over a finite class: one private draw, or the Gibbs classifier.

The posterior weighs candidate ``f`` by ``prior[f] * exp(-gamma * risks[f])``. If the risks are
means of n losses in [0, 1], one draw from it is (2 gamma / n)-DP for replacing a row. The
candidates, `prior` and `gamma` must not depend on those n rows.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dpgen import _checks, _losses
from dpgen._checks import Floats
from dpgen.bounds import Interval, _methods
from dpgen.certificate import Certificate, certify
from dpgen.divergence import kl_lower, kl_upper

__all__ = ["Selection", "bound", "draw", "posterior", "risk", "select", "to_epsilon", "to_gamma"]


def posterior(risks: ArrayLike, *, gamma: float, prior: ArrayLike | None = None) -> Floats:
    """Probabilities proportional to ``prior * exp(-gamma * risks)``.

    Parameters
    ----------
    risks : array_like, shape (K,)
        Each candidate's risk, in [0, 1]. Empirical risks give Catoni's posterior, and true risks
        give his prior.
    gamma : float
        The inverse temperature. At 0 the risks are ignored; at ``inf`` only the best candidates
        of positive weight remain.
    prior : array_like, shape (K,), optional
        The base measure, uniform by default. Weights may be 0 and need not sum to 1.

    Returns
    -------
    ndarray, shape (K,)
        These probabilities are not private. Only a draw from them is.

    Examples
    --------
    >>> posterior([0.1, 0.2, 0.5], gamma=10).round(3)
    array([0.721, 0.265, 0.013])
    >>> posterior([0, 1], gamma=4000, prior=[0, 1])
    array([0., 1.])
    """
    risks = _per_candidate("risks", _checks.unit("risks", risks))
    gamma = _checks.single("gamma", _checks.non_negative("gamma", gamma))
    prior = np.ones_like(risks) if prior is None else _base_measure(prior, len(risks))

    allowed = prior > 0
    log_weights = np.full_like(risks, -np.inf)
    log_weights[allowed] = np.log(prior[allowed]) - penalties(risks[allowed], gamma)
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()


def draw(risks: ArrayLike, *, gamma: float, prior: ArrayLike | None = None, rng: Any = None) -> int:
    """The index of one candidate drawn from the `posterior`: the paper's CDP learner.

    Parameters
    ----------
    risks, gamma, prior
        As for `posterior`.
    rng : None, int or numpy.random.Generator
        A known seed makes the draw repeatable, and so not private.

    Notes
    -----
    The draw is exact up to floating point. Each call on the same rows spends its epsilon again.

    Examples
    --------
    >>> draw([0.5, 0.1, 0.4], gamma=1e9)
    1
    """
    probabilities = posterior(risks, gamma=gamma, prior=prior)
    return int(_checks.generator("rng", rng).choice(len(probabilities), p=probabilities))


def to_epsilon(gamma: ArrayLike, *, n: ArrayLike) -> Any:
    """The privacy of one draw at inverse temperature `gamma` from `n` rows: 2 gamma / n.

    Examples
    --------
    >>> to_epsilon(50, n=1000)
    0.1
    """
    gamma, n = _checks.broadcast(
        gamma=_checks.non_negative("gamma", gamma), n=_checks.count("n", n)
    )
    return _checks.plain(gamma / (n / 2))


def to_gamma(epsilon: ArrayLike, *, n: ArrayLike) -> Any:
    """The inverse temperature at which one draw from `n` rows is `epsilon`-DP: n epsilon / 2.

    Examples
    --------
    >>> to_gamma(0.1, n=1000)
    50.0
    """
    epsilon = _checks.non_negative("epsilon", epsilon)
    epsilon, n = _checks.broadcast(epsilon=epsilon, n=_checks.count("n", n))
    with np.errstate(over="ignore"):
        return _checks.plain(epsilon * (n / 2))


def risk(
    risks: ArrayLike,
    *,
    gamma: float,
    prior: ArrayLike | None = None,
    true_risks: ArrayLike | None = None,
) -> float:
    """The risk of the Gibbs classifier, which draws a new candidate for every prediction.

    Parameters
    ----------
    risks, gamma, prior
        As for `posterior`.
    true_risks : array_like, shape (K,), optional
        Average these under the posterior, to get the Gibbs classifier's true risk. By default
        `risks` are averaged, which gives its empirical risk.

    Examples
    --------
    >>> print(f"{risk([0.1, 0.3], gamma=5):.3f}")
    0.154
    >>> print(f"{risk([0.1, 0.3], gamma=5, true_risks=[0.2, 0.3]):.3f}")
    0.227
    """
    probabilities = posterior(risks, gamma=gamma, prior=prior)
    averaged = _checks.unit("true_risks", risks if true_risks is None else true_risks)
    _per_candidate("true_risks", averaged, len(probabilities))
    # The probabilities can sum to one rounding error more than 1.
    return min(float(probabilities @ averaged), 1.0)


def bound(
    risk: ArrayLike,
    *,
    n: ArrayLike,
    gamma: ArrayLike,
    confidence: ArrayLike = 0.95,
    side: str = "both",
) -> Interval:
    """An interval for the true risk of the Gibbs classifier. It says nothing of a single draw.

    It holds the p with ``n * kl(risk, p) <= (gamma / sqrt(2 n) + sqrt(Lambda))**2``, where
    ``Lambda = ln(2 sqrt(n) / (1 - confidence))``. Numeric arguments broadcast.

    Parameters
    ----------
    risk : array_like
        The Gibbs classifier's empirical risk.
    n : array_like
        The number of rows, at least 8.
    gamma : array_like
        The inverse temperature, fixed before seeing the rows.
    confidence : array_like
        Strictly between 0 and 1.
    side : {"both", "upper"}
        With "upper", `low` is 0. `high` is the same: one event gives both ends.

    Notes
    -----
    Provenance: derived here, after Lever, Laviolette and Shawe-Taylor (2013).

    Examples
    --------
    >>> low, high = bound(0.1, n=10_000, gamma=500)
    >>> print(f"{low:.3f} {high:.3f}")
    0.075 0.129
    """
    risk, n, gamma, confidence = _checks.broadcast(
        risk=_checks.unit("risk", risk),
        n=_checks.count("n", n, minimum=8),
        gamma=_checks.non_negative("gamma", gamma),
        confidence=_checks.confidence(confidence),
    )
    _checks.choice("side", side, ["both", "upper"])
    log_term = np.log(2 * np.sqrt(n)) - np.log1p(-confidence)
    with np.errstate(over="ignore"):
        radius = (gamma / np.sqrt(2 * n) + np.sqrt(log_term)) ** 2 / n
    high = kl_upper(risk, radius)
    return Interval(kl_lower(risk, radius) if side == "both" else 0 * high, high)


class Selection(NamedTuple):
    """The outcome of `select`.

    Attributes
    ----------
    candidate : int
        The position of the chosen candidate. This is the private output.
    certificate : Certificate
        An interval for that candidate's true risk. It contains the exact empirical risk, so
        publishing it is not private.
    """

    candidate: int
    certificate: Certificate


def select(
    losses: ArrayLike,
    *,
    epsilon: float,
    prior: ArrayLike | None = None,
    confidence: float = 0.95,
    side: str = "both",
    method: str | None = None,
    rng: Any = None,
) -> Selection:
    """Choose one of K candidates on a validation set, and certify it on that same set.

    The choice is one `draw`, so the certificate pays for `epsilon` and not for K.

    Parameters
    ----------
    losses : array_like, shape (K, n)
        ``losses[f]`` holds candidate f's loss, in [0, 1], on each of the n validation rows.
        Transpose a table that has a *column* for each candidate: a frame that looks like one gets
        an error or a warning. The candidates must have been built, and shortlisted, without those
        rows.
    epsilon : float
        The privacy of the choice. A larger one finds a better candidate and widens its interval.
    prior, rng
        As for `draw`.
    confidence, side, method
        As for `dpgen.certify`.

    Notes
    -----
    The certificate covers one call. Calling again until you like the result voids it.

    Examples
    --------
    >>> true_risks = np.array([[0.30], [0.10], [0.25]])
    >>> losses = np.random.default_rng(0).random((3, 5000)) < true_risks
    >>> chosen, certificate = select(losses, epsilon=0.05, rng=1)
    >>> print(chosen, f"{certificate.low:.3f} {certificate.high:.3f}")
    1 0.089 0.115
    """
    losses = _losses.read_table(losses)
    # Every candidate is checked, so that whether the call raises does not depend on the draw.
    _methods.choose(method, zero_one=losses.dtype.kind != "f").check(losses)
    epsilon = _checks.single("epsilon", epsilon)
    gamma = to_gamma(epsilon, n=losses.shape[1])
    chosen = draw(losses.mean(axis=1, dtype=float), gamma=gamma, prior=prior, rng=rng)
    certificate = certify(
        losses[chosen], epsilon=epsilon, confidence=confidence, side=side, method=method
    )
    return Selection(chosen, certificate)


def penalties(risks: Floats, gamma: float) -> Floats:
    """gamma times each risk's excess over the least.

    Subtracting first keeps a huge gamma from rounding the log prior away, and from making 0 * inf.
    """
    excess = risks - risks.min()
    return np.multiply(gamma, excess, out=excess, where=excess > 0)


def _per_candidate(name: str, values: Floats, candidates: int | None = None) -> Floats:
    if values.ndim != 1 or values.size == 0 or candidates not in (None, values.size):
        wanted = "one number for each candidate" + (f" ({candidates})" if candidates else "")
        raise ValueError(f"{name} must hold {wanted}, got shape {values.shape}")
    return values


def _base_measure(prior: ArrayLike, candidates: int) -> Floats:
    weights = _per_candidate("prior", _checks.non_negative("prior", prior), candidates)
    _checks.require("prior", weights, np.isfinite(weights), "finite")
    if not weights.any():
        raise ValueError("prior must give some candidate a positive weight, got only zeros")
    return weights
