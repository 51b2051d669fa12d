"""Runs in Pyodide, for compile.mjs. Writes the bytecode of each imported module to /compiled."""

import py_compile
import sys
from pathlib import Path

ROOTS = [Path(entry) for entry in sys.path if entry.endswith((".zip", "site-packages"))]
# py_compile cannot read from the standard library's zip.
COPY = Path("/tmp/module.py")

for module in list(sys.modules.values()):
    spec = getattr(module, "__spec__", None)
    if spec is None or not spec.has_location or not spec.origin.endswith(".py"):
        continue
    root = next(root for root in ROOTS if Path(spec.origin).is_relative_to(root))
    COPY.write_bytes(spec.loader.get_data(spec.origin))
    py_compile.compile(
        str(COPY),
        f"/compiled/{Path(spec.origin).relative_to(root)}c",
        spec.origin,
        doraise=True,
        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
    )
