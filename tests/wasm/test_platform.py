"""`make test-wasm` runs this folder in Pyodide. These show that it has a browser's limits."""

import bisect
import sys

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit


def test_a_machine_word_has_32_bits():
    assert sys.platform == "emscripten"
    assert np.arange(1).dtype == np.ones(1, dtype=bool).sum().dtype == np.int32
    with pytest.raises(OverflowError):
        bisect.bisect_left(range(2**31), 1)


def test_a_borrowed_function_answers_calls_back_and_raises():
    assert np.array_equal(expit(np.zeros((2, 50_000))), np.full((2, 50_000), 0.5))
    assert brentq(lambda x: expit(x) - 0.75, 0, 5) == pytest.approx(np.log(3))
    with pytest.raises(ValueError, match="different signs"):
        brentq(expit, 0, 5)
