"""Where the site's parts come from and go, and what each notebook needs in order to run."""

from pathlib import Path

from dpgen import __version__
from tools import ROOT
from tools.cells import code_cells

HERE = Path(__file__).resolve().parent
STUDENT_ASSIGNMENTS = ROOT / "assignments" / "release"
VENDOR = ROOT / "_vendor"
NPM = VENDOR / "node_modules"
SITE = ROOT / "_build" / "html"
LITE = SITE / "lite"
# From the top of the site.
INSTALL_PAGE = "chapters/install"
WHEEL = f"downloads/dpgen-{__version__}-py3-none-any.whl"
CHAPTERS_ZIP = "downloads/dpgen-chapters.zip"


def is_derivation(notebook: Path) -> bool:
    """Derivations need only sympy and dpgen, which the site itself serves."""
    return notebook.stem.endswith("_derivation")


def needs_local_install(notebook: Path) -> bool:
    """The diamonds table comes with plotnine, which Pyodide does not have."""
    return any("diamonds(" in cell["source"] for cell in code_cells(notebook.read_bytes()))


def student_notebooks() -> list[Path]:
    """What `make assignments` releases to students."""
    return sorted(STUDENT_ASSIGNMENTS.glob("*/*.ipynb"))


def lite_path(notebook: Path) -> str:
    """The name of a chapter or an assignment inside JupyterLite."""
    folder = "assignments" if notebook.is_relative_to(STUDENT_ASSIGNMENTS) else "chapters"
    return f"{folder}/{notebook.name}"
