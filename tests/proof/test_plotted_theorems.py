"""`plots.theorems` draws what the theorems say, above the runs of the memorizer."""

import subprocess
import sys
import tracemalloc

import matplotlib.pyplot as plt
import numpy as np
import pytest
import sympy as sp

from dpgen import bounds, plots
from dpgen.proof import assume, theorems
from dpgen.proof.risk import L, Lh
from tools import ROOT


@pytest.fixture
def draw(monkeypatch):
    """Gives the curves by their labels, and the memorizer's black dots."""
    monkeypatch.setattr(plt, "show", lambda: None)

    def drawn(*arguments, **options):
        plots.theorems(*arguments, **options)
        (ax,) = plt.gcf().axes
        return {line.get_label(): line for line in ax.lines[1:]}, ax.collections[1].get_offsets()

    yield drawn
    plt.close("all")


def room(curve, dots):
    return np.interp(dots[:, 0], *curve.get_data()) - dots[:, 1]


@pytest.mark.parametrize("n", [10, 500, 10**6])
def test_the_curves_are_the_upper_ends_and_memory_stays_small(draw, n):
    tracemalloc.start()
    curves, dots = draw([theorems.bennett, theorems.binomial], n=n, epsilon=0.05)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6
    risks, setting = curves["binomial"].get_xdata(), {"n": n, "epsilon": 0.05}
    expected = {
        "bennett": bounds.bennett(risks, risks * (1 - risks) * n / (n - 1), **setting),
        "binomial": bounds.binomial(np.round(risks * n), **setting),
    }
    for label, curve in curves.items():
        excess = curve.get_ydata() - expected[label].high
        assert excess.min() > -1e-9 and excess.max() < 1e-4
        assert room(curve, dots).min() > -1e-3


def test_a_false_theorem_passes_below_the_dots_and_the_sharpest_touches_them(draw):
    false = assume(L - Lh >= sp.Rational(1, 50), sp.Rational(1, 20), source="a guess", epsilon=1)
    curves, dots = draw([false, theorems.binomial_upper], n=500, epsilon=0.2)
    assert list(curves) == ["binomial_upper", "yours, no. 1"]
    assert np.abs(room(curves["binomial_upper"], dots)).max() < 0.01
    assert room(curves["yours, no. 1"], dots).min() < -0.04


def test_labels_are_kept_styles_differ_and_the_runs_are_seeded(draw):
    labelled = {"mine": theorems.corollary_1, "Binomial": theorems.binomial}
    (curves, dots), (_, again) = (draw(labelled, n=20, epsilon=0.1) for _ in range(2))
    assert curves["mine"].get_color() != curves["Binomial"].get_color()
    assert np.array_equal(dots, again)


@pytest.mark.parametrize("wrong", [[], {}, ["kl"], "kl", {"kl": bounds.kl}, None])
def test_anything_but_theorems_is_refused(wrong):
    with pytest.raises(TypeError, match="theorems must be a list or dict of one Theorem or more"):
        plots.theorems(wrong, n=100, epsilon=0.1)


def test_a_theorem_that_does_not_apply_is_refused_before_anything_is_drawn():
    figures = plt.get_fignums()
    with pytest.raises(ValueError, match="epsilon must be 0"):
        plots.theorems([theorems.kl, theorems.hoeffding], n=100, epsilon=0.1)
    assert plt.get_fignums() == figures


@pytest.mark.native
def test_the_other_figures_load_no_sympy():
    code = "import sys, dpgen.plots; assert 'sympy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
