"""A certificate names the checked theorem behind it, and claims no more than that."""

import subprocess
import sys

import numpy as np
import pytest

from dpgen import certify, gibbs
from dpgen.bounds._methods import METHODS
from dpgen.guarantees import Gaussian
from dpgen.proof import theorems
from tools import ROOT

MISTAKES = np.arange(1000) < 100
# For an interval, and for an upper end alone.
NAMES = {
    "binomial": ("binomial", "binomial_upper"),
    "kl": ("kl", "kl_upper"),
    "hoeffding": ("lemma_2", "lemma_2"),
    "chernoff": ("chernoff", "chernoff"),
    "bennett": ("bennett", "bennett"),
    "betting": ("betting", "betting"),
    "transferred": ("theorem_1", "theorem_1"),
    "approximate": (None, None),
    "approximate_mean": (None, None),
}


def assert_says(certificate, name, sentence):
    card = certificate.to_dict()
    assert certificate.theorem == card["theorem"] == name
    for text in " ".join(str(certificate).split()), certificate._repr_html_(), card["statement"]:
        assert sentence in text and text.count("checked") == 1


@pytest.mark.parametrize("epsilon", [0, 0.05])
@pytest.mark.parametrize("side", ["both", "upper"])
@pytest.mark.parametrize("method", METHODS)
def test_each_method_names_its_theorem(method, side, epsilon):
    got = certify(MISTAKES, epsilon=epsilon, neighbors="replace", method=method, side=side)
    name = NAMES[method][side == "upper"]
    if name is None:
        assert_says(got, None, "No checked theorem covers this bound.")
    else:
        rests = "rests in part" if method in ("betting", "transferred") else "rests"
        assert_says(got, name, f"{rests} on the checked theorem dpgen.proof.theorems.{name}.")
        assert getattr(theorems, name).trusts == ()


@pytest.mark.parametrize("losses", [MISTAKES, MISTAKES / 2], ids=["0-1", "float"])
@pytest.mark.parametrize(
    "given",
    [
        {"epsilon": 0.1, "delta": 1e-9, "neighbors": "replace"},
        {"privacy": Gaussian(0.1, neighbors="replace")},
    ],
)
def test_nothing_with_a_delta_is_checked(given, losses):
    assert_says(certify(losses, **given), None, "No checked theorem covers this bound.")


def test_a_selection_names_the_theorem_of_its_own_side():
    chosen = gibbs.select([MISTAKES, ~MISTAKES], epsilon=0.1, side="upper", rng=0)
    assert_says(chosen.certificate, "binomial_upper", "theorems.binomial_upper.")


@pytest.mark.native
def test_naming_a_theorem_loads_no_sympy():
    code = "import sys, dpgen; str(dpgen.certify([1], epsilon=1)); sys.exit('sympy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
