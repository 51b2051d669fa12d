from types import SimpleNamespace

import numpy as np
import pytest

from dpgen.experiments import breast_cancer, diamonds


@pytest.mark.native
def test_the_tables_have_their_published_sizes():
    assert (breast_cancer().X.shape, breast_cancer().y.sum()) == ((569, 30), 212)
    assert (diamonds("ideal").X.shape, diamonds("ideal").y.sum()) == ((53_940, 6), 21_551)
    with pytest.raises(ValueError, match="label must be one of .* got 'cheap'"):
        diamonds("cheap")


def test_a_large_sample_has_the_populations_error():
    population = breast_cancer()
    rule = SimpleNamespace(predict=lambda X: X[:, 0] > 15)
    X, y = population.sample(100_000, rng=0)
    assert np.mean(rule.predict(X) != y) == pytest.approx(population.error(rule), abs=0.004)
    assert population.error(rule) < 0.2
