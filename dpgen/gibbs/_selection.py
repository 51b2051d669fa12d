"""Choose a candidate privately, and certify it on the rows that chose it."""

from __future__ import annotations

from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from dpgen._support.losses import read_table
from dpgen.bounds import _methods
from dpgen.certificate import Certificate, certify
from dpgen.gibbs._posterior import draw, to_gamma
from dpgen.guarantees import Pure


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
    n: int | None = None,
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
        Transpose a table that has a *column* for each candidate. The candidates must have been
        built, and shortlisted, without those rows.
    epsilon : float
        The privacy of the choice, for replacing a row. A larger one finds a better candidate and
        widens its interval.
    n : int, optional
        The number of validation rows, which settles which way round `losses` is. It is required
        if there are more candidates than rows, and for a frame, unless the frame has names down
        the side and numbers across. An array that is transposed and wide shows only through `n`.
    prior, rng
        As for `draw`.
    confidence, side, method
        As for `dpgen.certify`.

    Notes
    -----
    The certificate covers one call. Calling again until you like the result voids it.

    Examples
    --------
    >>> import numpy as np
    >>> true_risks = np.array([[0.30], [0.10], [0.25]])
    >>> losses = np.random.default_rng(0).random((3, 5000)) < true_risks
    >>> chosen, certificate = select(losses, epsilon=0.05, rng=1)
    >>> print(chosen, f"{certificate.low:.3f} {certificate.high:.3f}")
    1 0.089 0.115
    """
    losses = read_table(losses, n)
    # Every candidate is checked, so that whether the call raises does not depend on the draw.
    _methods.choose(method, zero_one=losses.dtype.kind != "f").check(losses)
    privacy = Pure(epsilon, neighbors="replace")
    gamma = to_gamma(privacy.epsilon, n=losses.shape[1])
    chosen = draw(losses.mean(axis=1, dtype=float), gamma=gamma, prior=prior, rng=rng)
    certificate = certify(
        losses[chosen], privacy=privacy, confidence=confidence, side=side, method=method
    )
    return Selection(chosen, certificate)
