"""DP-SGD's curve. Runs of the real Opacus are in tests/libraries."""

import json
from types import SimpleNamespace

import how_to
import numpy as np
import pytest
from scipy.stats import norm

from dpgen import certify, smallest_n
from dpgen.guarantees import DPSGD, Approximate, Gaussian

pytestmark = pytest.mark.native
MISTAKES = np.arange(50_000) < 2500
EPSILONS = np.linspace(0, 4, 801)


def limit(privacy, q=0.05):
    """What the occasional memorizer forces on any 95% upper bound."""
    factor = np.exp(EPSILONS)
    return np.min((factor * q + privacy.delta_at(EPSILONS) / 0.05) / (1 - q + factor * q))


@pytest.mark.parametrize(
    ("noise", "expected"), [(10, 0.0602), (4, 0.0786), (1.5, 0.1572), (0.85, 0.3717)]
)
def test_the_certificate_is_within_6_percent_of_the_limit(noise, expected):
    privacy = DPSGD(noise, 0.01, 1000)
    assert limit(privacy) == pytest.approx(expected, abs=2e-4)
    high = certify(MISTAKES, privacy=privacy, side="upper").high
    assert expected < high <= 1.06 * expected
    assert noise != 1.5 or high <= 0.165


@pytest.mark.parametrize(
    ("noise", "steps"), [(40, 100), ([30, 60], [20, 300]), (np.linspace(20, 23, 40), 1)]
)
def test_full_batches_have_the_gaussian_curve_of_a_replacement(noise, steps):
    mu = np.sqrt(np.sum(np.divide(steps, np.square(noise))))
    exact, slack = (
        Gaussian(m, neighbors="add-remove").delta_at(EPSILONS) for m in (mu, 1.011 * mu)
    )
    got = DPSGD(noise, 1, steps).delta_at(EPSILONS)
    assert np.all((exact <= got) & (got <= slack + 1e-11))


@pytest.mark.parametrize(("noise", "rate"), [(0.7, 0.3), (2, 0.05)])
def test_one_step_swaps_a_gradient_for_its_opposite(noise, rate):
    x, width = np.linspace(-25, 25, 200_001, retstep=True)
    here, there = (
        (1 - rate) * norm.pdf(x, 0, noise) + rate * norm.pdf(x, g, noise) for g in (1, -1)
    )
    epsilons = [0.3, 0, 0.1]
    exact = [(here - np.exp(e) * there).clip(min=0).sum() * width for e in epsilons]
    got = DPSGD(noise, rate, 1).delta_at(epsilons)
    assert np.all(got >= np.multiply(exact, 1 - 1e-6)) and got == pytest.approx(exact, rel=1e-2)


def test_merging_many_sample_rates_errs_on_the_safe_side():
    rates = 0.0100 + np.arange(40) * 1e-8
    exact, merged = (DPSGD(4, *rest).delta_at(0.2) for rest in [(rates[-1], 1000), (rates, 25)])
    assert exact < merged < 1.1 * exact


def test_rounding_in_the_accountant_cannot_make_delta_vanish():
    assert np.all(DPSGD(1, 1e-4, 10**6).delta_at([5, 50, 1e6, np.inf]) >= 1e-9)


@pytest.mark.parametrize(
    ("privacy", "high"),
    [(DPSGD(1e-9, 0.01, 1), 1), (DPSGD(0.05, 1, 10**7), 1), (DPSGD(1e300, 1e-300, 1), 0.0516)],
    ids=str,
)
def test_extreme_noise(privacy, high):
    assert certify(MISTAKES, privacy=privacy, side="upper").high == pytest.approx(high, abs=1e-4)


def test_the_certificate_lists_what_it_cannot_see():
    privacy = DPSGD([4, 3], 0.01, [600, 400])
    got = certify(MISTAKES, privacy=privacy)
    card = json.loads(json.dumps(got.to_dict()))
    for text in (" ".join(str(got).split()), got._repr_html_(), " ".join(card["cannot_see"])):
        assert all(
            word in text
            for word in [
                "Poisson",
                "one seed",
                "microbatch",
                "class weights",
                "scaled the noise",
                "adapted",
                "in advance",
                "other run",
            ]
        )
    assert card["guarantee"].pop("kind") == "DPSGD" and DPSGD(**card["guarantee"]) == privacy
    assert got.delta == privacy.delta_at(got.epsilon) and got.neighbors == "replace"


def test_planning():
    privacy = DPSGD(4, 0.01, 1000)
    n = smallest_n(0.04, risk=0.05, privacy=privacy, method="approximate")
    at, before = (certify(np.arange(k) < k // 20, privacy=privacy).high for k in (n, n // 40 * 20))
    assert at <= 0.09 < before


def test_losses_must_be_those_of_the_training_rows():
    with pytest.raises(ValueError, match="each of the 50,000 training rows, got 49,871"):
        certify(MISTAKES[:49_871], privacy=DPSGD(2, 0.01, 600, rows=50_000))


def test_the_table_in_the_how_to_is_rounded_outward():
    tested = certify(np.arange(1000) < 50, epsilon=0, side="upper").high
    assert round(tested, 3) == 0.063
    for noise, reported, *shown in how_to.table("Noise multiplier"):
        privacy = DPSGD(noise, 0.01, 1000)
        pair = Approximate(reported, 1e-5, neighbors="add-remove")
        highs = [certify(MISTAKES, privacy=each, side="upper").high for each in (pair, privacy)]
        gaps = np.subtract(shown, [*highs, limit(privacy)]) * [1, 1, -1]
        assert np.all((gaps >= 0) & (gaps < 1e-4))
        assert (tested < highs[1]) == (noise != 10)


def test_an_engines_record_alone_is_refused_with_the_line_to_write():
    engine = SimpleNamespace(accountant=SimpleNamespace(history=[(1.5, 0.01, 1000)]))
    returned = dict.fromkeys(["module", "optimizer", "data_loader"], SimpleNamespace())
    for given in {}, returned:
        with pytest.raises(ValueError, match=r"call DPSGD.watch\(privacy_engine, module=model"):
            DPSGD.from_opacus(engine, **given)
    with pytest.raises(ValueError, match="must be Opacus's PrivacyEngine, got SimpleNamespace"):
        DPSGD.watch(engine, **returned, steps=1000)
    with pytest.raises(TypeError, match="See DPSGD.watch"):
        certify(MISTAKES, privacy=engine)
