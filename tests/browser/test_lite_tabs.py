"""No answer is lost when a file is open in one tab, and another tab edits, moves or deletes it."""

import pytest
from lite import (
    ASSIGNMENT,
    NOTEBOOK,
    OPEN,
    another_tab,
    choose,
    edit,
    excuse_own_folders,
    holders,
    index_of,
    open_path,
    opened,
    rename,
    reset,
    sources,
    stored,
    type_in,
    wait_for,
    wait_until_saved,
)
from playwright.sync_api import expect

pytestmark = pytest.mark.usefixtures("no_python")
ONE_CELL, OTHER_CELL = "def privacy_loss", "def respond"
FIRST, SECOND = "first_answer", "second_answer"
COPY, MINE = "assignments/a1_privacy (copy).ipynb", "assignments/mine.ipynb"
CONTENTS = "jupyterapp.serviceManager.contents"

SAVE = {
    "keyboard": lambda tab: tab.keyboard.press("Control+S"),
    "menu": lambda tab: choose(tab, "File", "Save Notebook"),
    "save all": lambda tab: choose(tab, "File", "Save All"),
    "toolbar": lambda tab: tab.locator("jp-button[data-command='docmanager:save']").click(),
    "autosave": lambda tab: tab.wait_for_timeout(1500),
}


@pytest.fixture
def tabs(visit):
    """The same assignment twice."""
    first = opened(visit(OPEN + ASSIGNMENT))
    return first, opened(another_tab(first))


def answer(tab, cell_text, text):
    type_in(tab, cell_text, text)
    wait_until_saved(tab)


def shows(tab, text):
    return any(text in source for source in sources(tab))


def come_back_to(tab):
    """Without a screen, Chromium never moves the focus between tabs."""
    tab.evaluate("dispatchEvent(new Event('focus'))")
    return tab


def wait_until_shown(tab, text, is_shown=True):
    wait_for(
        tab,
        f"([text, wanted]) => {NOTEBOOK}.model.toString().includes(text) === wanted",
        [text, is_shown],
    )


def file_list(tab, site):
    listing = another_tab(tab, f"{site}lite/tree/index.html")
    row(listing, "assignments").dblclick(timeout=60_000)
    expect(row(listing, "a2_lemma_2")).to_be_visible()
    return listing


def row(listing, name):
    return listing.locator(".jp-DirListing-item", has_text=name)


@pytest.mark.parametrize(
    "way", [pytest.param(way, marks=[] if way == "keyboard" else pytest.mark.slow) for way in SAVE]
)
def test_two_answers_in_one_cell_are_both_kept_however_they_are_saved(tabs, way):
    first, second = tabs
    answer(first, ONE_CELL, FIRST)
    type_in(second, ONE_CELL, SECOND)
    SAVE[way](second)
    if way in ("menu", "save all", "toolbar"):
        type_in(second, ONE_CELL, "")
    second.keyboard.type(" and so on", delay=100)
    assert holders(first, FIRST) == [ASSIGNMENT]
    wait_until_saved(second)
    assert holders(first, f"{SECOND} and so on") == [COPY]

    expect(second.locator("#book-notices")).to_contain_text("a1_privacy (copy).ipynb")
    second.get_by_role("button", name="Dismiss").click()
    answer(second, OTHER_CELL, "after_the_notice")
    assert holders(first, "after_the_notice") == [COPY]
    assert second.url.endswith("a1_privacy+%28copy%29.ipynb")


@pytest.mark.slow
def test_answers_in_different_cells_end_up_in_one_file(tabs):
    first, second = tabs
    answer(first, ONE_CELL, FIRST)
    type_in(second, OTHER_CELL, SECOND)
    second.keyboard.press("Control+S")
    second.keyboard.type(" and so on", delay=100)
    assert holders(first, FIRST) == [ASSIGNMENT]
    wait_until_saved(second)
    assert holders(first, FIRST) == holders(first, f"{SECOND} and so on") == [ASSIGNMENT]
    expect(second.locator("#book-notices")).to_be_empty()

    # Undo is for what was typed in this tab.
    type_in(second, ONE_CELL, "")
    second.keyboard.press("Control+Z")
    assert shows(second, FIRST)


