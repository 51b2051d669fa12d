"""What a reader is shown of a proof, a theorem and a refusal."""

import html
import re
import sys
import types

import pytest
import sympy as sp

from dpgen.proof import (
    argued,
    assume,
    chain,
    checked,
    cited,
    define,
    latex,
    prove,
    refusal,
    risk,
    term,
    theorems,
    weaken,
)
from dpgen.proof._display import formulas, neat, plain, survey, tex
from dpgen.proof._display.sheet import Sheet
from dpgen.proof._statements import wording
from dpgen.proof.kernel import Mean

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
    typeset = MIXED._repr_latex_()
    places = [typeset.index(rf"\textbf{{{status}}}") for status in ["cited", "argued", "checked"]]
    assert places == sorted(places)


def test_a_reason_stays_text():
    typeset, page = MIXED._repr_latex_(), MIXED._repr_html_()
    assert (
        r"\href" not in typeset and "<b>" not in typeset and r"\%" in typeset and r"\$" in typeset
    )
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


def forms(shown):
    return str(shown), shown._repr_latex_(), shown._repr_html_()


@pytest.mark.parametrize(
    "name, constant, text, typeset",
    [
        (sp.Symbol("e"), sp.E, "< E", r"\exp(1)"),
        (sp.Symbol("e"), sp.exp(x), "< exp(x)", r"\exp\left(x\right)"),
        (term(r"\mathrm{e}"), sp.exp(x), "< exp(x)", r"\exp\left(x\right)"),
        (term("e^x"), sp.exp(x), "< exp(x)", r"\exp\left(x\right)"),
        (define("{e}", x), sp.E, "< E", r"\exp(1)"),
        (define("f", sp.Symbol("e")), sp.exp(x), "< exp(x)", r"\exp\left(x\right)"),
        (sp.Symbol("E"), sp.E, "< exp(1)", r"\mathrel{<} e"),
        (sp.Symbol("pi"), sp.pi, "< acos(-1)", r"\arccos(-1)"),
        (term(r"\pi"), sp.pi, "< acos(-1)", r"\arccos(-1)"),
        (y, sp.pi * sp.exp(x), "< pi*exp(x)", r"\pi e^x"),
    ],
    ids=str,
)
def test_a_constant_gives_way_to_a_name_that_looks_like_it(name, constant, text, typeset):
    shown = forms(chain(name, argued("<", constant, "so")))
    for form, expected in zip(shown, (text, typeset, html.escape(typeset)), strict=True):
        assert expected in form and not re.search(r"\[\d\]", form)


def test_two_names_that_look_like_e_are_numbered_from_one():
    for form in forms(chain(sp.Symbol("e") + term("e"), argued("<", sp.exp(x), "so"))):
        assert set(re.findall(r"\[\d\]", form)) == {"[1]", "[2]"} and "exp" in form


def test_an_explanation_tells_the_constant_from_a_symbol():
    E = sp.Symbol("E")
    why = str(prove(E**2 <= sp.E * E, {E: sp.Interval(0, 1)}).lines[0].why)
    assert "exp(1)" in why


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
        lambda: sp.Max(x, sp.Add(x, sp.exp(sp.exp(sp.exp(30))), evaluate=False), evaluate=False),
        deeply_nested,
    ],
)
def test_whatever_was_refused_can_be_shown(right):
    refused = refusal(sp.Le(y, right(), evaluate=False), UNIT)
    for shown in str(refused), refused._repr_html_(), refused._repr_latex_():
        assert "not proved" in shown


def logistic(times, named=lambda i, e: e):
    """Its parts are shared, so it is small in memory and has 2**times leaves on paper."""
    e = x
    for i in range(times):
        e = named(
            i,
            sp.Mul(4, e, sp.Add(1, sp.Mul(-1, e, evaluate=False), evaluate=False), evaluate=False),
        )
    return e


HUGE = {
    "shared": lambda: logistic(16),
    "deep": deeply_nested,
    "digits": lambda: x * sp.Integer(99) ** 5000,
    "wide": lambda: sp.Add(*sp.symbols("x:2500")),
}


@pytest.mark.parametrize("kind", HUGE)
def test_a_huge_formula_gives_way_to_a_notice_and_the_rest_is_shown(kind):
    huge = HUGE[kind]()
    for form in forms(refusal(sp.Le(huge, sp.Symbol("Z"), evaluate=False), UNIT)):
        assert "too large to show" in form and "Z" in form and "0, 1" in form and len(form) < 4000
    for form in latex(huge), latex([{y: huge}]), plain.formula(huge):
        assert "too large to show" in form and len(form) < 40


