"""Assemble a Pyodide that runs the derivations with no request outside the site.

The interpreter comes from npm and the pure-Python wheels from PyPI. Compiled packages, such as
numpy, exist only on Pyodide's CDN, so their entries in the lock file point there.
"""

import hashlib
import json
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jupyterlite_pyodide_kernel.constants import (
    PYODIDE_CDN_URL,
    PYODIDE_PYTHON_VERSION,
    PYODIDE_VERSION,
)
from packaging.utils import canonicalize_name, parse_wheel_filename

from tools.site import layout
from tools.site.lite import bytecode

Packages = dict[str, dict[str, Any]]

RUNTIME = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", bytecode.STANDARD_LIBRARY]
# What the kernel loads as it starts, and what the derivations import.
SELF_HOSTED = ["micropip", "ipython", "sympy"]
# The kernel's own wheels come with its extension.
KERNEL = ["ipykernel", "piplite", "pyodide-kernel"]
KERNEL_WHEELS = layout.EXTENSIONS / "@jupyterlite" / "pyodide-kernel-extension" / "static" / "pypi"
WORKER = Path(__file__).with_name("worker")
WHEEL_CACHE = layout.VENDOR / "wheels"


def with_dependencies(names: list[str], packages: Packages) -> set[str]:
    found = {str(canonicalize_name(name)) for name in names}
    return found.union(*(with_dependencies(packages[name]["depends"], packages) for name in found))


def fetch_wheels(versions: dict[str, str], platform: str = "any") -> list[Path]:
    """The wheels of these releases, downloaded unless an earlier build left them."""
    wanted = {f"{name}=={release}" for name, release in versions.items()}

    def cached() -> dict[str, Path]:
        wheels = WHEEL_CACHE.glob("*.whl")
        return {"{}=={}".format(*parse_wheel_filename(w.name)[:2]): w for w in wheels}

    if missing := sorted(wanted - set(cached())):
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
        kind = ["--no-deps", "--only-binary", ":all:", "--platform", platform]
        target = ["--python-version", PYODIDE_PYTHON_VERSION, "--dest", str(WHEEL_CACHE)]
        subprocess.run([*pip, *kind, *target, *missing], check=True)
    return [cached()[release] for release in sorted(wanted)]


def lock_entry(wheel: Path, packages: Packages) -> dict[str, Any]:
    """The lock file's entry for a wheel that lies beside it."""
    name, release, *_ = parse_wheel_filename(wheel.name)
    new = {
        "name": name,
        "imports": [name.replace("-", "_")],
        # The checker needs no numpy, and the rest of dpgen no sympy.
        "depends": [],
        "install_dir": "site",
        "package_type": "package",
    }
    return packages.get(name, new) | {
        "version": str(release),
        "file_name": wheel.name,
        "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
    }


def assemble(folder: Path) -> None:
    """Fill `folder` with the interpreter, the wheels and a lock file that names them."""
    source = layout.NPM / "pyodide"
    found = json.loads((source / "package.json").read_text("utf-8"))["version"]
    if found != PYODIDE_VERSION:
        raise SystemExit(
            f"JupyterLite's kernel needs Pyodide {PYODIDE_VERSION}, but npm installed {found}. "
            "Update tools/site/package.json and its lock file."
        )
    lock = json.loads((source / "pyodide-lock.json").read_text("utf-8"))
    packages: Packages = lock["packages"]
    for package in packages.values():
        package["file_name"] = f"{PYODIDE_CDN_URL}/{package['file_name']}"

    versions = {n: packages[n]["version"] for n in with_dependencies(SELF_HOSTED, packages)}
    folder.mkdir(parents=True)
    for file in [
        *fetch_wheels(versions | {"comm": version("comm")}),
        *(w for w in KERNEL_WHEELS.glob("*.whl") if parse_wheel_filename(w.name)[0] in KERNEL),
        layout.SITE / layout.WHEEL,
        *(source / name for name in RUNTIME),
        WORKER / "start.mjs",
        *WORKER.glob("*.py"),
    ]:
        shutil.copy(file, folder)
    bytecode.add_to_archives(folder)
    for wheel in folder.glob("*.whl"):
        packages[parse_wheel_filename(wheel.name)[0]] = lock_entry(wheel, packages)
    (folder / "pyodide-lock.json").write_text(json.dumps(lock), "utf-8")