@pytest.mark.slow
def test_two_tabs_that_save_at_the_same_instant_lose_nothing(tabs):
    add_words = f"""([index, word, start]) => {{
        const {{ context }} = jupyterapp.shell.currentWidget;
        const rounds = [0, 1, 2, 3, 4].map(async (round) => {{
            await new Promise((resolve) => setTimeout(resolve, start + 500 * round - Date.now()));
            {NOTEBOOK}.widgets[index].model.sharedModel.source += `${{word}}${{round}}`;
            await context.save();
        }});
        Promise.all(rounds).then(() => (window.isDone = true));
    }}"""
    start = tabs[0].evaluate("Date.now()") + 1000
    for tab, cell, word in zip(tabs, [ONE_CELL, OTHER_CELL], [FIRST, SECOND], strict=True):
        tab.evaluate(add_words, [index_of(tab, cell), word, start])
    for tab in tabs:
        tab.wait_for_function("window.isDone", polling=250)
    for word in [FIRST, SECOND]:
        assert holders(tabs[0], "".join(f"{word}{round}" for round in range(5))) == [ASSIGNMENT]


@pytest.mark.slow
def test_a_tab_catches_up_with_an_answer_and_a_reset_without_loading_again(tabs):
    first, second = tabs
    second.evaluate("window.isSamePage = true")
    # Like running, adding a tag changes the stored copy but nothing that the reader wrote.
    second.evaluate(f"{NOTEBOOK}.widgets[1].model.setMetadata('tags', ['mine'])")
    wait_until_saved(second)
    answer(first, ONE_CELL, FIRST)
    with_answer = sources(first)
    come_back_to(second).wait_for_timeout(1000)
    assert second.evaluate("window.isSamePage")
    wait_until_shown(second, FIRST)
    assert sources(second) == with_answer

    first.get_by_role("button", name="Reset…").click()
    assert not shows(reset(first), FIRST)
    wait_until_shown(come_back_to(second), FIRST, is_shown=False)
    assert holders(first, FIRST) == []


@pytest.mark.slow
def test_cells_that_another_tab_adds_moves_and_deletes_are_merged_too(tabs):
    first, second = tabs
    rearrange = f"""() => {{
        const notebook = {NOTEBOOK}.model.sharedModel;
        notebook.deleteCell(1);
        notebook.moveCell(1, 3);
        notebook.insertCell(2, {{cell_type: "markdown", source: "{FIRST}"}});
    }}"""
    first.evaluate(rearrange)
    wait_until_saved(first)
    type_in(second, OTHER_CELL, SECOND)
    wait_until_saved(second)
    second.keyboard.type(" and so on")
    assert shows(second, f"{SECOND} and so on")
    assert [text.replace(f"{SECOND} and so on", "") for text in sources(second)] == sources(first)


def test_a_merge_keeps_what_either_side_wrote_or_else_is_refused(visit):
    # A cell is its id, which is one letter, and then its text.
    merge = """async (versions) => {
        const { merged } = await import("./lite/book/merging.js");
        const cell = (word) => ({id: word[0], cell_type: "code", source: word});
        const notebooks = versions.map((words) => ({cells: words.split(" ").map(cell)}));
        return merged(...notebooks)?.map(({ source }) => source).join(" ");
    }"""
    page = visit("genindex.html")
    for ours, theirs, expected in [
        ("a1 b c", "a b2 c", "a1 b2 c"),
        ("a1 b c", "a1 b c2", "a1 b c2"),
        ("a1 b c", "a2 b c", None),
        ("a1 b c", "b c", None),
        ("b c", "a2 b c", None),
        ("a b1 c", "b c", "b1 c"),
        ("b c", "a b2 c", "b2 c"),
        ("a b c x", "a b c y", "a b c x y"),
        ("a x b c", "y a c", "y a x c"),
        ("a b1 c", "c a b", "c a b1"),
        ("c a b", "a b2 c", "c a b2"),
        ("a1 b c", "a b b2 c", None),
    ]:
        assert page.evaluate(merge, ["a b c", ours, theirs]) == expected, (ours, theirs)


