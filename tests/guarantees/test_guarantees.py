"""Privacy curves, and the certificates and plans that are made from them."""

import dataclasses
import json
import pickle

import numpy as np
import pytest
from oracle import mp, mpf

import dpgen
from dpgen import Certificate, Unreachable, bounds, certify, largest_epsilon, smallest_n
from dpgen.guarantees import DPSGD, Approximate, Concentrated, Gaussian, Pure

MISTAKES = np.arange(2000) < 200
PAIR = Approximate(0.1, 1e-5, neighbors="add-remove")
CURVES = [Gaussian(0.1, neighbors="add-remove"), Concentrated(0.01, neighbors="replace")]
each_with_a_delta = pytest.mark.parametrize("privacy", [PAIR, *CURVES], ids=repr)


def sentence(certificate):
    return " ".join(str(certificate).split())


def exact_gaussian(mu, epsilon):
    mu, epsilon = mpf(mu), mpf(epsilon)
    return mp.ncdf(mu / 2 - epsilon / mu) - mp.exp(epsilon) * mp.ncdf(-mu / 2 - epsilon / mu)


@pytest.mark.parametrize("mu", [1e-12, 1e-5, 0.02, 0.5, 3, 40, 1e4])
def test_the_gaussian_curve_is_just_above_the_exact_one(mu):
    epsilons = [0, 1e-9, *(mu**2 / 2 + mu * np.array([0, 0.3, 2, 7, 30, 100]))]
    for epsilon, got in zip(
        epsilons, Gaussian(mu, neighbors="replace").delta_at(epsilons), strict=True
    ):
        exact = exact_gaussian(mu, epsilon)
        assert exact <= got <= exact * (1 + 1e-5) + 1e-13


@pytest.mark.parametrize("rho", [1e-10, 0.01, 2])
@pytest.mark.parametrize("deviations", [0, 1, 5])
def test_the_concentrated_curve_is_the_best_order_and_holds_for_gaussian_noise(rho, deviations):
    mu = np.sqrt(2 * rho)
    epsilon = rho + deviations * mu
    x = np.geomspace(1e-3, 1e7, 200_000)
    logs = x * ((1 + x) * rho - epsilon) - (1 + x) * np.log1p(1 / x) - np.log(x)
    got = Concentrated(rho, neighbors="replace").delta_at(epsilon)
    assert got == pytest.approx(np.exp(logs.min()), rel=1e-6)
    assert got > exact_gaussian(mu, epsilon)


@pytest.mark.parametrize(
    ("given", "replacing"),
    [
        (Pure(0.3, "add-remove"), Pure(0.6, "replace")),
        (PAIR, Approximate(0.2, (1 + np.exp(0.1)) * 1e-5, neighbors="replace")),
        (Gaussian(0.1, neighbors="add-remove"), Gaussian(0.2, neighbors="replace")),
        (Concentrated(0.01, neighbors="add-remove"), Concentrated(0.04, neighbors="replace")),
    ],
    ids=repr,
)
def test_a_replacement_is_a_removal_and_an_addition(given, replacing):
    epsilons = [0, 0.15, 0.2, 0.45, 0.6, 1]
    assert given.delta_at(epsilons) == pytest.approx(replacing.delta_at(epsilons), rel=1e-11, abs=0)
    high = certify(MISTAKES, privacy=given).high
    assert high == pytest.approx(certify(MISTAKES, privacy=replacing).high)
    mistaken = dataclasses.replace(given, neighbors="replace")
    assert certify(MISTAKES, privacy=mistaken).high < 0.95 * high
    assert "for a replacement" in str(given) and "for a replacement" not in str(replacing)


@pytest.mark.parametrize("neighbors", ["replace", "add-remove"])
@pytest.mark.parametrize("losses", [MISTAKES, MISTAKES * 0.9], ids=["0-1", "float"])
@pytest.mark.parametrize(
    "make", [Gaussian, Concentrated, lambda level, **rest: Approximate(level, 5e-324, **rest)]
)
def test_extreme_levels_run_from_a_test_set_to_nothing(make, losses, neighbors):
    privacies = [make(x, neighbors=neighbors) for x in [5e-324, 1e-30, 1e-3, 800, 1e308, np.inf]]
    for privacy in privacies:
        deltas = privacy.delta_at([0, 5e-324, 1, 1e300, np.inf])
        assert np.all((deltas > 0) & (deltas <= 1)) and privacy.pure_epsilon is None
    made = [certify(losses, privacy=privacy) for privacy in privacies]
    tested = certify(losses, epsilon=0, method=made[0].method)
    assert tested.high <= made[0].high == pytest.approx(tested.high, rel=1e-4)
    assert made[1].high < made[2].high < 0.2
    assert all((c.low, c.high) == (0, 1) and c.vacuous for c in made[3:])


