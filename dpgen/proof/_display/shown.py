"""How a proof, a theorem or a refusal presents itself to Python and to a notebook."""

import sys

from dpgen.proof._display import plain, tex, web
from dpgen.proof._display.sheet import Sheet


class Shown:
    def _sheet(self) -> Sheet:
        raise NotImplementedError

    def __repr__(self) -> str:
        return plain.text(self._sheet())

    def _latex(self, printer: object) -> str:
        """sympy's LaTeX printer asks for this, and so does ours, which may have labels."""
        return tex.aligned(self._sheet(), getattr(printer, "labels", None))

    def _repr_latex_(self) -> str:
        return f"$${tex.aligned(self._sheet())}$$"

    def _repr_html_(self) -> str | None:
        # Colab and VS Code would prefer the HTML, and leave the formulas in it unset.
        if "google.colab" in sys.modules or hasattr(sys.modules["__main__"], "__vsc_ipynb_file__"):
            return None
        return web.html(self._sheet())