@pytest.mark.slow
def test_a_tab_follows_a_copy_that_another_tab_renames_again(visit):
    first = opened(visit(OPEN + ASSIGNMENT))
    rename(first, "mine")
    expect(first.locator("#jp-title")).to_have_text("mine")
    second = opened(another_tab(first))
    rename(first, "final")
    expect(first.locator("#jp-title")).to_have_text("final")
    answer(first, ONE_CELL, FIRST)
    answer(second, OTHER_CELL, SECOND)
    assert list(stored(first)) == ["assignments/final.ipynb"]
    assert holders(first, FIRST) == holders(first, SECOND) == ["assignments/final.ipynb"]
    expect(second.locator("#jp-title")).to_have_text("final")
    assert second.url == first.url


@pytest.mark.slow
def test_a_published_notebook_that_each_tab_renames_stays_one_file(tabs):
    first, second = tabs
    answer(first, ONE_CELL, FIRST)
    rename(first, "mine")
    expect(first.locator("#jp-title")).to_have_text("mine")
    rename(second, "final")
    expect(second.locator("#jp-title")).to_have_text("final")
    answer(first, OTHER_CELL, SECOND)
    assert list(stored(first)) == ["assignments/final.ipynb"]
    assert holders(first, FIRST) == holders(first, SECOND) == ["assignments/final.ipynb"]


@pytest.fixture
def renamed(visit):
    """A tab with an answer in a renamed copy."""
    page = opened(visit(OPEN + ASSIGNMENT))
    edit(page, ONE_CELL, f"{FIRST}\n{ONE_CELL}")
    rename(page, "mine")
    expect(page.locator("#jp-title")).to_have_text("mine")
    return page


def rename_in(listing, old, new):
    row(listing, old).click(button="right")
    listing.locator(".lm-Menu [data-command='filebrowser:rename']").click()
    listing.locator(".jp-DirListing-editor").fill(new)
    listing.keyboard.press("Enter")


@pytest.mark.slow
def test_the_list_of_files_overwrites_an_answer_only_if_that_is_chosen(renamed, site):
    other = opened(another_tab(renamed, f"{site}{OPEN}{ASSIGNMENT}&fresh"))
    answer(other, OTHER_CELL, SECOND)
    listing = file_list(other, site)
    rename_in(listing, "a1_privacy", "mine.ipynb")
    expect(listing.locator(".jp-Dialog")).to_contain_text("already exists")
    listing.keyboard.press("Enter")
    expect(listing.locator(".jp-Dialog")).to_have_count(0)
    assert (holders(other, FIRST), holders(other, SECOND)) == ([MINE], [ASSIGNMENT])

    rename_in(listing, "a1_privacy", "mine.ipynb")
    listing.get_by_role("button", name="Overwrite").click()
    while holders(other, SECOND) != [MINE]:
        listing.wait_for_timeout(100)
    answer(other, OTHER_CELL, " and so on")
    assert holders(other, f"{SECOND} and so on") == list(stored(other)) == [MINE]


@pytest.mark.slow
def test_a_stray_key_does_not_save_over_another_copy(renamed, site):
    other = opened(another_tab(renamed, f"{site}{OPEN}{ASSIGNMENT}&fresh"))
    choose(other, "File", "Save Notebook As…")
    other.locator(".jp-Dialog input").fill(MINE)
    other.keyboard.press("Enter")
    expect(other.locator(".jp-Dialog")).to_contain_text("already exists")
    other.keyboard.press("Space")
    expect(other.locator(".jp-Dialog")).to_have_count(0)
    answer(other, OTHER_CELL, SECOND)
    assert (holders(other, FIRST), holders(other, SECOND)) == ([MINE], [ASSIGNMENT])


