"""Runs as the browser's kernel starts. Says why a package is missing, and what to do about it."""

import re
import site
from types import TracebackType
from typing import Any
from urllib.parse import urlsplit

import pyodide_js
from pyodide.code import find_imports
from pyodide_kernel import ipython_shell, kernel

PACKAGES = pyodide_js.lockfile.packages.to_py()
PACKAGE_OF = {module: name for name, entry in PACKAGES.items() for module in entry["imports"]}

asked_for: set[str] = set()
fetch_imports = kernel._load_packages_from_imports


def with_dependencies(package: str) -> set[str]:
    package = re.sub(r"[-_.]+", "-", package).lower()
    return {package}.union(*map(with_dependencies, PACKAGES[package]["depends"]))


async def note_and_fetch_imports(code: str) -> None:
    modules = PACKAGE_OF.keys() & find_imports(code)
    if re.search(r"\bdpgen\b.*\bproof\b", code):
        modules.add("sympy")
    for module in modules:
        asked_for.update(with_dependencies(PACKAGE_OF[module]))
    await fetch_imports("\n".join(f"import {module}" for module in modules))
    # As in start.mjs.
    site.addsitedir(site.getsitepackages()[0])


def advice(module: str) -> str:
    """Empty if Pyodide has the package already, since the fault then lies elsewhere."""
    package = PACKAGE_OF.get(module)
    if package is None:
        return (
            f"No module named {module!r} comes with Python in the browser. If the name is right, "
            "run this notebook on your own computer: the book's Install page shows how."
        )
    if hasattr(pyodide_js.loadedPackages, PACKAGES[package]["name"]):
        return ""
    if package not in asked_for:
        return f"This needs {package}. To download it, run `import {module}` in a cell first."
    host = urlsplit(PACKAGES[package]["file_name"]).netloc or "this site"
    return (
        f"The download of {package} from {host} failed. Check your connection and any ad blocker "
        "or firewall, and run the cell again. You can also run this notebook on your own "
        "computer: the book's Install page shows how."
    )


def explain(
    shell: Any, kind: type, error: ModuleNotFoundError, traceback: TracebackType, **options: Any
) -> None:
    if error.name and "." not in error.name and (message := advice(error.name)):
        shell._showtraceback(kind, message, [f"{kind.__name__}: {message}"])
    else:
        shell.showtraceback((kind, error, traceback), **options)


kernel._load_packages_from_imports = note_and_fetch_imports
ipython_shell.set_custom_exc((ModuleNotFoundError,), explain)
