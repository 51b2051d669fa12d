"""Train with the real Opacus, and certify against a true error that is known."""

import json
from contextlib import nullcontext

import how_to
import numpy as np
import pytest
import torch
from opacus import PrivacyEngine
from opacus.accountants import PRVAccountant
from opacus.schedulers import ExponentialGradClip, StepNoise
from opacus.utils.adaptive_clipping.adaptive_clipping_utils import PrivacyEngineAdaptiveClipping
from scipy.stats import zscore
from torch.utils.data import DataLoader, TensorDataset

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


def made_private(engine, **options):
    torch.manual_seed(0)
    model, data = (
        torch.nn.Linear(2, 2),
        TensorDataset(torch.randn(400, 2), torch.randint(2, (400,))),
    )
    return engine.make_private(
        module=model,
        optimizer=torch.optim.SGD(model.parameters(), lr=0.1),
        data_loader=DataLoader(data, batch_size=100),
        noise_multiplier=2.0,
        **{"max_grad_norm": 1.0} | options,
    )


def train_an_epoch(model, optimizer, loader, criterion=torch.nn.functional.cross_entropy):
    for inputs, labels in loader:
        optimizer.zero_grad()
        criterion(model(inputs), labels).backward()
        optimizer.step()


@pytest.mark.parametrize("accountant", ["prv", "rdp"])
def test_a_noise_schedule_is_read_stage_by_stage(accountant):
    engine = PrivacyEngine(accountant=accountant)
    model, optimizer, loader = made_private(engine)
    with pytest.raises(ValueError, match="empty history"):
        DPSGD.from_opacus(engine)
    scheduler = StepNoise(optimizer, step_size=2, gamma=0.5)
    for _ in range(3):
        train_an_epoch(model, optimizer, loader)
        scheduler.step()
    privacy = DPSGD.from_opacus(engine, optimizer=optimizer, data_loader=loader)
    assert privacy == DPSGD([2, 1], 0.25, [8, 4])
    with pytest.raises(ValueError, match="each of the 400 training rows"):
        certify(torch.cat([labels for _, labels in loader]), privacy=privacy)


ADAPTIVE = {
    "clipping": "adaptive",
    "target_unclipped_quantile": 0.5,
    "clipbound_learning_rate": 0.2,
    "max_clipbound": 10,
    "min_clipbound": 0.1,
    "unclipped_num_std": 5,
}


@pytest.mark.parametrize(
    ("options", "message"),
    [({"poisson_sampling": False}, "Poisson sampling"), (ADAPTIVE, "adaptive clipping")],
)
def test_what_the_engine_hides_is_seen_in_the_loader_and_the_optimizer(options, message):
    engine = PrivacyEngine()
    model, optimizer, loader = made_private(engine, **options)
    train_an_epoch(model, optimizer, loader)
    assert DPSGD.from_opacus(engine) == DPSGD(2, 0.25, 4)
    with pytest.raises(ValueError, match=message):
        DPSGD.from_opacus(engine, optimizer=optimizer, data_loader=loader)


@pytest.mark.parametrize(
    ("options", "noise_follows_clipping"),
    [
        ({}, True),
        ({"clipping": "per_layer", "max_grad_norm": [0.3, 0.7]}, False),
        ({"grad_sample_mode": "ghost"}, False),
    ],
)
def test_a_clipping_schedule_is_refused_where_it_shrinks_only_the_noise(
    options, noise_follows_clipping
):
    engine = PrivacyEngine()
    model, optimizer, *criterion, loader = made_private(engine, **options)
    train_an_epoch(model, optimizer, loader, *criterion)
    returned = {"module": model, "optimizer": optimizer, "data_loader": loader}
    assert DPSGD.from_opacus(engine, **returned) == DPSGD(2, 0.25, 4)
    ExponentialGradClip(optimizer, gamma=0.7).step()
    with nullcontext() if noise_follows_clipping else pytest.raises(ValueError, match="scheduler"):
        DPSGD.from_opacus(engine, **returned)


def test_the_engine_for_adaptive_clipping_is_refused():
    with pytest.raises(ValueError, match="adaptive clipping"):
        DPSGD.from_opacus(PrivacyEngineAdaptiveClipping())