@each_with_a_delta
@pytest.mark.parametrize("side", ["both", "upper"])
def test_the_point_does_not_depend_on_the_losses(privacy, side):
    setting = {"confidence": 0.9, "side": side}
    counted = bounds.choose_point(privacy, n=2000, **setting)
    averaged = bounds.choose_point(privacy, n=2000, **setting, method="approximate_mean")
    for point in (counted, averaged):
        assert point.delta == privacy.delta_at(point.epsilon)
    for errors in [0, 7, 600, 2000]:
        losses = np.arange(2000) < errors
        got = certify(losses, privacy=privacy, **setting)
        assert (got.method, got.point) == ("approximate", counted)
        used = dict(zip(["epsilon", "delta", "share"], counted, strict=False))
        assert (got.low, got.high) == bounds.approximate(errors, n=2000, **used, **setting)
        got = certify(losses / 2, privacy=privacy, **setting)
        assert (got.method, got.point) == ("approximate_mean", averaged)
        expected = bounds.approximate_mean(errors / 4000, n=2000, **averaged._asdict(), **setting)
        assert (got.low, got.high) == expected


def test_delta_beside_epsilon_is_the_pair():
    got = certify(MISTAKES, epsilon=0.1, delta=1e-5, neighbors="add-remove")
    assert got == certify(MISTAKES, privacy=PAIR) and got.privacy == PAIR
    assert (got.epsilon, got.delta, got.neighbors) == (0.1, 1e-5, "add-remove")
    assert "epsilon = 0.1 and delta = 1e-05 (0.2 and 2.10517e-05 for a" in sentence(got)
    assert "pure" not in sentence(got)


@pytest.mark.parametrize("method", [None, "kl", "chernoff"])
def test_no_delta_is_pure_privacy_however_it_is_given(method):
    expected = certify(MISTAKES, epsilon=0.1, neighbors="replace", method=method)
    for given in [
        {"privacy": Pure(0.1, "replace")},
        {"privacy": Approximate(0.1, 0, neighbors="replace")},
        {"epsilon": 0.1, "delta": 0, "neighbors": "replace"},
    ]:
        assert certify(MISTAKES, **given, method=method) == expected


def test_a_certificate_of_the_first_release_is_rebuilt_from_its_fields():
    got = certify(MISTAKES, epsilon=0.1, neighbors="add-remove")
    fields = {k: v for k, v in vars(got).items() if k not in ("delta", "curve", "point")}
    unpickled = object.__new__(Certificate)
    vars(unpickled).update(fields)
    for rebuilt in (Certificate(**fields), Certificate(**dataclasses.asdict(got)), unpickled):
        assert rebuilt == got and str(rebuilt) == str(got)


@pytest.mark.parametrize("losses", [MISTAKES, MISTAKES * 0.5], ids=["0-1", "float"])
@pytest.mark.parametrize("given", [{"epsilon": 0}, {"privacy": Gaussian(0, neighbors="replace")}])
def test_epsilon_0_speaks_of_a_test_set(given, losses):
    got = certify(losses, **given)
    for text in (sentence(got), got._repr_html_(), got.to_dict()["statement"]):
        assert "test set" in text and "training" not in text and "privacy" not in text
    assert "test set" not in str(certify(losses, epsilon=0, delta=1e-9, neighbors="replace"))


def test_too_large_a_delta_is_named_as_the_cause():
    got = certify(MISTAKES, epsilon=0.1, delta=0.03, neighbors="add-remove")
    assert got.vacuous and "must be well below 1 - confidence" in sentence(got)
    assert certify(MISTAKES, privacy=PAIR).note == ""
    assert "they get the approximate bound" in certify(MISTAKES * 1.0, privacy=PAIR).note


@pytest.mark.parametrize("privacy", [Pure(0.2), Pure(np.inf), PAIR, *CURVES], ids=repr)
def test_a_model_card_is_strict_json_and_restores_the_guarantee(privacy):
    got = certify(MISTAKES, privacy=privacy, confidence=np.float32(0.5))
    card = json.loads(json.dumps(got.to_dict(), allow_nan=False))
    assert card == got.to_dict() and pickle.loads(pickle.dumps(got)) == got
    assert (card["low"], card["high"], card["n"]) == (got.low, got.high, 2000)
    assert (card["statement"], card["dpgen_version"]) == (sentence(got), dpgen.__version__)
    stored = {k: np.inf if v == "inf" else v for k, v in card["guarantee"].items()}
    assert getattr(dpgen.guarantees, stored.pop("kind"))(**stored) == privacy


