"""A theorem and its whole proof, as a LaTeX document."""

from itertools import groupby, zip_longest
from math import inf
from typing import Any

import sympy as sp

from dpgen.proof._display import outline, paper, plain
from dpgen.proof._display.formulas import RELATIONS
from dpgen.proof._display.sheet import Sheet, Words, ranges_note
from dpgen.proof._display.tex import Formulas
from dpgen.proof._explanation import equations, first_reason, rule_of
from dpgen.proof._statements import wording
from dpgen.proof.kernel import Fact, Inequality

_PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amssymb}
\addtolength{\textwidth}{80pt}\addtolength{\oddsidemargin}{-40pt}
\addtolength{\textheight}{80pt}\addtolength{\topmargin}{-50pt}
\raggedright\setlength{\parskip}{3pt}\setlength{\lineskip}{3pt}\setlength{\lineskiplimit}{2pt}
% Formulas are set as paragraphs, so that TeX can break them across lines and pages.
\newcommand{\cut}{\penalty100 }
\newcommand{\formula}[1]{\par\nopagebreak
  {\leftskip2em\hangindent3em\everymath{\displaystyle}\leavevmode#1\par}}
\newcommand{\reason}[1]{\par\nopagebreak{\leftskip6em\small#1\par}\penalty0 }
\newcounter{step}
\newcommand{\step}[1]{\par\bigbreak\leavevmode\refstepcounter{step}\label{step:#1}%
  \textbf{Step \thestep.} }
\begin{document}"""
_CHECKED = r"""\paragraph{What was checked.} The kernel of \texttt{dpgen}, a small Python program,
accepted every step that is not marked as assumed. It checks each inequality between real numbers
from a witness, which is not printed: at most its first reason is. In the same way it checks that
values lie in their ranges, and the comparisons of events and of bounds that each rule of
probability needs. Those rules are built in, and are not derived from axioms. The kernel has not
been formally verified, and the code that wrote this page is no part of it. Steps that only restate
another are left out."""
# Each sentence is shown if the document has its key.
_NOTATION = {
    "": r"""A sample $S$ has $n$ independent rows from one population. A model's loss $\ell$ on a
row lies in $[0, 1]$, with mean $L$ in the population and $\widehat{L}$ in the sample.""",
    "V": r"Its variance is $V$, and $\widehat{V}$ is its unbiased variance in the sample.",
    "-DP": r"""A learner is $\varepsilon$-DP if replacing one row changes the probability of any
set of outputs by a factor of at most $e^\varepsilon$. $F$ is the model that is chosen.""",
    "R_{n}": r"""For a fixed output $f$, $R_n$ is the probability or density of $f$ given $S$,
divided by its mean, so that $\mathbb{E}[R_n X] = \mathbb{E}[X \mid F = f]$. It is a product of one
weight $r_i$ for each row. Given the earlier rows, the row's loss has mean $L$, and $r_i$ has mean 1
and lies in $[a_i, a_i e^\varepsilon]$ for some $a_i \in [e^{-\varepsilon}, 1]$.""",
    r"S \in D(": r"$D(f)$ is any set of samples, which we call bad for the model $f$.",
    r"p(f \mid s": r"""The algorithm $\mathcal{A}$ outputs $f$ on the data set $s$ with probability
or density $p(f \mid s)$, and $E$ is a set of outputs. A neighbour $s'$ differs in one row.""",
    "Z(s)": r"On it the mean loss is $\widehat{L}'$. $Z(s)$ makes the density's integral 1.",
    r"\mathrm{kl}": r"""$\mathrm{kl}(q, p) = q \ln(q/p) + (1 - q) \ln((1 - q)/(1 - p))$, with
$0 \ln 0 = 0$. Where $p$ is 0 or 1, any number that is not negative may stand for it.""",
    r"\mathrm{Bin}": r"$\mathrm{Bin}(n, p)$ counts the heads among $n$ fresh coins of bias $p$.",
    r"\prod": r"In a product over the rows, $\ell$ is each row's loss in turn.",
    "_{[": "Indices in square brackets tell apart different things that were given one name.",
}
_SHORT = 200


def document(theorem: Fact) -> str:
    """Until they are typeset, the strings among its words are LaTeX and not plain text."""
    steps = outline.steps(theorem, {})
    numbers = {key: number for number, key in enumerate(steps, 1)}
    head: Words = ["\\section*{Theorem}\n", *_statement(theorem)]
    body: Words = [r"\section*{Proof}"]
    for fact in steps.values():
        body.append(f"\n\n\\step{{{numbers[outline.key(fact)]}}}")
        if fact.argument.rule == "assume":
            source = paper.text(str(fact.argument.terms[0]))
            assumed = [f" Source: {source}\n\\begin{{quote}}", *_statement(fact), r"\end{quote}"]
            head += [f"\n\n\\medskip\\textbf{{Assumed in {_cited(fact, numbers)}.}}", *assumed]
            body += [r"\textbf{Assumed, and not checked.}", *assumed]
        elif isinstance(fact.statement, Inequality):
            body += _inequality(fact, numbers)
        else:
            body += [
                *_statement(fact),
                "\\par\\nopagebreak\n",
                *_escaped(rule_of(fact)),
                *_uses(fact, numbers),
            ]
    head += [] if theorem.assumed else ["\n\nThe proof assumes no other result."]
    formulas = Formulas(Sheet(None, [], [head, body]), printer=paper.Breakable)
    names = [word for each in formulas.names.definitions for word in _displayed(*each)]
    opening, defined, proof = (
        "".join(x if isinstance(x, str) else paper.math(formulas(x)) for x in words)
        for words in (head, names, body)
    )
    notation = [said for key, said in _NOTATION.items() if key in opening + defined + proof]
    notation += [f"These formulas have names:{defined}"] * bool(names)
    ending = "\\par\\nopagebreak This is the theorem.\\hfill$\\square$\n\\end{document}\n"
    explained = "\n".join([r"\paragraph{Notation.}", *notation])
    return "\n\n".join([_PREAMBLE, opening, explained, _CHECKED, proof + ending])


def _escaped(words: Words) -> Words:
    return [paper.text(word) if isinstance(word, str) else word for word in words]


def _displayed(*words: str | sp.Basic) -> Words:
    return ["\n\\formula{", *words, "}\n"]


def _related(relation: str, right: sp.Basic) -> Words:
    return [rf"\penalty0 ${{}}{RELATIONS[relation]}{{}}$", right]


def _statement(fact: Fact) -> Words:
    heading, start, bound, notes = wording(fact.statement)
    conditions = [word for note in notes for word in ("; ", *note)][1:]
    claim = _displayed(start, *_related("<=", bound))
    return [*_escaped(heading), *claim, r"\nopagebreak ", *_escaped(conditions), "."]


def _inequality(fact: Fact, numbers: dict[Any, int]) -> Words:
    ranges = ranges_note(dict(fact.statement.over))
    words: Words = ["For ", *ranges[0][1:], ":"] if ranges else []
    first, *others = links = outline.links(fact)
    words += _displayed(first.statement.left) if others else []
    for link in links:
        left, relation, right, _ = link.statement
        words += _displayed(r"\quad" if others else left, *_related(relation, right))
        if link is not fact and numbers.get(outline.key(link), inf) < numbers[outline.key(fact)]:
            words.append(rf"\reason{{This is {_cited(link, numbers)}.}}")
        else:
            words += [r"\reason{Checked.", *(_uses(link, numbers) or _if_short(link)), "}"]
    return words


def _if_short(fact: Fact) -> Words:
    # A formula that is too long to be of help is written (...).
    shown = plain.words(reason := first_reason(fact))
    return [" ", *_escaped(reason)] if len(shown) <= _SHORT and "(...)" not in shown else []


def _cited(fact: Fact, numbers: dict[Any, int]) -> str:
    return rf"step~\ref{{step:{numbers[outline.key(fact)]}}}"


def _uses(fact: Fact, numbers: dict[Any, int]) -> Words:
    _, rule, _, terms = fact.argument
    weights = terms[1:] if rule == "linear" and set(terms[1:]) != {1} else ()
    words: Words = []
    uses = zip_longest(outline.uses(fact), weights)
    for (old, weight), alike in groupby(uses, lambda use: (_cited(use[0][0], numbers), use[1])):
        times = [equations(values) for (_, values), _ in alike]
        words += ["; " if words else " This uses ", old]
        words += [f" {len(times)} times"] * (len(times) > 1)
        words += [] if weight is None else [", weighted by ", weight, "," * any(times)]
        values = [word for each in times if each for word in ("; ", *each)][1:]
        words += [" with ", *values] if values else []
    constant = terms[0] if rule == "linear" and terms[1:] else 0
    words += [". The sum also has the constant ", constant] * (constant != 0)
    return [*words, "."] if words else []
