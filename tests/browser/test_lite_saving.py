"""A reader's work in JupyterLite survives a reload, a renaming and a full disk."""

import subprocess
import sys

import pytest
from coursework import table
from lite import (
    ASSIGNMENT,
    NOTEBOOK,
    OPEN,
    cell_with,
    edit,
    excuse_own_folders,
    open_path,
    opened,
    rename,
    reset,
    solutions,
    sources,
    sources_in,
    stored,
    type_in,
    wait_until_saved,
)
from playwright.sync_api import expect

from tools import ROOT
from tools.site import layout

pytestmark = pytest.mark.usefixtures("no_python")
BLANK, ANSWER = "# YOUR CODE HERE", "my_own_answer"


def has_answer(page):
    return any(ANSWER in source for source in sources(page))


def prompts_on_reload(page):
    prompts = []
    page.on("dialog", lambda dialog: (prompts.append(dialog.type), dialog.accept()))
    page.reload()
    return prompts


def test_an_answer_is_kept_through_a_renaming_until_the_reader_resets_it(visit, site):
    page = opened(visit(OPEN + ASSIGNMENT))
    cell_with(page, BLANK).locator(".cm-line").last.click()
    page.keyboard.type(ANSWER)
    wait_until_saved(page)
    rename(page, "a1 Zoë & co")
    expect(page.locator("#jp-title")).to_have_text("a1 Zoë & co")
    assert prompts_on_reload(page) == []
    assert has_answer(opened(page))

    page.get_by_role("link", name="Back to the book").click()
    page.get_by_role("link", name="Assignment 1").click()
    assert open_path(opened(page)) == "assignments/a1 Zoë & co.ipynb"
    assert has_answer(page)

    page.get_by_role("button", name="Reset…").click()
    page.get_by_role("button", name="Cancel").click()
    assert has_answer(page)
    page.get_by_role("button", name="Reset…").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my copy").click()
    assert download.value.suggested_filename == "a1 Zoë & co.ipynb"
    assert sources_in(download.value.path()) == sources(page)
    assert sources(reset(page)) == sources_in(layout.LITE / "files" / ASSIGNMENT)


@pytest.mark.slow
def test_a_copy_handed_in_from_the_browser_gets_its_marks_under_its_name(visit, tmp_path):
    page = opened(visit(OPEN + ASSIGNMENT))
    answer = f"""(answers) => {{
        for (const cell of {NOTEBOOK}.model.cells) {{
            if (cell.id in answers) cell.sharedModel.source = answers[cell.id];
        }}
    }}"""
    page.evaluate(answer, solutions("a1_privacy"))
    rename(page, "Zoe_a1_privacy.ipynb")
    expect(page.locator("#jp-title")).to_have_text("Zoe_a1_privacy")
    page.get_by_role("menuitem", name="File").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Download").click()
    download.value.save_as(tmp_path / "in" / download.value.suggested_filename)
    grade = [
        "-m",
        "tools.course",
        "grade",
        tmp_path / "in",
        "--seed",
        "1",
        "--out",
        tmp_path / "out",
    ]
    subprocess.run([sys.executable, *grade], cwd=ROOT, check=True)
    rows = [row for row in table(tmp_path / "out" / "questions.csv") if row["score"]]
    assert {row["student"] for row in rows} == {"Zoe"}
    assert sum(float(row["score"]) for row in rows) == 80


@pytest.mark.slow
def test_neither_steady_typing_nor_a_dead_network_puts_saving_off(visit, stall):
    page = opened(visit(OPEN + ASSIGNMENT))
    stall(f"files/{ASSIGNMENT}")
    keystrokes_until_saved = f"""async () => {{
        let saved = false, typed = 0;
        jupyterapp.serviceManager.contents.fileChanged.connect(() => (saved = true));
        for (; !saved && typed < 50; typed++) {{
            {NOTEBOOK}.widgets[1].model.sharedModel.source += "x";
            await new Promise((resolve) => setTimeout(resolve, 200));
        }}
        return typed;
    }}"""
    assert page.evaluate(keystrokes_until_saved) <= 10


@pytest.mark.slow
def test_work_that_could_not_be_saved_is_reported_and_leaving_asks_first(visit):
    page = opened(visit(OPEN + ASSIGNMENT))
    edit(page, BLANK, f"{BLANK} first")
    wait_until_saved(page)
    page.evaluate("""() => {
        window.put = IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };
    }""")
    type_in(page, BLANK, ANSWER)
    page.keyboard.press("Control+S")
    expect(page.locator("#book-notices")).to_contain_text("not saved in this browser")
    page.keyboard.type(" and more")
    assert any(f"{ANSWER} and more" in source for source in sources(page))
    expect(page.get_by_role("button", name="Dismiss")).to_have_count(0)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download it").click()
    assert sources_in(download.value.path()) == sources(page)

    page.on("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog") as prompt:
        page.close(run_before_unload=True)
    assert prompt.value.type == "beforeunload"

    page.evaluate("() => { IDBObjectStore.prototype.put = window.put; }")
    wait_until_saved(page)
    expect(page.locator("#book-notices")).to_be_empty()


