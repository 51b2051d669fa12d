"""Every kind of run that `DPSGD.watch` accepts or refuses, on labels that are coin flips.

The true error is then 1/2. With 2,000 features for 1,000 rows, a model that gets around the noise
overfits at once, so a wrong guarantee shows as a false certificate.
"""

import copy
import io

import opacus
import pytest
import torch
from opacus import PrivacyEngine
from opacus.distributed import DifferentiallyPrivateDistributedDataParallel
from opacus.schedulers import ExponentialGradClip, LambdaGradClip, StepNoise
from opacus.utils.adaptive_clipping.adaptive_clipping_utils import PrivacyEngineAdaptiveClipping
from opacus.utils.batch_memory_manager import BatchMemoryManager
from torch.nn.functional import cross_entropy
from torch.utils.data import DataLoader, TensorDataset

from dpgen import certify
from dpgen.guarantees import DPSGD

pytestmark = pytest.mark.filterwarnings("ignore:Secure RNG", "ignore:Full backward hook")
SEEDED = torch.Generator().manual_seed(1)
X, Y = torch.randn(1000, 2000, generator=SEEDED), torch.randint(2, (1000,), generator=SEEDED)
BATCHES = 20
PER_LAYER = {"clipping": "per_layer", "max_grad_norm": [1.0, 0.1]}
GHOST = {"grad_sample_mode": "ghost"}
ADAPTIVE = {
    "clipping": "adaptive",
    "target_unclipped_quantile": 0.5,
    "clipbound_learning_rate": 0.2,
    "max_clipbound": 10,
    "min_clipbound": 0.1,
    "unclipped_num_std": 50,
}


class Run:
    def __init__(self, engine=None, model=None, batch_size=50, workers=0, **options):
        torch.manual_seed(0)
        self.engine, model = engine or PrivacyEngine(), model or torch.nn.Linear(2000, 2)
        self.plain = torch.optim.SGD(model.parameters(), lr=0.1)
        self.original = DataLoader(TensorDataset(X, Y), batch_size, num_workers=workers)
        self.module, self.optimizer, *criterion, self.loader = self.engine.make_private(
            module=model,
            optimizer=self.plain,
            data_loader=self.original,
            **{"noise_multiplier": 10.0, "max_grad_norm": 1.0} | options,
        )
        self.model = self.module if callable(self.module) else model
        self.criterion = criterion[0] if criterion else cross_entropy

    def returned(self):
        return {"module": self.module, "optimizer": self.optimizer, "data_loader": self.loader}

    def watch(self, steps):
        DPSGD.watch(self.engine, **self.returned(), steps=steps)
        return self

    def privacy(self):
        return DPSGD.from_opacus(self.engine, **self.returned())

    def step(self, inputs, labels):
        self.optimizer.zero_grad()
        self.criterion(self.model(inputs), labels).backward()
        self.optimizer.step()

    def train(self, epochs=1, batches=None, after_epoch=lambda: None):
        for _ in range(epochs):
            for batch in batches or self.loader:
                self.step(*batch)
            after_epoch()

    def high(self, privacy):
        self.optimizer.zero_grad()
        with torch.no_grad():
            return certify(self.model(X).argmax(dim=1) != Y, privacy=privacy, side="upper").high

    def high_by_the_engines_record(self):
        return self.high(DPSGD(*zip(*self.engine.accountant.history, strict=True)))


@pytest.mark.parametrize(
    "options",
    [
        {},
        PER_LAYER,
        {"wrap_model": False},
        {"wrap_model": False, **PER_LAYER},
        {"grad_sample_mode": "functorch"},
        {"grad_sample_mode": "ew"},
        {"grad_sample_mode": "ew", **PER_LAYER},
        {"noise_generator": torch.Generator().manual_seed(2)},
        {"workers": 1},
    ],
    ids=str,
)
@pytest.mark.parametrize("in_pieces", [False, True], ids=["whole", "BatchMemoryManager"])
def test_each_kind_that_is_accepted_gives_a_true_certificate(options, in_pieces):
    run = Run(**options).watch(10 * BATCHES)
    settings = {"data_loader": run.loader, "optimizer": run.optimizer}
    with BatchMemoryManager(**settings, max_physical_batch_size=16) as pieces:
        run.train(10, pieces if in_pieces else None)
    assert run.privacy() == DPSGD(10, 0.05, 200) and run.privacy().rows == 1000
    assert 0.5 < run.high(run.privacy()) < 0.7


def test_watching_changes_nothing_and_the_model_can_be_copied_and_saved():
    weights = []
    for is_watched in False, True:
        run = Run().watch(BATCHES) if is_watched else Run()
        run.train()
        weights.append(next(run.model.parameters()))
    assert torch.equal(*weights)
    torch.save(copy.deepcopy(run.model), io.BytesIO())
    run.engine.save_checkpoint(path=io.BytesIO(), module=run.module, optimizer=run.optimizer)
    run.module.to_standard_module().double()
    assert run.privacy() == DPSGD(10, 0.05, BATCHES)


