"""Turn the absence of an optional package into an error that says what to install."""

from collections.abc import Iterator
from contextlib import contextmanager

# As in pyproject.toml: each extra's modules, and the requirement that provides each.
EXTRAS = {
    "proof": {"sympy": "sympy>=1.13"},
    "plots": {"matplotlib": "matplotlib>=3.8"},
    "estimators": {"sklearn": "scikit-learn>=1.6"},
    "dpsgd": {"dp_accounting": "dp-accounting>=0.6.0"},
    "diamonds": {"pandas": "pandas", "plotnine": "plotnine"},
    "progress": {"tqdm": "tqdm"},
}


@contextmanager
def needed(extra: str, by: str) -> Iterator[None]:
    """Guard the imports of an extra's packages. A fault inside one of them passes unchanged."""
    try:
        yield
    except ImportError as error:
        if (error.name or "").partition(".")[0] not in EXTRAS[extra]:
            raise
        # The advice names the packages, because on PyPI our own name is another project's.
        requirements = " ".join(f'"{requirement}"' for requirement in EXTRAS[extra].values())
        kind = ModuleNotFoundError if isinstance(error, ModuleNotFoundError) else ImportError
        raise kind(
            f"{by} needs dpgen's {extra!r} extra. To add it, run: pip install {requirements}",
            name=error.name,
        ) from error
