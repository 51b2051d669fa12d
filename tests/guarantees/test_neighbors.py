"""An epsilon with no stated relation gives what is true under either."""

import numpy as np
import pytest

from dpgen import Unreachable, bounds, certify, largest_epsilon, smallest_n
from dpgen.guarantees import Pure

MISTAKES = np.arange(2000) < 200


@pytest.mark.parametrize("losses", [MISTAKES, MISTAKES / 2], ids=["0-1", "float"])
@pytest.mark.parametrize("given", [{"epsilon": 0.1}, {"privacy": Pure(0.1)}], ids=str)
def test_the_certificate_is_the_wider_one_and_says_how_to_narrow_it(losses, given):
    got = certify(losses, **given)
    wide, narrow = (certify(losses, epsilon=0.1, neighbors=x) for x in ["add-remove", "replace"])
    assert got.low == wide.low < narrow.low < narrow.high < wide.high == got.high
    assert (got.epsilon, got.neighbors) == (0.1, None)
    for text in (" ".join(str(got).split()), got._repr_html_(), got.to_dict()["statement"]):
        assert 'pass neighbors="replace"' in text
    assert wide.note == narrow.note == certify(losses, epsilon=0).note == ""


def test_the_planners_plan_for_the_wider_one():
    plan = {"margin": 0.03, "risk": 0.1}
    assert smallest_n(**plan, epsilon=0.05) == smallest_n(**plan, epsilon=0.1, neighbors="replace")
    replacing = largest_epsilon(**plan, n=10_000, neighbors="replace")
    for given in [{}, {"privacy": Pure(1)}]:
        assert largest_epsilon(**plan, n=10_000, **given) == pytest.approx(replacing / 2)
    with pytest.raises(Unreachable, match='pass neighbors="replace"'):
        smallest_n(**plan, epsilon=0.2)


def test_bounds_keep_the_papers_convention():
    got = certify(MISTAKES, epsilon=0.1, neighbors="replace")
    assert (got.low, got.high) == bounds.binomial(200, n=2000, epsilon=0.1)


def test_a_learner_that_is_private_for_adding_a_row_breaks_only_the_narrow_reading():
    """At every point, the model guesses the sign of the labels' sum there, after Laplace noise.

    Adding a row moves one sum by 1. Points do not repeat, and labels are coin flips, so the true
    error is 1/2, and a training row is wrong only if its noise is below -1.
    """
    runs = 1 + np.random.default_rng(0).laplace(scale=1 / 0.5, size=(20, 2000)) < 0
    assert all(certify(run, epsilon=0.5).high > 0.5 for run in runs)
    assert all(certify(run, epsilon=0.5, neighbors="replace").high < 0.5 for run in runs)