@pytest.mark.parametrize("accountant", ["prv", "rdp"])
def test_schedules_of_noise_flat_clipping_and_learning_rate(accountant):
    run = Run(PrivacyEngine(accountant=accountant)).watch(3 * BATCHES)
    schedulers = [
        StepNoise(run.optimizer, step_size=2, gamma=0.5),
        ExponentialGradClip(run.optimizer, gamma=0.3),
        torch.optim.lr_scheduler.ExponentialLR(run.optimizer, gamma=0.9),
    ]
    run.train(3, after_epoch=lambda: [scheduler.step() for scheduler in schedulers])
    assert run.privacy() == DPSGD([10, 5], 0.05, [40, 20]) and run.high(run.privacy()) > 0.5


def test_the_loader_may_be_read_for_other_ends_and_left_unfinished():
    run = Run(workers=1).watch(12)
    for _ in range(3):
        for _, batch in zip(range(4), run.loader, strict=False):
            run.step(*batch)
            next(iter(run.loader))
    assert run.privacy() == DPSGD(10, 0.05, 12)


def test_empty_batches_are_steps():
    run = Run(batch_size=1).watch(1000)
    run.train()
    assert run.privacy() == DPSGD(10, 0.001, 1000)


def test_a_run_that_stops_early_pays_for_its_plan_and_none_may_exceed_it():
    run = Run().watch(2 * BATCHES)
    with pytest.raises(ValueError, match="must take steps=40, got 0"):
        run.privacy()
    for _ in range(2):
        run.train()
        assert run.privacy() == DPSGD(10, 0.05, 40)
    run.train()
    with pytest.raises(ValueError, match="must take steps=40, got 60"):
        run.privacy()
    run = Run().watch(100)
    run.train(2, after_epoch=StepNoise(run.optimizer, step_size=1, gamma=0.5).step)
    with pytest.raises(ValueError, match="only if its noise is constant"):
        run.privacy()


def shrinking_norm(run):
    run.train(50, after_epoch=ExponentialGradClip(run.optimizer, gamma=0.3).step)


def norm_that_comes_back(run):
    schedule = LambdaGradClip(run.optimizer, scheduler_function=lambda k: 1 if k == 50 else 1e-3)
    run.train(50, after_epoch=schedule.step)


def own_summed_loss(run):
    run.criterion = lambda *given: cross_entropy(*given, reduction="sum")
    run.train(5)


def column_of_losses(run):
    """The returned criterion itself, on a column of logits, as in binary classification."""
    criterion, run.criterion.criterion = run.criterion, torch.nn.BCEWithLogitsLoss()
    run.criterion = lambda scores, labels: criterion(scores.diff(), labels[:, None].float())
    run.train(5)


def joined_batches(run):
    for _ in range(100):
        for number, batch in enumerate(run.loader, 1):
            run.optimizer.signal_skip_step(number < BATCHES)
            run.step(*batch)


def whole_data_set(run):
    run.train(100, [(X, Y)])


def repeated_rows(run):
    for _ in range(5):
        for inputs, labels in run.loader:
            run.step(inputs.repeat(20, 1), labels.repeat(20))


def plain_optimizer_afterwards(run):
    run.train()
    for batch in run.original:
        run.optimizer.zero_grad()
        cross_entropy(run.model(batch[0]), batch[1]).backward()
        run.plain.step()


def weights_set_by_hand(run):
    run.train()
    next(run.model.parameters()).data[1] += (2.0 * Y - 1) @ X


@pytest.mark.parametrize(
    ("options", "training", "message"),
    [
        (GHOST, shrinking_norm, "got GradSampleModuleFastGradientClipping"),
        ({**GHOST, "wrap_model": False}, shrinking_norm, "got GradSampleHooksFastGradientClipping"),
        (GHOST, own_summed_loss, "grad_sample_mode='hooks'"),
        (GHOST, column_of_losses, "grad_sample_mode='hooks'"),
    ],
)
def test_ghost_clipping_can_give_a_false_certificate_and_is_refused(options, training, message):
    run = Run(**options)
    with pytest.raises(ValueError, match=message):
        run.watch(1000)
    training(run)
    assert run.high_by_the_engines_record() < 0.45
    with pytest.raises(ValueError, match="that DPSGD.watch followed"):
        run.privacy()


@pytest.mark.parametrize(
    ("options", "training", "message"),
    [
        (PER_LAYER, shrinking_norm, "clipping norm of 1.00499, got max_grad_norm=0.3.* step 21"),
        ({**PER_LAYER, "wrap_model": False}, shrinking_norm, "Use no clipping scheduler"),
        (PER_LAYER, norm_that_comes_back, "Use no clipping scheduler"),
        ({}, joined_batches, "next batch of data_loader, whole, got .* at step 1"),
        ({}, whole_data_set, "got 1,000 gradients at step 1"),
        ({}, repeated_rows, "next batch of data_loader"),
        ({}, plain_optimizer_afterwards, "by the plain optimizer"),
        ({}, weights_set_by_hand, "a change in 'weight'"),
    ],
)
def test_a_run_whose_record_gives_a_false_certificate_is_refused(options, training, message):
    run = Run(**options).watch(1000)
    training(run)
    assert run.high_by_the_engines_record() < 0.45
    with pytest.raises(ValueError, match=message):
        run.privacy()


