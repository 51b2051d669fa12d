"""To the kernel a divergence, a tail or a product is a variable. A reader wants its formula."""

from collections.abc import Iterator
from contextlib import suppress

import sympy as sp

from dpgen.proof._rebuilding import Values, replaced
from dpgen.proof._terms import Named, Term
from dpgen.proof.kernel import Fact
from dpgen.proof.kernel.scopes import Scope, opaque
from dpgen.proof.kernel.statements import AtLeast, AtMost, Divergence, RowProduct, bad
from dpgen.proof.kernel.work import OutOfWork, Refused, allowance, spend


def opaque_parts(fact: Fact) -> dict[str, sp.Expr]:
    """The formulas in a fact and its premises, by the names of their variables."""
    parts = {opaque("event").name: Term(rf"\mathbf{{1}}\{{{bad.name}\}}")}
    with suppress(Refused, OutOfWork, ArithmeticError), allowance():
        for each, values in ((fact, ()), *fact.argument.premises):
            stated = sp.Tuple(*(x for x in each.statement[:3] if isinstance(x, sp.Basic)))
            for part in _opaque_in(stated, dict(values)):
                over = tuple((symbol, sp.Reals) for symbol in part.free_symbols)
                if (read := Scope(over, [], True).read(part, vouched=True)).kind == "variable":
                    parts.setdefault(read.name, part)
    return parts


def _opaque_in(e: sp.Basic, values: Values) -> Iterator[sp.Expr]:
    spend(1)
    if isinstance(e, AtLeast | AtMost | Divergence | RowProduct):
        yield replaced(e, values)
    elif isinstance(e, Named):
        arguments = dict(zip(e.symbols, e.args, strict=True))
        yield from _opaque_in(replaced(e.formula, arguments), values)
    else:
        for argument in e.args:
            yield from _opaque_in(argument, values)
