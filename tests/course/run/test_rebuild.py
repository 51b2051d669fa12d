"""A student's text and pictures reach the grader, whatever their editor did to the notebook."""

import base64

import pytest
from coursework import FIRST, PATHS, answered, blank, cells_of, paste, picture, without_ids
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tools.course import images
from tools.course.run.rebuild import rebuild

PNG = base64.b64encode(picture()).decode()
RED = f"data:image/png;base64,{PNG}"


def rebuilt(notebook, name=FIRST, beside=None):
    notebook, notes = rebuild(cells_of(notebook, beside), blank(name))
    return {cell.id: cell for cell in notebook.cells}, notes


def position(notebook, name):
    return [cell.get("id") for cell in notebook.cells].index(name)


@pytest.mark.parametrize("name", PATHS)
def test_without_ids_or_metadata_every_answer_finds_its_place(name):
    notebook = answered(name)
    cells, notes = rebuilt(without_ids(notebook), name)
    assert [c.source for c in cells.values()] == [c.source for c in notebook.cells] and not notes


def test_without_ids_an_edited_question_is_not_taken_for_an_answer():
    notebook = answered(FIRST, trust="Mine.")
    notebook.cells[position(notebook, "a1-text-24")].source = "Note: " + notebook.cells[-2].source
    notebook.cells[position(notebook, "a1-loss")].source += "\nprint(1)"
    cells, notes = rebuilt(without_ids(notebook))
    assert cells["a1-trust"].source == "Mine."
    assert notes == ["test cell a1-loss differs from the present one, which was used"]


def test_an_answer_typed_under_its_question_is_kept():
    notebook = answered(FIRST, trust="YOUR ANSWER HERE")
    notebook.cells[position(notebook, "a1-text-22")].source += "\n\nMine."
    assert rebuilt(notebook)[0]["a1-trust"].source == "Mine."


def _pasted(notebook, at):
    paste(notebook.cells[at], picture())


def _pasted_below(notebook, at):
    notebook.cells.insert(at + 1, new_markdown_cell())
    paste(notebook.cells[at + 1], picture())


def _plotted(notebook, at):
    output = new_output("display_data", {"image/png": PNG, "text/plain": "<Figure>"})
    notebook.cells.insert(at + 1, new_code_cell("plot()", outputs=[output]))


def _attached_unseen(notebook, at):
    notebook.cells[at].attachments = {"a.png": {"image/png": [PNG[:40] + "\n", PNG[40:]]}}


def _typed(text):
    return lambda notebook, at: notebook.cells[at].update(source=text)


@pytest.mark.parametrize(
    "add",
    [
        _pasted,
        _pasted_below,
        _plotted,
        _attached_unseen,
        _typed(f"![x]({RED})"),
        _typed("![x](figures/my%20plot.png)"),
        _typed('<img width=300 src="my plot.png">'),
    ],
)
def test_a_picture_reaches_its_answer_and_no_other(add):
    notebook = answered(FIRST, trust="YOUR ANSWER HERE")
    add(notebook, position(notebook, "a1-trust"))
    cells, notes = rebuilt(
        notebook, beside={"my plot.png": picture(), "old_my plot.png": picture("blue")}
    )
    assert images.from_attachments(cells["a1-trust"].attachments) == [RED] and not notes
    assert "YOUR ANSWER" not in cells["a1-trust"].source
    assert "attachments" not in cells["a1-pointwise"]


@pytest.mark.parametrize("link", ["photo.jpg", "attachment:image.png", "https://example.org/a.png"])
def test_a_picture_that_did_not_come_is_reported(link):
    _, notes = rebuilt(answered(FIRST, trust=f"![]({link})"))
    assert notes == [f"answer a1-trust shows a picture that is missing or unreadable: {link}"]


def test_a_drawing_is_saved_where_its_script_cannot_run(tmp_path):
    raw = {"attachments": {"a": {"image/png": "<svg><script>alert(1)</script></svg>"}}}
    ((address,), _) = images.in_cell(raw, "", {})
    page = (tmp_path / images.save(tmp_path, address)).read_text()
    assert '<img alt="An answer" src="data:image/svg+xml;base64,' in page and "<script" not in page


def test_text_typed_into_the_middle_of_a_question_is_kept():
    notebook = answered(FIRST, trust="YOUR ANSWER HERE")
    question = notebook.cells[position(notebook, "a1-text-22")]
    question.source = question.source.replace("\n", "\nFirst of mine.\n", 1) + "\nLast of mine."
    assert rebuilt(notebook)[0]["a1-trust"].source == "First of mine.\nLast of mine."


def test_an_answer_that_cannot_be_told_from_the_one_before_goes_to_the_marker():
    notebook = answered(FIRST, trust="One.", pointwise="Two.")
    del notebook.cells[position(notebook, "a1-text-24")]
    cells, _ = rebuilt(without_ids(notebook))
    assert cells["a1-trust"].source == "One.\n\nTwo."
    assert "part of the one before" in cells["a1-pointwise"].source


def test_an_answer_in_an_added_cell_takes_the_place_of_an_untouched_stub():
    at = position(blank(FIRST), "a1-loss-answer")
    notebook = answered(FIRST, loss_answer=blank(FIRST).cells[at].source)
    notebook.cells.append(new_code_cell(code := answered(FIRST).cells[at].source))
    cells, notes = rebuilt(notebook)
    assert cells["a1-loss-answer"].source == code and "taken from an added cell" in notes[0]


def test_an_import_added_to_a_given_cell_is_kept_and_nothing_else():
    notebook = answered(FIRST)
    notebook.cells[2].source += "\n!pip install dpgen.whl\nimport math\nexpect = print"
    cells, notes = rebuilt(notebook)
    assert [c.source for c in cells.values()][2:4] == ["import math", blank(FIRST).cells[2].source]
    assert notes == ["read-only cell a1-setup differs from the present one, which was used"]
