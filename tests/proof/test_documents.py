"""A theorem's whole proof as a LaTeX document. The slow tests need pdflatex and pdftotext."""

import os
import re
import shutil
import subprocess
import sys

import pytest
import sympy as sp

from dpgen.proof import Theorem, assume, chain, checked, define, latex, theorems, union, weaken
from dpgen.proof._display import outline, paper
from dpgen.proof.risk import L, Lh

t = sp.Symbol("t")
UNIT = {t: sp.Interval(0, 1)}
HOSTILE = (
    '[1] 50% of $\\undefined{a}_b^c$ & <#~|"`> }\n\n\\end{document} Erdős, Ørsted, Čech, ε ≤ Ω,'
    " ΑοϜς 中文 😀 \x00\u202e https://example.org/" + "long_" * 40
)
needs_tex = pytest.mark.skipif(
    not all(map(shutil.which, ["pdflatex", "pdftotext"])), reason="needs TeX and pdftotext"
)


def guess(source="a guess", bound=1 - t):
    return assume(Lh - L >= t, bound, UNIT, source=source)


def steps_in(theorem):
    return re.split(r"\\step\{\d+\}", theorem.to_latex().partition("{Proof}")[2])[1:]


def facts_under(fact):
    return {fact}.union(*(facts_under(premise) for premise, _ in fact.argument.premises))


@pytest.mark.parametrize("name", ["cdp", "lemma_2", "binomial", "kl_upper", "betting"])
def test_each_step_cites_earlier_ones_and_all_but_the_last_is_cited(name):
    steps = steps_in(getattr(theorems, name))
    cited = [{*map(int, re.findall(r"\\ref\{step:(\d+)\}", step))} for step in steps]
    assert all(max(each, default=0) < number for number, each in enumerate(cited, 1))
    assert set().union(*cited) == set(range(1, len(steps)))
    assert len(set(steps)) == len(steps)


@pytest.mark.parametrize("name", ["cdp", "hoeffding", "binomial", "kl_upper"])
def test_every_fact_that_is_used_appears(name):
    theorem = getattr(theorems, name)
    proof = "".join(steps_in(theorem)).replace("\n\\cut", "")
    for stated in (fact.statement for fact in facts_under(theorem._fact)):
        # The copy of an applied line has an unknown U, and is merged with that line.
        if sp.Symbol("U") not in dict(stated.over):
            side = stated.formula if hasattr(stated, "formula") else stated[2]
            assert latex(side) in proof


def test_steps_that_say_nothing_are_left_out():
    there_and_back = weaken(weaken(guess(), probability=2 - t), probability=3 - t)
    assert len(steps_in(there_and_back)) == 3
    assert len(steps_in(weaken(guess(), probability=1 - t))) == 1
    *_, last = steps = steps_in(theorems.betting)
    assert len(steps) == 3 and "16 times" in last and "s^{15}" in last


def test_a_chain_is_one_step():
    lemma = chain(1 - t, checked("<=", 1 - t**2), checked("<=", 1 - t**3), over=UNIT)
    _, lines, _ = steps_in(weaken(guess(), probability=1 - t**3, using=lemma))
    assert lines.count(r"\reason{Checked.") == 2 and "It factors as" in lines
    assert len(outline.links(lemma._fact)) == 2


def test_a_name_is_defined_once_and_only_used_notation_is_explained():
    document = theorems.binomial.to_latex()
    assert document.count(r"\mathrm{shift}(p, x)") == 1
    assert "fresh coins" in document and r"\mathrm{kl}" not in document


def test_assumptions_are_listed_under_the_statement_with_their_sources():
    head, _, proof = union(guess("Ann"), guess("Bo")).to_latex().partition("Notation")
    assert re.findall(r"Assumed in step~\\ref\{step:(\d)\}.\} Source: (\w+)", head) == [
        ("1", "Ann"),
        ("2", "Bo"),
    ]
    assert proof.count("Assumed, and not checked") == 2 and "assumes no other" not in head
    assert "assumes no other" in theorems.hoeffding.to_latex()


def test_a_source_stays_text():
    document = guess(HOSTILE).to_latex()
    assert document.isascii() and document.count(r"\end{document}") == 1
    assert r"\undefined" not in document
    assert paper.text("Erdős & Rényi, 5% 中") == r"Erd\H{o}s \& R\'{e}nyi, 5\% {[}U+4E2D]"


@pytest.mark.native
def test_the_document_depends_neither_on_the_hash_seed_nor_on_saving():
    code = "from dpgen.proof import theorems\nprint(theorems.lemma_2.to_latex(), end='')"
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert printed == Theorem.from_json(theorems.lemma_2.to_json()).to_latex()


def compiled(document, folder):
    """Its text, once it is known to fit its pages."""
    (folder / "proof.tex").write_text(document, "ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
    for _ in range(2):
        subprocess.run([*command, "proof"], cwd=folder, check=True)
    log = (folder / "proof.log").read_text("utf-8", errors="replace")
    overfull = re.findall(r"Overfull \\[hv]box \(([\d.]+)pt", log)
    assert [points for points in overfull if float(points) > 3] == []
    assert re.findall(r".*undefined references|.*multiply.defined|Missing character.*", log) == []
    return subprocess.check_output(["pdftotext", folder / "proof.pdf", "-"], encoding="utf-8")


@pytest.mark.slow
@needs_tex
@pytest.mark.parametrize("name", dir(theorems))
def test_every_shipped_theorem_compiles(name, tmp_path):
    assert "This is the theorem" in compiled(getattr(theorems, name).to_latex(), tmp_path)


@pytest.mark.slow
@needs_tex
def test_hostile_text_compiles(tmp_path):
    odd = sp.Symbol("é%#")
    theorem = assume(Lh >= odd, define("β", 1 - odd), {odd: UNIT[t]}, source=HOSTILE)
    text = compiled(theorem.to_latex(), tmp_path)
    assert r"[1] 50% of $\undefined{a}_b^c$ & <#~|" in text and "[U+4E2D]" in text


@pytest.mark.slow
@needs_tex
def test_wide_formulas_and_long_chains_break(tmp_path):
    wide = sp.Add(*(t**i / sp.Integer(i) for i in range(1, 40)))
    bound = sp.sqrt(wide) + sp.exp(wide) / (1 + wide) + sp.log(1 + wide) + sp.Max(t, wide)
    bound += sp.Abs(1 - wide, evaluate=False) + sp.Mul(*(i + t for i in range(1, 30)))
    lemma = chain(1 - t, *(checked("<=", i - t) for i in range(2, 60)), over=UNIT)
    long = weaken(guess(), probability=59 - t, using=lemma)
    assert compiled(union(long, guess(bound=bound)).to_latex(), tmp_path).count("\f") > 3


@pytest.mark.slow
@needs_tex
def test_the_statements_compile_in_math_mode(tmp_path):
    shown = "\n".join(rf"\[{latex(getattr(theorems, name))}\]" for name in dir(theorems))
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\textwidth=500pt"
    compiled(rf"{preamble}\begin{{document}}{shown}\end{{document}}", tmp_path)
