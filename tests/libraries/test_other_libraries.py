"""The recipes for diffprivlib and OpenDP run, and their relations are what the page says."""

import how_to
import numpy as np
import opendp.prelude as dp
import pytest
from diffprivlib.mechanisms import PermuteAndFlip, Vector
from diffprivlib.models import DecisionTreeClassifier
from diffprivlib.models import forest as forest_module

from dpgen.guarantees import Pure

# A table as the population, so that true errors are known.
rng = np.random.default_rng(0)
x = rng.uniform(-0.7, 0.7, 100_000)
X, y = np.column_stack([x, np.full_like(x, 0.7)]), ((x > 0.14) ^ (rng.random(x.size) < 0.1)) * 1
SAMPLE = rng.integers(x.size, size=20_000)


def test_diffprivlib_recipes():
    np.random.seed(0)  # noqa: NPY002
    after = how_to.run("diffprivlib", X=X[SAMPLE], y=y[SAMPLE])
    for model, certificate in [("model", "certificate"), ("forest", "doubled")]:
        assert (
            after[certificate].low
            < np.mean(after[model].predict(X) != y)
            < after[certificate].high
            < 0.5
        )


def test_objective_perturbation_has_noise_for_twice_a_rows_length():
    options = {"epsilon": 1, "function_sensitivity": 0.25, "dimension": 4, "alpha": 1e9}
    mechanism = Vector(**options, data_sensitivity=1, random_state=0)
    zero = np.zeros(4)
    noises = [mechanism.randomise(lambda w: (0, np.zeros(4)))(zero)[1] for _ in range(2000)]
    assert np.linalg.norm(noises, axis=1).mean() / 4 == pytest.approx(2, rel=0.05)


def test_a_leaf_spends_twice_its_epsilon_on_a_replacement(monkeypatch):
    settings = []

    def recording(**options):
        settings.append(options)
        return PermuteAndFlip(**options)

    monkeypatch.setattr(forest_module, "PermuteAndFlip", recording)
    DecisionTreeClassifier(epsilon=0.5, bounds=(-1, 1), classes=[0, 1]).fit(X[:99], y[:99])

    def chance_of_label_0(counts):
        mechanism = PermuteAndFlip(**settings[0] | {"utility": counts, "random_state": 0})
        return np.mean([mechanism.randomise() == 0 for _ in range(20_000)])

    assert np.log(chance_of_label_0([5, 5]) / chance_of_label_0([4, 6])) == pytest.approx(
        1, abs=0.06
    )


def test_opendp_recipe():
    # OpenDP takes no seed, but each majority here is over fifty times the noise's scale.
    bins = ((x + 0.7) / 0.14).astype(int)
    after = how_to.run("OpenDP", bins=bins[SAMPLE], y=y[SAMPLE])
    certificate = after["certificate"]
    assert certificate.privacy == Pure(0.1, "replace") and after["measurement"].map(1) == 0.05
    assert certificate.low < np.mean(after["majority"][bins] != y) < certificate.high < 0.13


def test_opendp_reports_nothing_at_distance_1_when_the_size_is_declared():
    dp.enable_features("contrib")
    space = dp.vector_domain(dp.atom_domain(bounds=(0, 1)), size=1000), dp.symmetric_distance()
    summed = space >> dp.t.then_sum()
    laplace, gaussian = summed >> dp.m.then_laplace(10.0), summed >> dp.m.then_gaussian(10.0)
    assert (laplace.map(1), laplace.map(2)) == pytest.approx((0, 0.1))
    assert gaussian.map(2) == pytest.approx(0.1**2 / 2)
    measures = [str(each.output_measure) for each in (laplace, gaussian)]
    assert measures == ["MaxDivergence", "ZeroConcentratedDivergence"]
    assert dp.unit_of(contributions=1)[0] == dp.symmetric_distance()
    assert dp.unit_of(changes=1)[0] == dp.change_one_distance()