def microbatches(run):
    for inputs, labels in run.loader:
        run.optimizer.zero_grad()
        cross_entropy(run.model(inputs), labels).backward()
        for weights in run.optimizer.params:
            weights.grad_sample = torch.stack([g.mean(0) for g in weights.grad_sample.chunk(5)])
        run.optimizer.step()


def reseeded_noise(run):
    run.optimizer.generator = torch.Generator().manual_seed(0)
    run.train(2, after_epoch=lambda: run.optimizer.generator.manual_seed(0))


def reseeded_batches(run):
    sampler = run.loader.batch_sampler
    sampler.generator = torch.Generator().manual_seed(0)
    run.train(2, after_epoch=lambda: sampler.generator.manual_seed(0))


def resumed_from_a_checkpoint(run):
    earlier = Run()
    earlier.train()
    run.engine.accountant.load_state_dict(earlier.engine.accountant.state_dict())
    run.train()


@pytest.mark.parametrize(
    ("training", "message"),
    [
        (lambda run: run.train(batches=run.original), "got 50 gradients at step 1"),
        (lambda run: run.train(2, list(run.loader)), "next batch .* at step 21"),
        (lambda run: run.train(batches=[b for b in run.loader if len(b[1]) > 50]), "next batch"),
        (microbatches, "got 5 gradients at step 1"),
        (lambda run: run.train(3, after_epoch=lambda: torch.manual_seed(7)), "repeat at step 41"),
        (reseeded_noise, "repeat at step 21"),
        (reseeded_batches, "repeat at step 21"),
        (resumed_from_a_checkpoint, "must have 20 watched steps, got 40"),
    ],
)
def test_other_runs_that_the_curve_does_not_cover_are_refused(training, message):
    run = Run().watch(1000)
    training(run)
    with pytest.raises(ValueError, match=message):
        run.privacy()


def test_a_frozen_batch_norm_that_learns_from_the_rows_is_refused():
    layers = torch.nn.BatchNorm1d(2000, affine=False), torch.nn.Linear(2000, 2)
    run = Run(model=torch.nn.Sequential(*layers)).watch(BATCHES)
    run.train()
    with pytest.raises(ValueError, match="a change in '0.running_mean'"):
        run.privacy()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"poisson_sampling": False}, "data_loader must be Opacus's DPDataLoader, got DataLoader"),
        (ADAPTIVE, "got AdaClipDPOptimizer"),
        ({"grad_sample_mode": "no_op"}, "got GradSampleModuleNoOp"),
    ],
)
def test_other_kinds_are_refused_before_training(options, message):
    with pytest.raises(ValueError, match=message):
        Run(**options).watch(BATCHES)


@pytest.mark.parametrize("part", ["engine", "module", "optimizer", "loader"])
def test_a_subclass_is_refused_even_under_the_same_name(part):
    run = Run()
    kind = type(getattr(run, part))
    getattr(run, part).__class__ = type(kind.__name__, (kind,), {"__module__": __name__})
    with pytest.raises(ValueError, match=f"{part} must be Opacus's"):
        run.watch(BATCHES)


def test_the_adaptive_engine_another_model_and_another_version_are_refused(monkeypatch):
    for swapped, message in [
        ({"engine": PrivacyEngineAdaptiveClipping()}, "got PrivacyEngineAdaptiveClipping"),
        ({"module": Run().module}, "got one for another model"),
    ]:
        vars(run := Run()).update(swapped)
        with pytest.raises(ValueError, match=message):
            run.watch(BATCHES)
    monkeypatch.setattr(opacus, "__version__", "1.7.0")
    with pytest.raises(ValueError, match="must be version 1.6.0, .* got 1.7.0"):
        Run().watch(BATCHES)


def test_several_workers_are_refused(tmp_path):
    address = (tmp_path / "group").as_uri()
    torch.distributed.init_process_group("gloo", init_method=address, rank=0, world_size=1)
    try:
        model = DifferentiallyPrivateDistributedDataParallel(torch.nn.Linear(2000, 2))
        with pytest.raises(ValueError, match="got DistributedDPOptimizer.* on one worker"):
            Run(model=model).watch(BATCHES)
    finally:
        torch.distributed.destroy_process_group()


def test_a_model_that_has_trained_is_refused_even_with_a_new_engine():
    first = Run()
    first.train()
    first.optimizer.zero_grad()
    for run in first, Run(model=first.module):
        with pytest.raises(ValueError, match="have trained already"):
            run.watch(BATCHES)


@pytest.mark.parametrize("missing", ["module", "optimizer", "data_loader"])
def test_all_of_the_watched_objects_are_required(missing):
    run = Run().watch(BATCHES)
    run.train()
    for other in None, Run().returned()[missing]:
        with pytest.raises(ValueError, match=r"call DPSGD.watch\(privacy_engine, module="):
            DPSGD.from_opacus(run.engine, **run.returned() | {missing: other})
