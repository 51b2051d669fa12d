"""Checks on the arguments of the public functions."""

from collections.abc import Collection, Mapping

import sympy as sp

Over = Mapping[sp.Symbol, sp.Interval]


def expression(name: str, value: object) -> sp.Expr:
    """`value` as a sympy expression. Strings are refused: parsing one would run it as code."""
    try:
        converted = sp.sympify(value, strict=True)
    except sp.SympifyError:
        converted = None
    if not isinstance(converted, sp.Expr):
        raise TypeError(f"{name} must be a sympy expression or a whole number, got {value!r}")
    return converted


def pieces(span: sp.Set) -> tuple[sp.Set, ...]:
    return span.args if type(span) is sp.Union else (span,)


def ranges(over: Over | None) -> dict[sp.Symbol, sp.Interval]:
    if not isinstance(over, Mapping | None):
        raise TypeError(f"over must be a dict from symbols to intervals, got {over!r}")
    for symbol, span in (over or {}).items():
        if not isinstance(symbol, sp.Symbol):
            raise TypeError(f"over must have symbols as its keys, got {symbol!r}")
        # sympy turns Interval(1, 1) into a set of one number, and Interval(1, 0) into EmptySet.
        for piece in () if span is sp.S.EmptySet else pieces(span):
            is_point = isinstance(piece, sp.FiniteSet) and len(piece) == 1
            if not (isinstance(piece, sp.Interval) or is_point):
                wanted = "a sympy.Interval, or a Union of them"
                raise TypeError(f"over[{symbol}] must be {wanted}, got {span!r}")
    return dict(over or {})


def substitutions(
    name: str, values: Mapping[sp.Symbol, sp.Expr], allowed: Collection[sp.Symbol]
) -> dict[sp.Symbol, sp.Expr]:
    if not isinstance(values, Mapping):
        raise TypeError(f"{name} must be a dict from symbols to expressions, got {values!r}")
    for symbol in values:
        if symbol not in allowed:
            choices = ", ".join(sorted(map(str, allowed))) or "nothing"
            raise ValueError(f"{name} can give a value to {choices}, got {symbol!r}")
    return {symbol: expression(f"{name}[{symbol}]", value) for symbol, value in values.items()}
