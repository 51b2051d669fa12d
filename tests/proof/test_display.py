"""What a reader is shown of a proof, a theorem and a refusal."""

import html
import re
import sys
import types

import pytest
import sympy as sp

from dpgen.proof import argued, chain, checked, cited, define, prove, refusal, term

x, y = sp.symbols("x y")
UNIT = {x: sp.Interval(0, 1)}
HOSTILE = r"50% of $\href{a}{b}$ & <b>"
MIXED = chain(
    term("P < Q"), cited("<=", x**2, HOSTILE), argued("=", x * x, "so"), checked("<=", x), over=UNIT
)


def test_each_status_has_a_word_and_a_mark_of_its_own():
    page = MIXED._repr_html_() + refusal(x <= x**2, UNIT)._repr_html_()
    marks = dict(re.findall(r"<b>(.) (checked|cited|argued|refused)</b>", page))
    assert list(marks.values()) == ["cited", "argued", "checked", "refused"]
    latex = MIXED._repr_latex_()
    places = [latex.index(rf"\textbf{{{status}}}") for status in ["cited", "argued", "checked"]]
    assert places == sorted(places)


def test_a_reason_stays_text():
    latex, page = MIXED._repr_latex_(), MIXED._repr_html_()
    assert r"\href" not in latex and "<b>" not in latex and r"\%" in latex and r"\$" in latex
    assert f'<span class="mathjax_ignore">: {html.escape(HOSTILE)}</span>' in page
    assert "P &lt; Q" in page


def test_a_refused_claim_is_not_set_like_a_true_one():
    for shown in "_repr_html_", "_repr_latex_":
        assert r"\overset{?}" in getattr(refusal(x <= x**2, UNIT), shown)()
        assert r"\overset{?}" not in getattr(prove(x**2 <= x, UNIT), shown)()


@pytest.mark.parametrize(
    "claim, words",
    [
        (x**2 <= x, ["factors as", "x - 1"]),
        (sp.log(1 + x) <= x, ["At x = 0 it is 0", "Its derivative in x is 1 - 1/(x + 1)"]),
        (sp.sqrt(1 + x) <= 1 + x / 2, ["squares"]),
    ],
    ids=str,
)
def test_a_checked_step_says_why_in_words(claim, words):
    proof = prove(claim, UNIT)
    assert [each for each in words if each not in str(proof.lines[0].why)] == []
    assert "<details>" in proof._repr_html_()
    assert "monotone" not in f"{proof} {proof._repr_html_()} {proof._repr_latex_()}"


@pytest.mark.parametrize(
    "smaller, larger",
    [
        (define("f", x, x)(x), define("f", x + 1, x)(x)),
        (x, define("x", x + 1)),
        (define(r"\varepsilon", x), define(r"{\epsilon}", x + 1)),
    ],
)
def test_two_things_with_one_label_are_told_apart(smaller, larger):
    proof = prove(smaller < larger, UNIT)
    for shown in str(proof), proof._repr_html_(), proof._repr_latex_():
        assert "[1]" in shown and "[2]" in shown and "where" in shown


def test_a_name_that_is_defined_twice_alike_is_not_numbered():
    assert "[1]" not in str(
        prove(define("f", x) < define("f", x) + y, UNIT | {y: sp.Interval(1, 2)})
    )


def test_names_of_the_same_arguments_are_shown_in_the_order_of_their_labels():
    names = [define(label, x + i) for i, label in enumerate("hcfagdbe")]
    assert str(sp.Add(*names)) == " + ".join("abcdefgh")


def test_a_viewer_that_cannot_set_formulas_in_html_gets_latex(monkeypatch):
    monkeypatch.setitem(sys.modules, "google.colab", types.ModuleType("colab"))
    assert MIXED._repr_html_() is None and MIXED._repr_latex_().startswith("$$")


def test_a_refusal_stops_a_cell_with_a_typeset_message_and_no_traceback():
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    code = "import sympy as sp\nfrom dpgen.proof import prove\nx = sp.Symbol('x')\n"
    cell = nbformat.v4.new_code_cell(code + "prove(x <= x**2, {x: sp.Interval(0, 1)})")
    nbclient.NotebookClient(nbformat.v4.new_notebook(cells=[cell]), allow_errors=True).execute()
    message, error = cell.outputs
    assert "counterexample" in message.data["text/html"]
    assert error.traceback == ["NotProved: it is false"]


@pytest.mark.parametrize("name, constant", [("e", sp.E), ("E", sp.E), ("pi", sp.pi)])
def test_a_symbol_is_told_from_the_constant_that_it_looks_like(name, constant):
    symbol = sp.Symbol(name)
    proof = prove(symbol < constant, {symbol: sp.Interval(0, 1)})
    assert "[2]" in str(proof) and "[2]" in proof._repr_latex_()


def test_a_label_that_is_a_sum_is_bracketed_in_plain_text():
    shown = str(chain(define("1 - x", 1 - x) ** 2, argued("<=", 2 * term("a+b"), "so")))
    assert "(1 - x)**2" in shown and "2*(a+b)" in shown


def deeply_nested():
    e = x
    for _ in range(150):
        e = 1 + x * e
    return e


@pytest.mark.parametrize(
    "right",
    [
        lambda: x * sp.Integer(99) ** 5000,
        lambda: sp.Add(x, sp.exp(sp.exp(sp.exp(30))), evaluate=False),
        deeply_nested,
    ],
)
def test_whatever_was_refused_can_be_shown(right):
    refused = refusal(sp.Le(y, right(), evaluate=False), UNIT)
    for shown in str(refused), refused._repr_html_(), refused._repr_latex_():
        assert "not proved" in shown