@pytest.mark.slow
def test_a_huge_definition_keeps_its_name():
    f = define("f", logistic(16), x)
    text, *typeset = forms(refusal(f(x) + f(y) <= 1, UNIT))
    assert "f(x)" in text and len(text) < 400
    for form in typeset:
        assert "too large to show" in form and "f(y)" in form
        assert len(form) < 4000


def calls_to(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or original(*given))
    return calls


def test_measuring_stops_early(monkeypatch):
    huge, visits = logistic(16), calls_to(monkeypatch, survey, "_parts")
    assert "too large" in latex(huge) and 0 < len(visits) < 5000


def test_each_definition_in_a_tower_is_read_once(monkeypatch):
    tower = logistic(16, lambda i, e: define(f"f_{{{i}}}", e))
    refused = refusal(sp.Le(tower, y, evaluate=False), UNIT)
    visits = calls_to(monkeypatch, survey, "_parts")
    assert all("f_{0}" in form and "too large to show" not in form for form in forms(refused))
    assert len(visits) < 20_000


def test_a_repeated_part_is_printed_once(monkeypatch):
    products = calls_to(monkeypatch, formulas.Printer, "product")
    assert latex(logistic(6)).count("x") == 64 and len(products) < 30


def test_the_gate_never_expands_what_a_rewrite_only_moves(monkeypatch):
    neat.neatened.cache_clear()
    asked = calls_to(monkeypatch, neat, "is_same")
    assert r"\sqrt{2x}" in latex(sp.sqrt(2 * x) * (1 + x + y) ** 30)
    assert asked and not any(side.has(sp.Add) for pair in asked for side in pair)


@pytest.mark.parametrize("shown", [lambda: MIXED, lambda: theorems.hoeffding])
def test_latex_of_a_proof_or_a_theorem_is_what_is_displayed(shown):
    assert f"$${latex(shown())}$$" == f"$${sp.latex(shown())}$$" == shown()._repr_latex_()
    assert latex(shown()) in latex([shown()])


def test_labels_reach_into_a_proof():
    assert r"\xi^2" in latex(MIXED, {x: r"\xi"})


@pytest.mark.parametrize("name", ["cdp", "theorem_1", "binomial"])
def test_plain_text_has_no_latex_of_ours(name):
    theorem = getattr(theorems, name)
    assert "\\" not in f"{theorem} {theorem._sheet().rows[0].why}"


def test_a_compound_epsilon_is_bracketed():
    assert "(2*gamma/n)-DP" in str(theorems.cdp)


def test_an_event_in_a_mean_is_an_indicator_and_not_a_condition():
    stated = Mean(1 - risk.Lh, risk.Lh >= x, sp.S.One, sp.S.Zero, ())
    sheet = Sheet(wording(stated)[1], [], [])
    assert plain.text(sheet) == "E[1{Lh >= x} * (1 - Lh)]"
    assert r"\mathbf{1}\big\{\widehat{L} \ge x\big\} \cdot \big(1 -" in tex.aligned(sheet)


def test_a_long_sum_gets_a_sign_only_if_it_is_regular():
    w = define("w", 1 + y, y)
    regular = sum(w(x**j) for j in range(16)) / 16
    text, *typeset = forms(chain(define("W", regular), argued("<=", 2, "so")))
    assert "W = Sum(w(x**j)/16, (j, 0, 15))" in text
    assert all(r"\sum_{j=0}^{15} \frac{w(x^j)}{16}" in form for form in typeset)
    assert "Sum" not in str(chain(define("W", regular + w(x**7)), argued("<=", 2, "so")))


def test_a_definition_lists_its_hidden_symbols_once_they_are_replaced():
    r = define("r", x / y)
    assert "where r = r(x, y) = x/y" in str(chain(r, argued("<=", r.func(2 * x, y), "so")))


def test_a_name_cannot_pass_for_the_divergence():
    mine = define(r"\mathrm{kl}", x - y, x, y)
    assert "kl[1](x, y)\n  <= kl[2](x, y)" in str(
        chain(mine(x, y), argued("<=", risk.kl(x, y), "so"))
    )


def test_a_reason_shows_a_divergence_by_its_formula():
    old = assume(risk.kl(risk.Lh, risk.L) >= x, 1 - x, UNIT, source="a guess")
    why = str(weaken(old, event=sp.exp(risk.kl(risk.Lh, risk.L)) >= sp.exp(x))._sheet().rows[0].why)
    assert "kl(Lh, L)" in why and "_kl" not in why
