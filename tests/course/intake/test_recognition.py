"""A notebook is known for the assignment that it came from, or else it is not graded."""

import copy
import json

import pytest
from coursework import (
    COURSE,
    FIRST,
    PATHS,
    answered,
    blank,
    cells_of,
    filled_in,
    saved,
    source,
    unstamped,
    without_ids,
)

from tools import ROOT
from tools.course.intake.recognition import InDoubt, Unrelated, identify
from tools.course.intake.submissions import Cell

each_way = pytest.mark.parametrize(
    "save",
    [lambda nb: nb, without_ids, unstamped, lambda nb: without_ids(unstamped(nb))],
    ids=["as released", "no ids", "no stamp", "neither"],
)


def shortened(name, folder):
    """The first two questions of the first assignment, cut out by hand."""
    notebook = copy.deepcopy(source(FIRST))
    del notebook.cells[13:]
    return saved(notebook, name, folder)


@each_way
@pytest.mark.parametrize("name", PATHS)
def test_every_edition_is_recognized(name, save):
    for edition in COURSE[name]:
        assert identify(cells_of(save(filled_in(edition))), COURSE) is edition


@pytest.mark.parametrize("release, folder", [("de06b10", "1"), ("9bd470a", "2")])
def test_a_copy_from_a_released_site_is_known_for_its_own_edition(release, folder):
    stored = json.loads((ROOT / f"tests/browser/fixtures/stored_by_{release}.json").read_bytes())
    (work,) = [file["content"] for file in stored["files"] if "a2 mine" in file["path"]]
    edition = identify(cells_of(json.dumps(work)), COURSE)
    assert edition.path.parts[-4:-1] == ("earlier", folder, "a2_lemma_2")


@each_way
def test_a_shortened_copy_and_its_original_are_told_apart(save, tmp_path):
    short = shortened("short", tmp_path)
    course = COURSE | {"short": [short]}
    for edition in short, COURSE[FIRST][0]:
        assert identify(cells_of(save(filled_in(edition))), course) is edition


def test_a_student_who_deletes_the_later_questions_still_answers_the_original(tmp_path):
    notebook = answered(FIRST)
    del notebook.cells[13:]
    course = COURSE | {"short": [shortened("short", tmp_path)]}
    assert identify(cells_of(notebook), course).name == FIRST


def test_a_copy_is_not_taken_for_its_original_when_its_own_source_is_missing(tmp_path):
    with pytest.raises(InDoubt, match="released as short, which is not among the sources"):
        identify(cells_of(filled_in(shortened("short", tmp_path))), COURSE)


def test_two_like_assignments_leave_an_unstamped_notebook_in_doubt(tmp_path):
    course = COURSE | {"twin": [saved(source(FIRST), "twin", tmp_path)]}
    assert identify(cells_of(answered(FIRST)), course).name == FIRST
    with pytest.raises(InDoubt, match="could be a1_privacy or twin"):
        identify(cells_of(unstamped(answered(FIRST))), course)


def test_nobody_is_graded_on_a_question_that_was_added_after_the_release(tmp_path):
    before = shortened(FIRST, tmp_path)
    with pytest.raises(InDoubt, match="had other questions"):
        identify(cells_of(filled_in(before)), COURSE)
    assert identify(cells_of(filled_in(before)), {FIRST: [*COURSE[FIRST], before]}) is before
    # A question that was withdrawn does no harm.
    assert identify(cells_of(answered(FIRST)), {FIRST: [before]}) is before


@pytest.mark.parametrize(
    "start, rest, reason", [(None, 0, "several assignments"), (1, 1, "those of a2_lemma_2")]
)
def test_a_mixture_is_in_doubt(start, rest, reason):
    cells = cells_of(answered(FIRST))[:start] + cells_of(answered("a2_lemma_2"))[rest:]
    with pytest.raises(InDoubt, match=reason):
        identify(cells, COURSE)


@pytest.mark.parametrize("code", ["def train(X): pass", blank(FIRST).cells[2].source], ids="ab")
def test_too_little_identifies_no_assignment(code):
    with pytest.raises(Unrelated):
        identify([Cell("", "code", code)], COURSE)
