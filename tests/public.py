"""The library's public modules and names, found by walking the package."""

import importlib
import inspect
import pkgutil

import dpgen

# The proof kernel has no underscore because it is there to be read. Programs do not call it.
MODULES = [
    importlib.import_module(found.name)
    for found in pkgutil.walk_packages(dpgen.__path__, "dpgen.")
    if "._" not in found.name and ".kernel" not in found.name
]


def definitions(module):
    """The public functions and classes that a module itself defines or exports, by name."""
    if hasattr(module, "__all__"):
        exported = {name: getattr(module, name) for name in module.__all__}
        return {name: value for name, value in exported.items() if callable(value)}
    return {
        name: value
        for name, value in inspect.getmembers(module, callable)
        if not name.startswith("_") and inspect.getmodule(value) is module
    }
