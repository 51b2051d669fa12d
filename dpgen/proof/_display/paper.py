"""Text and formulas for pdflatex, which reads only ASCII safely and must fit them to a page."""

import re
import unicodedata

import sympy as sp

from dpgen.proof._display.formulas import Printer
from dpgen.proof._display.tex import width_of

_WIDEST = 56
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_ACCENTS = dict(zip(_MARKS, "`'^~=u.\"rHvc", strict=True))
_LETTERS = zip("ßæÆœŒøØłŁı", ["ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L", "i"], strict=True)
_SIGNS = {c: f"{{\\{name}}}" for c, name in _LETTERS} | {c: "\\" + c for c in "#%&"}
_SIGNS |= {"–": "--", "—": "---", "‘": "{`}", "’": "'", "“": "{``}", "”": "''", "[": "{[}"}
_SIGNS |= {"≤": r"$\le$", "≥": r"$\ge$", "ε": r"$\varepsilon$"}
# Of TeX's own fonts, only the typewriter has all of ASCII.
_SIGNS |= {c: rf"\texttt{{\char{ord(c)}}}" for c in '\\{}$^_~<>|"`'}


def _character(c: str) -> str:
    """One that TeX's own fonts lack is shown by its code point."""
    base, *marks = list(unicodedata.normalize("NFD", c))
    if c in _SIGNS or " " <= c <= "~":
        return _SIGNS.get(c, c)
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(c, ""))
    name = greek and sp.latex(sp.Symbol(greek[2].lower() if c.islower() else greek[2].title()))
    return f"${name}$" if name and (name[0] == "\\" or name == "o") else f"{{[}}U+{ord(c):04X}]"


def text(words: str) -> str:
    """LaTeX that shows these very characters. A long word, such as an address, may break."""
    runs = re.sub(r"\s+", " ", unicodedata.normalize("NFC", words)).split(" ")
    joints = [r"\allowbreak{}" * (len(run) > 25) for run in runs]
    escaped = (joint.join(map(_character, run)) for joint, run in zip(joints, runs, strict=True))
    return " ".join(escaped)


def math(pieces: list[str]) -> str:
    """TeX breaks a line between the pieces if it can, and after an inner sign if it must."""
    formula = "\n\\cut ".join(_loosened(piece.removeprefix("{}")) for piece in pieces)
    unsafe = r"(?<!\\)[#%]|[^\n -~]"
    return "$" + re.sub(unsafe, lambda c: rf"\text{{{_character(c[0])}}}", formula) + "$"


def _loosened(piece: str) -> str:
    """No line can break between brackets that stretch, so a wide piece gets fixed ones."""
    if width_of(piece) <= _WIDEST or r"\middle" in piece:
        return piece
    return re.sub(r"\\(?:(l)eft|(r)ight)(?![a-z])", r"\\Big\1\2", piece)


class Breakable(Printer):
    """No line can break in a root or a fraction, so a wide one becomes a power or gets a slash."""

    def _print_Pow(self, e: sp.Pow) -> str:
        if e.exp is sp.S.Half and width_of(base := self._print(e.base)) > _WIDEST:
            return rf"\left({base}\right)^{{1/2}}"
        return super()._print_Pow(e)

    def _signed(self, e: sp.Expr) -> tuple[bool, str]:
        signed = super()._signed(e)
        is_wide = self is not self.flat and width_of(signed[1]) > _WIDEST
        return self.flat.signed(e) if is_wide else signed
