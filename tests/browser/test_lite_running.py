"""A cell is saved before it runs, cannot flood the page, and can be stopped."""

import json

import pytest
from lite import (
    CELLS,
    OPEN,
    cell_with,
    choose,
    command,
    edit,
    expect_status,
    holders,
    opened,
    run_code,
    status,
    stored,
    type_in,
    wait_for,
    wait_until_saved,
)
from playwright.sync_api import expect

PATH = "chapters/3_1_cdp_is_private_derivation.ipynb"
FIRST_CELL = "import sympy as sp"
CUT = "The rest of this cell's output is left out"
STOP_BUTTON = "jp-button[data-command='notebook:interrupt-kernel']"

# Each is far beyond a limit, and yet ends.
FLOODS = {
    "lines": "for i in range(10_000): print(i)",
    "one line": "for i in range(10_000): print('x' * 100, end='')",
    "one write": "print('x' * 10**7)",
    "both streams": "for i in range(5000): print(i); print(i, file=sys.stderr)",
    "displays": "for i in range(2000): display(i)",
    "large displays": "for i in range(100): display(HTML(f'<!-- {\"x\" * 10**6} -->'))",
    "a large update": "display(0, display_id=True).update('x' * 10**7)",
    "a large result": "'x' * 10**7",
    "tracebacks": "for i in range(2000): traceback.print_exception(ValueError('x' * 200))",
    "a large error": "raise ValueError('x' * 10**7)",
}
IMPORTS = "import sys, traceback; from IPython.display import HTML, clear_output"


@pytest.fixture
def page(visit):
    page = opened(visit(OPEN + PATH))
    status(page, "ready")
    return page


def paste(page, code):
    """In place of the first code cell."""
    cell_with(page, page.evaluate(CELLS)[0]["source"]).locator(".cm-line").first.click()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(code)


@pytest.mark.slow
def test_an_answer_typed_during_an_endless_flood_is_saved_and_stop_ends_the_flood(page):
    paste(page, "while True: print(1)")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".jp-OutputArea", has_text=CUT)).to_be_attached(timeout=30_000)
    type_in(page, "2 * gamma / n, ", " # my answer")
    wait_until_saved(page)
    assert holders(page, "# my answer") == holders(page, "while True: print(1)") == [PATH]
    assert len(stored(page)[PATH]) < 200_000

    page.locator(STOP_BUTTON).click()
    expect(page.locator("#book-notices")).to_contain_text("variables are gone")
    assert run_code(page, "print(2)")[0]["text"] == "2\n"
    expect_status(page, "Python is ready.")


def restart_and_run_all(page):
    choose(page, "Kernel", "Restart Kernel and Run All Cells…")
    page.locator(".jp-Dialog .jp-mod-accept").click()


RUN = {
    "Shift+Enter": lambda page: page.keyboard.press("Shift+Enter"),
    "Control+Enter": lambda page: page.keyboard.press("Control+Enter"),
    "Alt+Enter": lambda page: page.keyboard.press("Alt+Enter"),
    "toolbar": lambda page: page.locator("jp-button[data-command*='notebook:run-cell']").click(),
    "menu": lambda page: choose(page, "Run", "Run All Cells"),
    "restart": restart_and_run_all,
}
# With slow storage, only a run that waits for the save finds its own code in the file.
SLOW_STORAGE = """() => {
    const { contents } = jupyterapp.serviceManager;
    const save = contents.save.bind(contents);
    const later = () => new Promise((resolve) => setTimeout(resolve, 1500));
    contents.save = (...given) => later().then(() => save(...given));
}"""


@pytest.mark.slow
def test_a_pasted_cell_is_stored_before_it_runs_however_it_is_run(page):
    page.evaluate(SLOW_STORAGE)
    for way, run in RUN.items():
        text = f"open({PATH.split('/')[-1]!r}).read()"
        paste(page, f"raise Exception('{way}', 'pasted for {way}' in {text})")
        run(page)
        outputs = f"JSON.stringify(({CELLS})()[0].outputs)"
        wait_for(page, f"(way) => {outputs}.includes(way)", way)
        assert page.evaluate(CELLS)[0]["outputs"][0]["evalue"] == str((way, True))
        wait_until_saved(page)