@each_with_a_delta
@pytest.mark.parametrize("method", [None, "approximate"])
def test_a_planned_number_of_rows_is_enough_and_nearly_least(privacy, method):
    n = smallest_n(0.08, risk=0.1, privacy=privacy, method=method)

    def high(size):
        losses = np.arange(size) < size // 10 if method else np.full(size, 0.1)
        return certify(losses, privacy=privacy).high

    assert high(n) <= 0.18 < high(n * 3 // 40 * 10)


@pytest.mark.parametrize("neighbors", ["replace", "add-remove"])
def test_the_largest_epsilon_goes_with_its_delta_and_relation(neighbors):
    plan = {"risk": 0.1, "n": 2000, "method": "approximate"}
    epsilon = largest_epsilon(0.05, delta=1e-4, neighbors=neighbors, **plan)
    at, beyond = (
        certify(MISTAKES, epsilon=epsilon + d, delta=1e-4, neighbors=neighbors).high
        for d in (0, 1e-9)
    )
    assert at <= 0.1 + 0.05 < beyond
    assert (
        largest_epsilon(0.05, privacy=Approximate(8, 1e-4, neighbors=neighbors), **plan) == epsilon
    )


def test_plans_that_cannot_be_met_say_why():
    with pytest.raises(
        Unreachable, match="no n reaches margin=0.01 under Gaussian .* more privately"
    ):
        smallest_n(0.01, risk=0.1, privacy=CURVES[0])
    with pytest.raises(Unreachable, match="no epsilon reaches .* Lower delta"):
        largest_epsilon(0.1, risk=0.1, n=10**6, delta=0.01, neighbors="replace")
    with pytest.raises(ValueError, match="privacy must be Pure or Approximate, .* got Gaussian"):
        largest_epsilon(0.1, risk=0.1, n=100, privacy=CURVES[0])


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        (
            {"epsilon": 1, "delta": 1e-5},
            ValueError,
            "neighbors must be .* Opacus .* false certificate",
        ),
        ({"epsilon": 1, "delta": 1, "neighbors": "replace"}, ValueError, r"delta .* 1\), got 1"),
        ({"epsilon": 1, "delta": -0.1}, ValueError, "delta must be in .* got -0.1"),
        ({"epsilon": 1, "delta": "1e-5"}, TypeError, "delta must be real-valued, got '1e-5'"),
        ({"epsilon": 1, "privacy": PAIR}, ValueError, "got both epsilon=1 and privacy="),
        ({"delta": 1e-5, "privacy": PAIR}, ValueError, "delta must not be given with privacy"),
        ({"neighbors": "replace", "privacy": PAIR}, ValueError, "neighbors must not be given"),
        ({"delta": 1e-5}, TypeError, "epsilon or privacy must be given"),
        ({"epsilon": PAIR}, TypeError, "epsilon must be a number, .* Pass that as privacy"),
        ({"privacy": 1.0}, TypeError, "privacy must be a guarantee .* got 1.0"),
        (
            {"privacy": PAIR, "method": "kl"},
            ValueError,
            "method='kl' needs pure privacy.*delta = 1e",
        ),
        ({"privacy": CURVES[0], "method": "binomial"}, ValueError, "needs pure privacy"),
        ({"privacy": DPSGD(1, 0.1, 5), "method": "bennett"}, ValueError, "pure privacy.* DP-SGD"),
    ],
)
def test_the_certificate_and_the_planner_refuse_alike(options, error, message):
    with pytest.raises(error, match=message):
        certify(MISTAKES, **options)
    with pytest.raises(error, match=message):
        smallest_n(0.5, risk=0.1, **options)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Gaussian(-1, neighbors="replace"), "mu must be at least 0, got -1"),
        (lambda: Gaussian(1, neighbors=None), "neighbors must be .* Opacus"),
        (lambda: Concentrated(np.nan, neighbors="replace"), "rho must be a number"),
        (lambda: Concentrated(1, neighbors="add"), "neighbors must be one of .* got 'add'"),
        (lambda: PAIR.delta_at(-1), "epsilon must be at least 0, got -1"),
        (lambda: DPSGD(1, 256, 10), "sample_rate .* got 256. That looks like a batch size"),
        (lambda: DPSGD(1, 0, 10), r"sample_rate must be in \(0, 1\], got 0$"),
        (lambda: DPSGD(0, 0.1, 10), "noise_multiplier must be positive and finite, got 0"),
        (lambda: DPSGD(1, 0.1, 2.5), "steps must be a whole number, got 2.5"),
        (lambda: DPSGD(1, 0.1, 1e8), "steps must be at most 1e7 in all"),
        (lambda: DPSGD([], 0.1, 1), r"noise_multiplier .* got shape \(0,\)"),
        (lambda: DPSGD([1, 2], 0.1, [1, 2, 3]), r"steps has shape \(3,\)"),
        (lambda: certify([0.5], privacy=PAIR, method="approximate"), "must be 0 or 1"),
    ],
)
def test_bad_parameters_are_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()
