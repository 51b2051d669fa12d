"""The book's theorems. Each is checked by the kernel when it is first used, and assumes nothing.

They are the ones that the derivations make, stored with their witnesses.

===================== ================================================================
``lemma_1``           a bound on the densities of single outputs gives privacy
``cdp``               one draw from Catoni's posterior is private
``hoeffding``         Hoeffding's inequality, for a fixed model
``theorem_1``         the paper's Theorem 1
``sharper_theorem_1`` a sharper form, derived in the book
``corollary_1``       the paper's Corollary 1
``lemma_2``           the paper's Lemma 2
``chernoff``          the paper's Chernoff bound
``bennett``           the paper's Bennett bound
``sharper_bennett``   the book's form of it, with 3.5 in place of 5n/(n - 1)
``binomial``          the shifted binomial bound, for the 0-1 loss
``binomial_upper``    its upper end alone
``kl``                the shifted kl bound
``kl_upper``          its upper end alone
``betting``           a bettor seldom gets rich by betting that the true risk is too high
===================== ================================================================

>>> from dpgen.proof import theorems
>>> theorems.lemma_2.probability, theorems.lemma_2.trusts
(3*exp(-epsilon**2*n), ())
"""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path

from dpgen.proof._refusal import NotProved
from dpgen.proof._saving import MALFORMED, REFUSED, Loader
from dpgen.proof._theorem import Theorem

_PATH = Path(__file__).with_name("theorems.json")


@cache
def _stored() -> tuple[dict[str, int], Loader]:
    """One table holds them all, so that a step which several share is checked once."""
    saved = json.loads(_PATH.read_bytes())
    return saved["places"], Loader(saved["rows"])


def __getattr__(name: str) -> Theorem:
    if name.startswith("_") or name not in _stored()[0]:
        raise AttributeError(f"there is no theorem {name!r}; choose from {', '.join(__dir__())}")
    places, loader = _stored()
    with suppress(*REFUSED, *MALFORMED):
        if not (theorem := Theorem(loader.value(places[name]))).trusts:
            return globals().setdefault(name, theorem)
    raise NotProved(f"the stored proof of {name} is damaged, so install dpgen again")


def __dir__() -> list[str]:
    return list(_stored()[0])
