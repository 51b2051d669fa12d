"""What a reader is told when a download, or Python itself, fails or hangs."""

import hashlib
import io
import json
import zipfile

import pytest
from lite import OPEN, command, edit, errors, expect_status, opened, run_code, status
from playwright.sync_api import expect

from tools.site import layout

DERIVATION = f"{OPEN}chapters/3_1_cdp_is_private_derivation.ipynb"
LOCK = "static/pyodide/pyodide-lock.json"


def later(page):
    """Move the page's date on by a minute."""
    page.evaluate("() => { const now = Date.now; Date.now = () => now() + 60_000; }")


@pytest.mark.slow
def test_a_blocked_cdn_is_named_and_so_is_the_remedy(visit, faults):
    page = visit("chapters/0_certify_in_five_minutes.html")
    page.get_by_role("link", name="Run in your browser").click()
    assert status(page).startswith("The run stopped at code cell 1 of")
    (error,) = errors(page)
    assert error.startswith("The download of matplotlib from cdn.jsdelivr.net failed. Check your")
    expect(page.locator(".book-stopper .jp-OutputArea-output")).to_contain_text("Install page")
    assert faults and all(f.startswith("outside request: https://cdn.jsdelivr.net") for f in faults)
    faults.clear()

    def advice(code):
        return run_code(page, code)[0]["evalue"]

    assert advice("__import__('pandas')").endswith("run `import pandas` in a cell first.")
    assert advice("import plotnine").startswith("No module named 'plotnine' comes with Python")
    assert advice("import json.gone") == "No module named 'json.gone'"


@pytest.mark.slow
def test_a_package_whose_download_failed_comes_on_the_next_try(visit, faults, replaced):
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("pytz/__init__.py", "ANSWER = 42")
        archive.writestr("pytz-1.dist-info/METADATA", "Name: pytz")
    lock = json.loads((layout.LITE / LOCK).read_bytes())
    digest = hashlib.sha256(wheel.getvalue()).hexdigest()
    lock["packages"]["pytz"].update(file_name="pytz-1-py3-none-any.whl", sha256=digest)
    replaced.update({LOCK: json.dumps(lock).encode, "pytz-1-py3-none-any.whl": lambda: None})
    page = opened(visit(DERIVATION))
    status(page, "ready")
    (error,) = run_code(page, "import pytz")
    assert error["evalue"].startswith("The download of pytz from this site failed.")
    faults[:] = [fault for fault in faults if "pytz" not in fault]
    replaced["pytz-1-py3-none-any.whl"] = wheel.getvalue
    assert run_code(page, "import pytz; assert pytz.ANSWER == 42") == []


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("pyodide.asm.wasm", None, "the download of pyodide.asm.wasm failed"),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [
                ("python_stdlib.zip", None, "the download of python_stdlib.zip failed"),
                ("python_stdlib.zip", b"a proxy's page", "Python could not start."),
                ("pyodide.asm.wasm", b"a proxy's page", "Python could not start."),
                ("pyodide.mjs", None, "Python could not start."),
                ("start.mjs", None, "Python could not start."),
                ("comm-0.2.3-py3-none-any.whl", b"cut short", "the download of comm-0.2.3"),
                ("book/status.js", None, "This page did not load in full."),
            ]
        ),
    ],
)
def test_a_python_that_cannot_start_says_so(visit, faults, replaced, file, content, message):
    replaced[f"/{file}"] = lambda: content
    page = visit(f"{DERIVATION}&run=all")
    expect_status(page, message)
    expect_status(page, "Check your connection")
    page.close()
    faults.clear()


@pytest.mark.slow
def test_a_download_that_hangs_is_called_slow_and_may_still_end_well(visit, stall):
    release = stall("static/pyodide/pyodide.asm.wasm")
    page = opened(visit(f"{DERIVATION}&run=all"))
    expect_status(page, "Downloading Python…")
    expect(page.get_by_role("progressbar", name="Progress")).to_be_visible()
    page.wait_for_timeout(2000)
    later(page)
    assert "This is taking a long time" in status(page, "slow")
    expect(page.get_by_role("button", name="Reload")).to_be_visible()
    release.set()
    assert status(page) == "Every cell ran."


@pytest.mark.slow
def test_a_cell_that_never_ends_and_a_crash_are_both_explained(visit, faults):
    page = opened(visit(DERIVATION))
    edit(page, "import sympy as sp", "while True: pass")
    command(page, "notebook:run-cell")
    expect_status(page, "Running code cell 1 of")
    page.wait_for_timeout(3000)
    later(page)
    assert status(page, "slow").endswith("To stop it, press the square in the toolbar.")

    command(page, "notebook:interrupt-kernel")
    expect_status(page, "Python is ready.")
    edit(page, "while True: pass", "import os; os.abort()")
    command(page, "notebook:run-cell")
    assert status(page).startswith("Python crashed")
    page.close()
    faults.clear()


@pytest.mark.slow
def test_a_notebook_that_is_not_there_is_named_as_text(visit, faults):
    page = visit(f"{OPEN}assignments/<b>mine.ipynb")
    assert status(page).startswith('This browser holds no notebook "assignments/<b>mine.ipynb".')
    page.get_by_role("link", name="List the notebooks").click()
    expect(page.locator(".jp-DirListing")).to_contain_text("assignments", timeout=60_000)
    faults[:] = [fault for fault in faults if "mine.ipynb" not in fault]