@pytest.mark.slow
def test_every_kind_of_flood_is_cut_and_the_cell_still_runs_to_its_end(page):
    run_code(page, IMPORTS)
    for kind, code in FLOODS.items():
        outputs = run_code(page, code)
        shown = json.dumps(outputs)
        assert len(outputs) < 250, kind
        assert len(shown) < (6_000_000 if kind == "large displays" else 300_000), kind
        assert shown.count("left out") == 1 or outputs[-1]["output_type"] == "error", kind

    *_, error = run_code(page, f"{FLOODS['lines']}\nraise ValueError(i)")
    assert error["evalue"] == "9999"
    history = "sum(get_ipython().history_manager.outputs.values(), [])"
    assert run_code(page, f"assert not any('stream' in kept.bundle for kept in {history})") == []


COUNT_MESSAGES = """() => {
    window.messages = 0;
    jupyterapp.shell.currentWidget.sessionContext.iopubMessage.connect(() => messages++);
}"""


@pytest.mark.slow
def test_output_that_replaces_itself_is_thinned_out_and_ends_on_its_last_state(page):
    run_code(page, f"{IMPORTS}; shown = None")
    for code in [
        "for i in range(50_000): print(f'\\r{i}', end='')",
        "for i in range(50_000): print(i, end='\\r')",
        "for i in range(50_000): clear_output(wait=True); print(i)",
        "shown = display(0, display_id=True)\nfor i in range(50_000): shown.update(i)",
    ]:
        page.evaluate(COUNT_MESSAGES)
        (output,) = run_code(page, code)
        assert (output.get("text") or output["data"]["text/plain"]).strip() == "49999", code
        assert page.evaluate("messages") < 25_000, code


@pytest.mark.slow
def test_ordinary_output_is_whole_in_order_and_shown_while_the_cell_runs(page):
    before, shown, after = run_code(page, "for i in range(1500): print(i)\ndisplay(0)\nprint(1)")
    assert before["text"].split() == [str(i) for i in range(1500)]
    assert (shown["data"]["text/plain"], after["text"]) == ("0", "1\n")

    burst = "for i in range(900): print({!r}, i)\n"
    paste(page, f"{burst.format('one')}input('Name?')\n{burst.format('two')}while True: pass")
    page.keyboard.press("Control+Enter")
    output = page.locator(".jp-CodeCell .jp-OutputArea").first
    expect(output).to_contain_text("one 899", timeout=30_000)
    output.locator("input").fill("Zoe")
    output.locator("input").press("Enter")
    expect(output).to_contain_text("two 899", timeout=30_000)


def press_i_twice(page):
    page.keyboard.press("Escape")
    page.keyboard.type("ii")


@pytest.mark.slow
def test_stop_ends_a_run_however_it_is_chosen_and_spares_an_idle_python(page):
    run_code(page, "kept = 1")
    page.locator(STOP_BUTTON).click()
    assert run_code(page, "assert kept") == []
    expect(page.locator("#book-notices")).to_be_empty()

    edit(page, FIRST_CELL, "print('begun')\nwhile True: pass\n")
    for stop in [lambda page: choose(page, "Kernel", "Interrupt Kernel"), press_i_twice]:
        command(page, "notebook:run-all-cells")
        expect_status(page, "Running code cell 1 of")
        wait_for(page, f"({CELLS})()[0].outputs.length")
        cell_with(page, "begun").locator(".cm-line").first.click()
        stop(page)
        expect_status(page, "Python is ready.")
        expect(page.locator("#book-notices p")).to_have_count(1)
        assert not any(cell["outputs"] for cell in page.evaluate(CELLS)[1:])
    assert run_code(page, "print(2)")[0]["text"] == "2\n"
