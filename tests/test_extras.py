"""Without an optional package, the error names the extra that brings it."""

import importlib
import sys
import tomllib
from importlib.metadata import PackageNotFoundError

import pytest

from dpgen import experiments, guarantees
from dpgen._support import extras
from dpgen.experiments import populations
from tools import ROOT


@pytest.fixture
def uninstall(monkeypatch):
    """Make a package fail to import, and make the parts that need an extra import afresh."""

    def hide(package):
        for name in [package, *sys.modules]:
            if name.startswith(("dpgen.proof", "dpgen.plots", "dpgen.estimators")):
                monkeypatch.delitem(sys.modules, name)
            elif name.partition(".")[0] == package:
                monkeypatch.setitem(sys.modules, name, None)

    return hide


def importing(name):
    return lambda: importlib.import_module(name)


@pytest.mark.parametrize(
    ("package", "extra", "use"),
    [
        ("sympy", "proof", importing("dpgen.proof")),
        ("matplotlib", "plots", importing("dpgen.plots")),
        ("matplotlib", "plots", importing("dpgen.plots.holdout")),
        ("sklearn", "estimators", importing("dpgen.estimators")),
        ("sklearn", "estimators", experiments.breast_cancer),
        ("dp_accounting", "dpsgd", lambda: guarantees.DPSGD(1.234, 0.5, 6).delta_at(1)),
        ("pandas", "diamonds", experiments.diamonds),
        ("tqdm", "progress", lambda: experiments.reusable_holdout(progress=True)),
    ],
)
def test_a_missing_package_names_its_extra(uninstall, package, extra, use):
    uninstall(package)
    with pytest.raises(ModuleNotFoundError, match=f"needs dpgen's '{extra}' extra") as error:
        use()
    assert f'"{extras.EXTRAS[extra][package]}"' in str(error.value).partition("pip install")[2]


def test_a_missing_table_names_its_extra(monkeypatch):
    def absent(name):
        raise PackageNotFoundError(name)

    monkeypatch.setattr(populations, "distribution", absent)
    with pytest.raises(ModuleNotFoundError, match="'diamonds' extra.*plotnine"):
        experiments.diamonds()


@pytest.mark.native
def test_a_package_that_is_too_old_names_the_version():
    with (
        pytest.raises(ImportError, match="scikit-learn>=1.6"),
        extras.needed("estimators", by="this"),
    ):
        from sklearn.utils import a_name_from_a_later_release  # noqa: F401


def test_another_missing_package_is_not_blamed_on_the_extra():
    with pytest.raises(ImportError, match="^No module named"), extras.needed("plots", by="this"):
        importlib.import_module("a_dependency_of_matplotlib")


def test_the_advice_agrees_with_the_packages_metadata():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    advised = {extra: list(modules.values()) for extra, modules in extras.EXTRAS.items()}
    assert declared["optional-dependencies"].pop("book")
    assert advised == declared["optional-dependencies"]