@pytest.mark.slow
def test_a_renaming_just_after_an_edit_takes_the_edit_along(visit):
    page = opened(visit(OPEN + ASSIGNMENT))
    edit_and_rename = f"""async () => {{
        const {{ contents }} = jupyterapp.serviceManager;
        const {{ context }} = jupyterapp.shell.currentWidget;
        const stored = [];
        // The second time, hiding the tab has just begun a save.
        for (const word of ["one", "two"]) {{
            {NOTEBOOK}.widgets[1].model.sharedModel.source = word;
            if (word === "two") document.dispatchEvent(new Event("visibilitychange"));
            await context.rename(`${{word}}.ipynb`);
            const file = await contents.get(context.path, {{content: true}});
            stored.push(file.content.cells[1].source);
        }}
        return stored;
    }}"""
    assert page.evaluate(edit_and_rename) == ["one", "two"]


@pytest.mark.slow
def test_renaming_over_another_copy_is_refused(visit):
    page = opened(visit(OPEN + ASSIGNMENT))
    edit(page, BLANK, ANSWER)
    rename(page, "mine.ipynb")
    expect(page.locator("#jp-title")).to_have_text("mine")
    wait_until_saved(page)
    opened(page.reload() and page).get_by_role("link", name="Open a fresh one").click()
    page.wait_for_url("**a1_privacy**")
    assert not has_answer(opened(page))
    rename(page, "mine.ipynb")
    expect(page.locator(".jp-Dialog")).to_contain_text("exists already")
    page.locator(".jp-Dialog").get_by_role("button", name="Close").click()
    page.get_by_role("link", name="mine.ipynb").click()
    page.wait_for_url("**mine**")
    assert has_answer(opened(page))


@pytest.mark.slow
def test_a_name_that_could_not_be_opened_again_is_refused(visit):
    page = opened(visit(OPEN + ASSIGNMENT))
    edit(page, BLANK, ANSWER)
    rename(page, "100% done")
    expect(page.locator(".jp-Dialog")).to_contain_text('cannot contain "%"')
    assert has_answer(opened(page.reload() and page))


@pytest.mark.slow
def test_renaming_a_folder_over_another_is_refused(visit, faults):
    page = opened(visit(OPEN + ASSIGNMENT))
    rename_folder = """async () => {
        const { contents } = jupyterapp.serviceManager;
        for (const content of ["one", "two"]) {
            const { path } = await contents.newUntitled({type: "directory"});
            await contents.save(`${path}/a.txt`, {format: "text", content});
        }
        await contents.rename("Untitled Folder1", "Untitled Folder").catch(() => {});
    }"""
    page.evaluate(rename_folder)
    assert sorted(stored(page).values()) == ['"one"', '"two"']
    excuse_own_folders(faults)


@pytest.mark.slow
def test_a_written_answer_typed_just_before_going_back_is_kept(visit):
    page = opened(visit(OPEN + ASSIGNMENT))
    page.on("dialog", lambda dialog: dialog.dismiss())
    place = page.get_by_text("YOUR ANSWER HERE", exact=True).locator("visible=true")
    page.evaluate(f"{NOTEBOOK}.scrollToItem({sources(page).index('YOUR ANSWER HERE')}, 'start')")
    place.first.dblclick()
    expect(page.locator(".jp-MarkdownCell .cm-focused")).to_be_visible()
    page.keyboard.press("Control+A")
    page.keyboard.type("The bound adds a margin")
    page.get_by_role("link", name="Back to the book").click()
    page.get_by_role("link", name="Assignment 1").click()
    assert "The bound adds a margin" in sources(opened(page))


@pytest.mark.slow
def test_the_books_button_opens_an_uploaded_copy(visit, site, tmp_path):
    text = (layout.LITE / "files" / ASSIGNMENT).read_text("utf-8").replace(BLANK, ANSWER)
    (tmp_path / "from home.ipynb").write_text(text, "utf-8")
    (tmp_path / "broken.ipynb").write_text('{"cells": [null', "utf-8")
    page = visit("lite/tree/index.html")
    with page.expect_file_chooser(timeout=60_000) as chooser:
        page.get_by_role("button", name="Upload").click(timeout=60_000)
    chooser.value.set_files(list(tmp_path.glob("*.ipynb")))
    for name in ["from home", "broken"]:
        expect(page.locator(".jp-DirListing")).to_contain_text(name, timeout=60_000)
    page.goto(site + OPEN + ASSIGNMENT)
    assert open_path(opened(page)) == "from home.ipynb"
    assert has_answer(page)


@pytest.mark.slow
def test_a_text_file_is_saved_as_it_is_edited_too(visit, site):
    page = opened(visit(OPEN + ASSIGNMENT))
    page.evaluate(
        "jupyterapp.serviceManager.contents.save('a.txt', {format: 'text', content: 'a'})"
    )
    page.goto(f"{site}lite/edit/index.html?path=a.txt")
    page.locator(".cm-line").click()
    page.keyboard.type(ANSWER)
    wait_until_saved(page)
    page.reload()
    expect(page.locator(".cm-line")).to_have_text(f"a{ANSWER}", timeout=60_000)
