import pytest

from tools.course.edition import Edition
from tools.course.new import new


@pytest.fixture
def quiz(tmp_path):
    """An assignment that is quick to run: one code question and one written one."""
    new("quiz", ["code", "written"], tmp_path / "source")
    return Edition(tmp_path / "source" / "quiz" / "quiz.ipynb")
