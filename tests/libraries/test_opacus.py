"""Train with the real Opacus, and certify against a true error that is known."""

import json

import how_to
import numpy as np
import pytest
import torch
from opacus.accountants import PRVAccountant
from scipy.stats import zscore

from dpgen import certify
from dpgen.experiments import diamonds
from dpgen.guarantees import DPSGD

pytestmark = pytest.mark.filterwarnings(
    "ignore:Secure RNG", "ignore:Full backward hook", "ignore:Optimal order"
)


def test_the_recipe_covers_the_true_error_and_gives_the_figures_on_the_page():
    stones, rng = diamonds("ideal"), np.random.default_rng(0)
    X, y = torch.tensor(zscore(stones.X), dtype=torch.float32), torch.tensor(stones.y)
    sample, fresh = rng.integers(len(y), size=50_000), rng.integers(len(y), size=1000)
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(6, 32), torch.nn.ReLU(), torch.nn.Linear(32, 2))

    after = how_to.run("Opacus", model=model, X=X[sample], y=y[sample])
    certificate, wrong = after["certificate"], (model(X).argmax(dim=1) != y).numpy()
    assert after["privacy"] == DPSGD(1.5, 0.01, 1000) and after["privacy"].rows == 50_000
    assert json.loads(after["model_card"])["high"] == certificate.high
    tested = certify(wrong[fresh], epsilon=0, side="upper").high
    assert wrong.mean() < tested < certificate.high
    measured = [certificate.risk, wrong.mean(), certificate.high, tested]
    assert measured == pytest.approx(how_to.table("Training error")[0], abs=0.004)


def test_the_page_quotes_opacus_whose_epsilon_is_too_small_for_a_replacement():
    for noise, reported, *_ in how_to.table("Noise multiplier"):
        accountant = PRVAccountant()
        accountant.history = [(noise, 0.01, 1000)]
        assert accountant.get_epsilon(1e-5) == pytest.approx(reported, abs=1e-3)
        assert DPSGD(noise, 0.01, 1000).delta_at(reported) > 50 * 1e-5
