"""Proofs and theorems as JSON. Loading one passes every fact in it through the kernel again.

A file is a list of rows. Each row is a tag, then either plain data or the places of earlier rows.
"""

import json
from collections.abc import Callable
from functools import cache
from typing import Any, Self

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.core.singleton import Singleton

from dpgen.proof import kernel
from dpgen.proof._rebuilding import interval
from dpgen.proof._refusal import NotProved
from dpgen.proof._terms import Named, Term, named
from dpgen.proof.kernel.scopes import ends
from dpgen.proof.kernel.statements import AtLeast, AtMost, Divergence, RowProduct

FORMAT = 1
_KINDS = kernel.Argument, kernel.Inequality, kernel.Mean, kernel.Privacy
_RECORDS = {kind.__name__: kind for kind in _KINDS}
_OURS = {kind.__name__: kind for kind in (AtLeast, AtMost, Divergence, RowProduct)}
_SYMBOLS = {kind.__name__: kind for kind in (sp.Symbol, sp.Dummy, Term)}
_UNEVALUATED = sp.Add, sp.Mul, sp.Pow, sp.Function, sp.Max, sp.Min, sp.Rel, sp.And, sp.Or, sp.Union
# These hold their arguments as they are, so that a file cannot make sympy compute.
_INERT = sp.Tuple, sp.Sum, sp.Product, sp.Integral, sp.Derivative, sp.Limit
_LEAVES: dict[str, Callable[..., Any]] = {
    "plain": lambda value: value if isinstance(value, str | int) else None,
    "number": lambda top, bottom: sp.Rational(int(top, 16), int(bottom, 16)),
    "Float": lambda digits: sp.Float(float(digits)),
    "constant": lambda name: getattr(sp.S, name),
}
_MOST_PARTS = 100_000
REFUSED = kernel.Refused, kernel.OutOfWork, ArithmeticError
MALFORMED = AttributeError, LookupError, RecursionError, TypeError, ValueError


class Rows:
    def __init__(self, value: object) -> None:
        self.rows: list[list[Any]] = []
        # By identity, so that shared parts are visited once. The object is kept, to keep its id.
        self.visited: dict[int, tuple[object, int]] = {}
        self.places: dict[str, int] = {}
        self.place(value)

    def place(self, value: object) -> int:
        if id(value) not in self.visited:
            row = self.row(value)
            place = self.places.setdefault(json.dumps(row), len(self.rows))
            self.rows += [row] * (place == len(self.rows))
            self.visited[id(value)] = value, place
        return self.visited[id(value)][1]

    def row(self, e: Any) -> list[Any]:
        tag = type(e).__name__
        if isinstance(e, str | int | None):
            return ["plain", e]
        if isinstance(e, kernel.Fact):
            return [tag, self.place(e.argument), e.witnesses]
        if isinstance(e, sp.Rational | sp.Float):
            return ["number", *map(hex, (e.p, e.q))] if e.is_Rational else [tag, str(e)]
        if isinstance(e, sp.Symbol):
            return [tag, e.name, sorted(e.assumptions0.items())]
        if isinstance(e, sp.Interval | sp.FiniteSet):
            tag, e = "range", ends(e)
        elif isinstance(e, Named):
            e = ((e.label, e.formula, e.symbols, e.shown), *e.args)
        elif isinstance(e, AppliedUndef):
            tag, e = "function", (e.name, *e.args)
        elif isinstance(type(e), Singleton):
            return ["constant", tag]
        elif isinstance(e, _UNEVALUATED + _INERT) and _kind_called(tag) is type(e):
            e = e.args
        elif not isinstance(e, tuple):
            raise ValueError(f"a formula that holds a {tag} cannot be saved, got {e!r}")
        return [tag, *map(self.place, e)]


class Loader:
    """Builds a row, and those that it needs, once."""

    def __init__(self, rows: list[list[Any]]) -> None:
        self.rows, self.values, self.sizes = rows, dict[int, Any](), dict[int, int]()
        self.name = cache(lambda place: named(*self.values[place]))

    def value(self, place: int) -> Any:
        needed = {place}
        for earlier in reversed(range(place + 1)):
            tag, *rest = self.rows[earlier]
            if earlier in needed and tag not in _SYMBOLS and tag not in _LEAVES:
                needed.update(rest[:1] if tag == "Fact" else rest)
        for earlier in sorted(needed - self.values.keys()):
            self.values[earlier], self.sizes[earlier] = self._with_size(*self.rows[earlier])
        return self.values[place]

    def _with_size(self, tag: str, *rest: Any) -> tuple[Any, int]:
        if tag == "Fact":
            return kernel.check(self.values[rest[0]], rest[1]), 1
        if tag in _SYMBOLS:
            return _SYMBOLS[tag](rest[0], **dict(rest[1])), 1
        if tag in _LEAVES:
            return _LEAVES[tag](*rest), 1
        parts = [self.values[place] for place in rest]
        # sympy visits a shared part once for each use, so a short file could hold it for ever.
        if (size := 1 + sum(self.sizes[place] for place in rest)) > _MOST_PARTS:
            raise ValueError("a formula is too large")
        if tag == "Named":
            return _built(self.name(rest[0]), parts[1:]), size
        return _compound(tag, parts), size


def _compound(tag: str, parts: list[Any]) -> Any:
    if tag == "tuple" or tag in _RECORDS:
        return tuple(parts) if tag == "tuple" else _RECORDS[tag](*parts)
    if tag == "range":
        require_formulas(*(end for end in parts[:2] if end is not None))
        return interval(parts[0], parts[1], *map(bool, parts[2:]))
    return _built(sp.Function(parts.pop(0)) if tag == "function" else _kind_called(tag), parts)


def _kind_called(tag: str) -> Any:
    return _OURS.get(tag) or getattr(sp, tag, None)


def _built(kind: Any, parts: list[Any]) -> sp.Basic:
    require_formulas(*parts)
    if not issubclass(kind, _UNEVALUATED + _INERT):
        raise TypeError(f"{kind} is not a kind of formula")
    return kind(*parts) if kind in _INERT else kind(*parts, evaluate=False)


def require_formulas(*parts: object) -> None:
    """sympy would run a string as code."""
    if not all(isinstance(part, sp.Basic) for part in parts):
        raise TypeError("something else stands where a formula should")


class Saved:
    """Something that is made of formulas and of the kernel's facts."""

    def _parts(self) -> tuple[object, ...]:
        raise NotImplementedError

    @classmethod
    def _from_parts(cls, *parts: Any) -> Any:
        raise NotImplementedError

    def to_json(self) -> str:
        """The statement, and the witnesses of everything that it rests on, as JSON text."""
        saved = {"dpgen": type(self).__name__, "format": FORMAT, "rows": Rows(self._parts()).rows}
        return json.dumps(saved, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Load what `to_json` wrote. The kernel checks all of it again.

        Raises
        ------
        NotProved
            If the kernel does not accept a step.
        ValueError
            If the text is not a saved object of this class.
        """
        try:
            saved = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
            if (found := (saved["dpgen"], saved["format"])) != (cls.__name__, FORMAT):
                raise ValueError("it is a {} of format {}".format(*found))
            return cls._from_parts(*Loader(saved["rows"]).value(len(saved["rows"]) - 1))
        except REFUSED:
            raise NotProved("the kernel does not accept a step of what was saved") from None
        except MALFORMED as error:
            wanted = f"text must be a {cls.__name__} that to_json wrote, in format {FORMAT}"
            raise ValueError(f"{wanted}, got {text!r:.60} ({error})") from error

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_json, (self.to_json(),)
