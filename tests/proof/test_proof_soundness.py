"""No generated claim that is accepted is false, and the same claims expose a damaged kernel."""

import contextlib
import itertools
from functools import cache

import pytest
from claims import claims, is_refuted
from sabotage import blindfold, sabotaged

from dpgen.proof import NotProved, _proof, prove
from dpgen.proof.kernel import enclosure, scopes, signs

COUNT = 300


@cache
def sample(seed, count):
    return list(itertools.islice(claims(seed), count))


def accepted(pairs):
    for claim, over in pairs:
        with contextlib.suppress(NotProved):
            prove(claim, over)
            yield claim, over


@pytest.fixture
def blindfolded():
    with sabotaged() as patch:
        blindfold(patch)
        yield patch


@pytest.mark.parametrize(
    "seed, count",
    [(0, 50), *(pytest.param(seed, COUNT, marks=pytest.mark.slow) for seed in range(1, 6))],
)
def test_no_accepted_claim_is_false(seed, count, blindfolded):
    proved = list(accepted(sample(seed, count)))
    assert len(proved) >= count // 10
    assert [pair for pair in proved if is_refuted(*pair)] == []


@pytest.mark.slow
def test_no_claim_that_the_whole_search_accepts_is_false():
    proved = list(accepted(sample(6, COUNT)))
    assert len(proved) >= COUNT // 8
    assert [pair for pair in proved if is_refuted(*pair)] == []


def skip_definedness(patch):
    patch.setattr(signs, "domain", lambda *arguments, **keywords: signs.ANY)


def skip_closed_ends(patch):
    honest = scopes.ends
    patch.setattr(scopes, "ends", lambda span: (*honest(span)[:2], False, False))


def skip_strictness(patch):
    patch.setitem(scopes.RELATIONS, ">", signs.NON_POSITIVE)


def skip_assumptions(patch):
    patch.setattr(_proof, "vet_names", lambda *arguments: None)


def look_only_at_the_lower_ends_of_enclosures(patch):
    honest = enclosure.signs_within
    patch.setattr(enclosure, "signs_within", lambda ends: honest((ends[0], ends[0])))


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(skip_definedness, marks=pytest.mark.slow),
        pytest.param(skip_closed_ends, marks=pytest.mark.slow),
        pytest.param(skip_strictness, marks=pytest.mark.slow),
        pytest.param(skip_assumptions, marks=pytest.mark.slow),
        look_only_at_the_lower_ends_of_enclosures,
    ],
)
def test_the_same_claims_expose_a_damaged_checker(damage, blindfolded):
    damage(blindfolded)
    assert any(is_refuted(*pair) for pair in accepted(sample(0, COUNT)))
