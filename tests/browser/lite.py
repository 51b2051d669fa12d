"""Drive a notebook that is open in JupyterLite."""

from playwright.sync_api import expect

from tools.cells import code_cells
from tools.course import SOURCE

PATIENCE = 240_000
CELLS = """() => jupyterapp.shell.currentWidget.content.model.toJSON().cells
    .filter((cell) => cell.cell_type === "code")"""


def run_from_the_book(page):
    """Click a chapter's button, and require that the run reaches its end."""
    page.get_by_role("link", name="Run in your browser").click()
    page.wait_for_url("**/lite/**")
    # Spinners and eager polling nearly double the wait on a small machine.
    page.add_style_tag(content="* { animation: none !important; }")
    ended = "/Every cell ran|stopped before the end/.test(document.body.textContent)"
    page.wait_for_function(ended, polling=500, timeout=PATIENCE)
    assert not errors(page), errors(page)
    expect(page.get_by_text("Every cell ran.")).to_be_visible()
    return page


def outputs(page):
    return [output for cell in page.evaluate(CELLS) for output in cell["outputs"]]


def errors(page):
    return [output["evalue"] for output in outputs(page) if output["output_type"] == "error"]


def solutions(assignment):
    """The code of the right answers, by the id of the cell that each goes in."""
    cells = code_cells((SOURCE / assignment / f"{assignment}.ipynb").read_bytes())
    return {
        cell["id"]: cell["source"]
        for cell in cells
        if cell["metadata"].get("nbgrader", {}).get("solution")
    }
