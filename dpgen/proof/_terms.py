"""Opaque terms and named formulas."""

import re
from typing import Any

import sympy as sp

from dpgen.proof._arguments import expression
from dpgen.proof._rebuilding import evaluated, unfolded
from dpgen.proof.kernel.statements import Definition, RowProduct, Term, loss


class Named(Definition):
    """A formula that is shown by name. `define` makes one subclass for each formula.

    Every subclass is called Named, because sympy looks up a function's meaning by its class's name.
    """

    label: str
    # How many of its symbols are parameters. The formula's other symbols come after them.
    shown: int

    @property
    def shown_arguments(self) -> tuple[sp.Expr, ...]:
        """A formula's other symbols stay hidden unless something was substituted for them."""
        untouched = self.args[self.shown :] == self.symbols[self.shown :]
        return self.args[: self.shown] if untouched else self.args

    def doit(self, **hints: Any) -> sp.Expr:
        return evaluated(unfolded(self))

    def _hashable_content(self) -> tuple[Any, ...]:
        return (*self.args, self.label, self.formula)

    def sort_key(self, order: str | None = None) -> tuple[Any, ...]:
        # Two names with the same arguments would tie, and print in the order of their hashes.
        return (*super().sort_key(order), self.label, self.formula.sort_key(order))

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        return self.doit().diff(symbol)

    def _eval_evalf(self, precision: int) -> sp.Expr:
        return self.doit()._evalf(precision)

    def _sympystr(self, printer: Any) -> str:
        arguments = printer.stringify(self.shown_arguments, ", ")
        return as_one_name(self.label) + (f"({arguments})" if arguments else "")

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        arguments = ", ".join(map(printer._print, self.shown_arguments))
        name = self.label + (rf"\left({arguments}\right)" if arguments else "")
        return name if exp is None else f"{{{name}}}^{{{exp}}}"

    def _pretty(self, printer: Any) -> Any:
        return printer._helper_print_function(self.func, self.args, func_name=self.label)

    def _written_out(self, printer: Any) -> str:
        return f"({printer._print(self.doit())})"

    _pythoncode = _numpycode = _mpmathcode = _lambdacode = _written_out


def as_one_name(label: str) -> str:
    """A label such as "1 - x" needs brackets in plain text."""
    outline, found = label, 1
    while found:
        outline, found = re.subn(r"[({\[][^(){}\[\]]*[)}\]]", "", outline)
    return f"({label})" if re.search(r"[-+*/=<> ]", outline) else label


def term(latex: str) -> sp.Symbol:
    r"""An opaque quantity, such as a probability, for the cited and argued lines of a chain.

    A checked line may use it only if ``over`` gives it a range. It is then like any other symbol.

    Parameters
    ----------
    latex : str
        How to show it. This is LaTeX, and is not escaped.

    Examples
    --------
    >>> 2 * term(r"\mathbb{E}[X]")
    2*\mathbb{E}[X]
    """
    if not isinstance(latex, str) or not latex.strip():
        raise TypeError(f"latex must be a non-empty string, got {latex!r}")
    return Term(latex)


def define(latex: str, formula: sp.Expr, *parameters: sp.Symbol) -> Any:
    """Name a formula. Proofs show the name, and the checker reads the formula.

    The name is only a label. If two things in one proof share it, the proof numbers them. If a
    parameter was made with assumptions, as in ``positive=True``, every argument must meet them.

    Parameters
    ----------
    latex : str
        The name, in LaTeX.
    formula : sympy expression
    *parameters : sympy.Symbol
        With parameters the result is a function of them; without, it is an expression.

    Examples
    --------
    >>> x = sp.Symbol("x")
    >>> h = define("h", (1 + x) * sp.log(1 + x) - x, x)
    >>> h(1), h(1).doit()
    (h(1), -1 + 2*log(2))
    """
    if not isinstance(latex, str) or not latex.strip():
        raise TypeError(f"latex must be a non-empty string, got {latex!r}")
    formula = expression("formula", formula)
    if len({p for p in parameters if isinstance(p, sp.Symbol)}) != len(parameters):
        raise TypeError(f"parameters must be distinct symbols, got {parameters!r}")
    others = tuple(sp.ordered(_free_symbols(formula) - set(parameters)))
    function = named(latex, formula, parameters + others, len(parameters))

    def apply(*arguments: sp.Expr) -> sp.Expr:
        if len(arguments) != len(parameters):
            raise TypeError(f"{latex} takes {len(parameters)} arguments, got {len(arguments)}")
        given = (expression(f"each argument of {latex}", argument) for argument in arguments)
        return function(*given, *others, evaluate=False)

    return apply if parameters else apply()


def _free_symbols(formula: sp.Expr) -> set[sp.Symbol]:
    """The loss inside a product over the rows belongs to that product."""
    outside = formula.xreplace({each: sp.Dummy() for each in formula.atoms(RowProduct)})
    return formula.free_symbols - ({loss} - outside.free_symbols)


def named(label: str, formula: sp.Expr, symbols: tuple[sp.Symbol, ...], shown: int) -> Any:
    kinds = (label, str), (formula, sp.Expr), (shown, int), *((s, sp.Symbol) for s in symbols)
    if not all(isinstance(value, kind) for value, kind in kinds):
        raise TypeError(f"a name needs a label and a formula, got {label!r} and {formula!r}")
    if loss in symbols and formula.has(RowProduct):
        raise ValueError(f"formula may use the loss only inside its products, got {formula!r}")
    fields = {"label": label, "formula": formula, "symbols": symbols, "shown": shown}
    return type("Named", (Named,), fields)
