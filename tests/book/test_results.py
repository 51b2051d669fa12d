"""The table of results stays true to the book, the library and the tests."""

import pkgutil
import re

import pytest
from notebooks import CHAPTERS, ROOT, prose

from tools import results
from tools.derivations import PAGES, proofs


def test_the_page_is_up_to_date():
    assert results.PAGE.read_text(encoding="utf-8") == results.page(), "run `make refresh`"


def test_every_proof_is_counted_once():
    counted = [(result.page, name) for result in results.RESULTS for name in result.steps.split()]
    assert sorted(counted) == sorted((page, name) for page in PAGES for name in proofs(page))


def test_every_theorem_is_listed_with_the_provenance_that_it_shows():
    box = r"\{prf:(?:theorem|lemma|corollary)\}.*?:label: (\S+).*?\*Provenance: (.*?)\n:::"
    shown = dict(re.findall(box, "\n".join(map(prose, CHAPTERS)), re.DOTALL))
    kinds = "|".join([results.QUOTED, results.PAPER, results.LITERATURE, results.OURS])
    listed = {result.label: result.provenance for result in results.RESULTS if result.label}
    assert {label: re.match(kinds, text)[0] for label, text in shown.items()} == listed


@pytest.mark.parametrize(
    "result", [r for r in results.RESULTS if r.function], ids=lambda r: r.title
)
def test_the_function_and_the_test_exist(result):
    assert callable(pkgutil.resolve_name(f"dpgen.{result.function}"))
    file, _, test = result.test.partition("::")
    assert f"def {test or 'test_'}" in (ROOT / "tests" / file).read_text(encoding="utf-8")
