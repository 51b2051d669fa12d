"""What becomes of a stored copy when a new edition is published."""

import json
from pathlib import Path

import nbformat
import pytest
from lite import (
    OPEN,
    edit,
    holders,
    open_path,
    opened,
    reset,
    sources,
    sources_in,
    wait_for,
    wait_until_saved,
)
from playwright.sync_api import expect

from tools.site import first_release, layout
from tools.site.lite import contents

pytestmark = pytest.mark.usefixtures("no_python")
# The browser's database, after the first release's site had stored three copies in it.
FIRST = json.loads(
    Path(__file__).with_name("fixtures").joinpath("stored_by_de06b10.json").read_bytes()
)
STORED = {file["path"]: file["content"] for file in FIRST["files"]}
RUN_ONLY = "chapters/3_1_cdp_is_private_derivation.ipynb"
NEWS = "There is a newer edition"
STORE = """({ database, files }) => new Promise((resolve) => {
    const opening = indexedDB.open(database);
    opening.onupgradeneeded = () => {
        const store = opening.result.createObjectStore("files");
        for (const file of files) store.put(file, file.path);
    };
    opening.onsuccess = () => resolve(opening.result.close());
})"""
# The page's own request for a notebook is the only one that bypasses the cache.
HOLD_THE_NEW_EDITION = """
    const plainFetch = fetch;
    window.fetch = async (address, options) => {
        if (`${address}`.endsWith(".ipynb") && options?.cache && !sessionStorage.wasHeld) {
            sessionStorage.wasHeld = true;
            await new Promise((resolve) => (window.release = resolve));
        }
        return plainFetch(address, options);
    };
"""


def published(path):
    return sources_in(layout.LITE / "files" / path)


@pytest.fixture
def returning(visit, site):
    """Open a path in the browser of a reader of the first release."""
    page = visit("genindex.html")
    page.evaluate(STORE, FIRST)
    return lambda path: page.goto(site + path) and page


@pytest.mark.slow
def test_a_first_release_copy_that_was_only_run_becomes_the_new_edition(returning):
    assert any(cell.get("outputs") for cell in STORED[RUN_ONLY]["cells"])
    page = opened(returning(OPEN + RUN_ONLY))
    assert sources(page) == published(RUN_ONLY) != sources_in(STORED[RUN_ONLY])
    expect(page.locator("#book-notices")).to_be_empty()


@pytest.mark.parametrize(
    ("page_name", "button", "path", "text"),
    [
        (
            "beyond_sharpest_bound_derivation",
            "Run in your browser",
            "chapters/5_1_sharpest_bound_derivation.ipynb",
            "My own notes",
        ),
        pytest.param(
            "assignments",
            "Assignment 2",
            "assignments/a2 mine.ipynb",
            "Assignment 2: From Theorem 1",
            marks=pytest.mark.slow,
        ),
    ],
    ids=["moved", "renamed"],
)
def test_an_edited_first_release_copy_opens_whole_from_the_book(
    returning, page_name, button, path, text
):
    page = returning(f"chapters/{page_name}.html")
    page.get_by_role("link", name=button).click()
    assert open_path(opened(page)) == path
    assert sources(page) == sources_in(STORED[path])
    expect(page.locator(".jp-MarkdownCell .myst", has_text=text)).to_be_visible()
    assert ":::" not in "".join(page.locator(".jp-MarkdownCell .myst").all_inner_texts())
    expect(page.locator("#book-notices")).to_contain_text(NEWS)


@pytest.mark.slow
@pytest.mark.parametrize("is_edited", [False, True])
def test_a_new_edition_replaces_only_a_copy_that_was_not_edited(
    visit, replaced, tmp_path, is_edited
):
    page = opened(visit(OPEN + RUN_ONLY))
    # Running the last cell adds an empty one, which is no edit.
    page.evaluate("jupyterapp.commands.execute('notebook:insert-cell-below')")
    if is_edited:
        edit(page, "One weight", "One weight, ε and all")
    wait_until_saved(page)
    mine = sources(page)
    assert sources(opened(page.reload() and page)) == mine
    expect(page.locator("#book-notices")).to_be_empty()

    newer = nbformat.read(layout.LITE / "files" / RUN_ONLY, as_version=4)
    newer.cells[1].source += "\n\nA correction."
    catalogue = json.loads((layout.LITE / "book" / "catalogue.json").read_bytes())
    catalogue["published"][RUN_ONLY]["edition"] = contents.publish(newer, RUN_ONLY, tmp_path)
    replaced[f"files/{RUN_ONLY}"] = (tmp_path / RUN_ONLY).read_bytes
    replaced["catalogue.json"] = json.dumps(catalogue).encode
    opened(page.reload() and page)
    if is_edited:
        assert sources(page) == mine
        expect(page.locator("#book-notices")).to_contain_text(NEWS)
        page.get_by_role("button", name="Reset…").click()
        reset(page)
    expect(page.locator("#book-notices")).to_be_empty()
    assert sources(page) == sources_in(newer)


@pytest.mark.slow
def test_a_new_edition_spares_an_answer_that_is_saved_while_it_downloads(returning):
    page = returning("genindex.html")
    page.add_init_script(HOLD_THE_NEW_EDITION)
    page = returning(OPEN + RUN_ONLY)
    wait_for(page, "window.release && jupyterapp.shell.currentWidget?.context.isReady")
    edit(page, "import sympy", "my_own_answer; import sympy")
    wait_until_saved(page)
    page.evaluate("release()")
    assert holders(opened(page), "my_own_answer") == [RUN_ONLY]


def test_the_page_and_the_build_agree_on_every_notebooks_edition(visit):
    describe_all = """async () => {
        const copies = await import("./lite/book/copies.js");
        const catalogue = await copies.fetchCatalogue();
        return Promise.all(Object.keys(catalogue.published).map(async (path) =>
            copies.describe({path, content: await copies.fetchPublished(path)}, catalogue)));
    }"""
    copies = visit("genindex.html").evaluate(describe_all)
    assert len(copies) > 40
    assert [c for c in copies if c["isEdited"] or c["isOutdated"] or c["origin"] != c["path"]] == []


@pytest.mark.slow
def test_the_list_of_unstamped_editions_is_that_of_the_first_release():
    files = first_release.site() / "lite" / "files"
    assert json.loads(contents.UNSTAMPED.read_bytes()) == {
        path.relative_to(files).as_posix(): {
            "title": layout.title(path),
            "edition": contents.edition(nbformat.read(path, as_version=4)),
        }
        for path in files.rglob("*.ipynb")
    }