@pytest.mark.slow
def test_a_tab_follows_its_file_into_a_folder_and_then_follows_the_folder(renamed, site, faults):
    listing = file_list(renamed, site)
    move = f"""async () => {{
        const folder = await {CONTENTS}.newUntitled({{type: "directory"}});
        await {CONTENTS}.rename("{MINE}", `${{folder.path}}/mine.ipynb`);
        await {CONTENTS}.rename(folder.path, "done");
    }}"""
    listing.evaluate(move)
    answer(renamed, OTHER_CELL, SECOND)
    assert holders(renamed, FIRST) == holders(renamed, SECOND) == ["done/mine.ipynb"]
    assert open_path(opened(renamed.reload() and renamed)) == "done/mine.ipynb"
    excuse_own_folders(faults)


@pytest.mark.slow
@pytest.mark.parametrize("path", [ASSIGNMENT, MINE])
def test_a_deleted_file_comes_back_only_for_new_writing(visit, site, path):
    page = opened(visit(OPEN + ASSIGNMENT))
    answer(page, ONE_CELL, FIRST)
    if path == MINE:
        rename(page, "mine")
        expect(page.locator("#jp-title")).to_have_text("mine")
    listing = file_list(page, site)
    row(listing, path.split("/")[-1]).click(button="right")
    listing.locator(".lm-Menu [data-command='filebrowser:delete']").click()
    listing.locator(".jp-Dialog .jp-mod-accept").click()
    while stored(listing):
        listing.wait_for_timeout(100)

    page.evaluate(f"{NOTEBOOK}.widgets[1].model.setMetadata('tags', ['mine'])")
    expect(page.locator("#book-notices")).to_contain_text("has been deleted")
    assert stored(page) == {}
    answer(page, OTHER_CELL, SECOND)
    assert holders(page, FIRST) == holders(page, SECOND) == [path]
    expect(page.locator("#book-notices")).to_contain_text("saved again")


@pytest.mark.slow
def test_an_answer_is_saved_although_its_folder_has_been_deleted(renamed, site, faults):
    move = f"""async () => {{
        const folder = await {CONTENTS}.newUntitled({{type: "directory"}});
        await {CONTENTS}.rename("{MINE}", `${{folder.path}}/mine.ipynb`);
    }}"""
    renamed.evaluate(move)
    file_list(renamed, site).evaluate(f"{CONTENTS}.delete('Untitled Folder')")
    answer(renamed, OTHER_CELL, SECOND)
    assert holders(renamed, FIRST) == holders(renamed, SECOND) == ["mine.ipynb"]
    excuse_own_folders(faults)


@pytest.mark.slow
def test_both_answers_are_kept_while_the_network_is_dead(tabs, stall):
    first, second = tabs
    stall(f"files/{ASSIGNMENT}")
    answer(first, ONE_CELL, FIRST)
    answer(second, ONE_CELL, SECOND)
    assert (holders(first, FIRST), holders(first, SECOND)) == ([ASSIGNMENT], [COPY])


@pytest.mark.slow
def test_a_text_file_in_two_tabs_keeps_both_texts(visit, site):
    first = opened(visit(OPEN + ASSIGNMENT))
    first.evaluate(f"{CONTENTS}.save('a.txt', {{format: 'text', content: 'a'}})")
    first.goto(f"{site}lite/edit/index.html?path=a.txt")
    second = another_tab(first)
    for tab in [first, second]:
        tab.locator(".cm-line").click()
    first.keyboard.type(FIRST)
    wait_until_saved(first)
    second.keyboard.type(SECOND)
    second.keyboard.press("Control+S")
    second.keyboard.type(" and so on", delay=100)
    assert holders(first, FIRST) == ["a.txt"]
    wait_until_saved(second)
    assert holders(first, f"{SECOND} and so on") == ["a (copy).txt"]
    expect(second.get_by_text("in a copy, a (copy).txt")).to_be_visible()
