"""Real torch tensors are read wherever losses are."""

import numpy as np
import pytest
import torch

from dpgen import GuessAndCheck, bounds, certify, gibbs

# Multiples of 1/16, which every one of these types holds exactly.
LOSSES = np.arange(320) % 16 / 16


@pytest.mark.parametrize("dtype", [torch.float64, torch.float32, torch.float16, torch.bfloat16])
def test_losses_that_need_grad(dtype):
    tensor = torch.tensor(LOSSES, dtype=dtype, requires_grad=True) * 1
    expected = certify(LOSSES, epsilon=0.25, neighbors="replace")
    for losses in (
        tensor,
        tensor[:, None],
        list(tensor),
        [0.0, *tensor[1:]],
        [[x] for x in tensor],
    ):
        assert certify(losses, epsilon=tensor[4], neighbors="replace") == expected
    assert gibbs.select(torch.stack([tensor, tensor]), epsilon=0.25).certificate == expected
    assert bounds.kl(tensor[8], n=320, epsilon=0) == bounds.kl(0.5, n=320, epsilon=0)
    assert tensor.requires_grad and tensor.dtype == dtype


def test_a_holdout_of_tensors_and_a_query_that_returns_one():
    rows = torch.tensor(np.tile(LOSSES, 50), dtype=torch.bfloat16, requires_grad=True)
    mechanism = GuessAndCheck(rows, rows + 1 / 128, tolerance=0.05)
    answer = mechanism.query(lambda x: torch.tensor(x, requires_grad=True).bfloat16())
    assert answer.value == LOSSES.mean()
