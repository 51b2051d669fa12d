import pytest

from tools.course import SEED_VARIABLE
from tools.course.edition import Edition
from tools.course.new import new


@pytest.fixture
def quiz(tmp_path):
    """An assignment that is quick to run: one code question and one written one."""
    new("quiz", ["code", "written"], tmp_path / "source")
    return Edition(tmp_path / "source" / "quiz" / "quiz.ipynb")


@pytest.fixture
def seeded(monkeypatch):
    monkeypatch.setenv(SEED_VARIABLE, "tests")
    # The setup cells extend it.
    monkeypatch.syspath_prepend(".")
