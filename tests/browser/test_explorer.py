"""The explorer, driven as a reader would drive it, against dpgen itself."""

import re
import subprocess
import sys
from contextlib import redirect_stdout
from io import StringIO
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from dpgen import bounds
from tools.site.sphinx.explorer.table import AXES

PAGE = "chapters/explorer.html"
LABELS = {
    "n": "Rows, n",
    "epsilon": "Privacy, ε",
    "risk": "Empirical risk",
    "spread": "Variance",
    "confidence": "Confidence",
}
READ = """() => {
    const texts = (selector, within) =>
        [...within.querySelectorAll(selector)].map((e) => e.textContent.trim());
    const root = document.getElementById("explorer");
    const rows = [...root.querySelectorAll("tbody tr")].map((row) => texts("th, td", row));
    return [texts(".sliders span", root), rows, texts(".call", root)[0]];
}"""
MOVE_AND_READ = f"""(settings) => settings.map((positions) => {{
    const sliders = document.querySelectorAll("#explorer [type=range]");
    sliders.forEach((slider, i) => (slider.value = positions[i]));
    sliders[0].dispatchEvent(new Event("input", {{bubbles: true}}));
    return ({READ})();
}})"""


def check_against_dpgen(values, rows, call):
    """Everything is taken from the text on the screen, as a reader would take it."""
    n, epsilon, risk, variance, percent = (float(v.strip("%").replace(",", "")) for v in values)
    setting = {"n": n, "epsilon": epsilon, "confidence": round(percent / 100, 3)}
    expected = {
        "Hoeffding": bounds.hoeffding(risk, **setting),
        "Chernoff": bounds.chernoff(risk, **setting),
        "Bennett": bounds.bennett(risk, variance, **setting),
        "transferred": bounds.transferred(round(risk * n), **setting),
        "max-information": bounds.max_information(risk, **setting),
        "kl": bounds.kl(risk, **setting),
        "binomial": bounds.binomial(round(risk * n), **setting),
    }
    assert [row[0] for row in rows] == list(expected)
    with redirect_stdout(StringIO()) as printed:
        exec(call, {})
    assert printed.getvalue() == f"{expected['Bennett']}\n"
    for name, low, high, remark in rows:
        counts_errors = name in ["transferred", "binomial"]
        if counts_errors and remark == "0-1 only":
            assert (low, high) == ("–", "–")
            assert variance <= risk * (1 - risk)
            continue
        assert not counts_errors or variance >= risk * (1 - risk)
        assert 0 <= expected[name].low - float(low) <= 1.0001e-4, (name, values)
        assert 0 <= float(high) - expected[name].high <= 1.0001e-4, (name, values)
        assert (remark == "vacuous") == (float(high) == 1)


def curves(page):
    return page.locator("#explorer .plot").inner_html()


def test_it_shows_dpgens_intervals_rounded_outward(visit):
    sizes = np.array([len(axis) for axis in AXES.values()])
    corners = np.array(list(np.ndindex(*[2] * len(sizes)))) * (sizes - 1)
    inside = np.random.default_rng(0).integers(sizes, size=(150, len(sizes)))
    screens = visit(PAGE).evaluate(MOVE_AND_READ, np.vstack([corners, inside]).tolist())
    assert len({str(screen) for screen in screens}) > 150
    for screen in screens:
        check_against_dpgen(*screen)


@pytest.mark.slow
def test_every_control_works_by_keyboard(visit):
    page = visit(PAGE)
    page.get_by_label(LABELS["n"], exact=True).focus()
    for label in LABELS.values():
        slider = page.get_by_role("slider", name=label)
        expect(slider).to_be_focused()
        before = page.evaluate(READ)[1], curves(page), slider.get_attribute("aria-valuetext")
        page.keyboard.press("ArrowLeft")
        after = page.evaluate(READ)[1], curves(page), slider.get_attribute("aria-valuetext")
        assert all(old != new for old, new in zip(before, after, strict=True)), label
        check_against_dpgen(*page.evaluate(READ))
        page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#explorer .plot")).to_contain_text("privacy, ε")


def test_on_a_phone_a_tap_moves_a_slider_with_the_results_in_view(visit):
    page = visit(PAGE, "phone")
    page.locator("#explorer").evaluate("e => e.scrollIntoView({behavior: 'instant'})")
    slider = page.get_by_role("slider", name=LABELS["epsilon"])
    size = slider.bounding_box()
    slider.tap(position={"x": size["width"] - 2, "y": size["height"] / 2})
    expect(page.get_by_role("row", name="Hoeffding")).to_contain_text("vacuous")
    for part in [".sliders", "table", ".plot"]:
        expect(page.locator(f"#explorer {part}")).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("across", ["rows", pytest.param("privacy", marks=pytest.mark.slow)])
def test_the_plot_marks_the_upper_ends_of_the_table(visit, across):
    page = visit(PAGE)
    page.get_by_role("radio", name=across).check()
    heights = "(marks, name) => marks.map((mark) => Number(mark.getAttribute(name)))"
    grid = page.locator("#explorer .plot line.grid").evaluate_all(heights, "y1")
    dots = page.locator("#explorer .plot circle").evaluate_all(heights, "cy")
    gaps = 10 ** np.interp(dots, [grid[4], grid[0]], [0, -4])
    values, rows, _ = page.evaluate(READ)
    np.testing.assert_allclose(float(values[2]) + gaps, [float(row[2]) for row in rows])


@pytest.mark.slow
def test_each_thing_to_try_sets_the_sliders(visit):
    page = visit(PAGE)
    shown = []
    for button in page.get_by_role("button", name="Set the sliders").all():
        button.press("Enter")
        expect(page.locator("#explorer [type=range]:focus")).to_be_in_viewport()
        shown.append(page.evaluate(READ)[0][:3])
    assert shown == [
        ["100", "0.05", "0.10"],
        ["10,000", "0.02", "0.00"],
        ["100,000", "0.02", "0.30"],
        ["10,000", "0.05", "0.10"],
        ["50,000", "1", "0.05"],
        ["1,000", "0.05", "0.10"],
    ]


DEFAULT = ["10,000", "0.05", "0.10", "0.090010", "95%"]


@pytest.mark.slow
def test_the_setting_survives_a_link_and_back_and_a_reload(visit):
    page = visit(PAGE, reduced_motion="reduce")
    # In one go, so that the link is followed before the address would next be written.
    move_and_leave = f"""() => {{
        const screens = ({MOVE_AND_READ})([[0, 0, 0, 0, 0], [11, 13, 4, 5, 2]]);
        document.querySelector("article a[href='2_2_hoeffding.html']").href = "../genindex.html";
        document.querySelector("article a[href='../genindex.html']").click();
        return screens[1];
    }}"""
    page.get_by_role("radio", name="privacy").check()
    with page.expect_navigation(url="**/genindex.html"):
        chosen = page.evaluate(move_and_leave)
    assert chosen[0][:3] == ["50,000", "1", "0.05"]
    for come_back in [page.go_back, page.reload]:
        come_back()
        assert page.evaluate(READ) == chosen
        expect(page.locator("#explorer .plot")).to_contain_text("privacy, ε")

    page.locator("nav.page-toc").get_by_role("link", name="Things to try").click()
    expect(page.locator("#things-to-try > h2")).to_be_in_viewport()
    assert page.evaluate(READ) == chosen
    page.get_by_role("button", name="Set the sliders").first.click()
    page.wait_for_url("**?n=100&*#things-to-try")
    page.go_back()
    expect(page.locator("#explorer-n-value")).to_have_text("50,000")


@pytest.mark.slow
def test_dragging_seldom_writes_the_address_and_adds_no_history(visit):
    page = visit(PAGE)
    page.clock.install()
    page.clock.pause_at("2100-01-01")
    entries = page.evaluate("history.length")
    page.evaluate("""() => {
        window.writes = 0;
        navigation.addEventListener("currententrychange", () => writes++);
    }""")
    for position in range(16):
        page.evaluate(MOVE_AND_READ, [[position + 1, 0, 0, 0, 0]])
        page.clock.run_for(100)
    page.clock.run_for(1000)
    # Safari allows 100 in 30 s, and so 5 in these 1.6 s.
    assert page.evaluate("[writes <= 5, history.length]") == [True, entries]
    assert parse_qs(urlsplit(page.url).query)["n"] == ["1000000"]


@pytest.mark.slow
def test_its_python_runs_as_a_script(visit):
    script = visit(PAGE).locator("#explorer .call").inner_text()
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed == f"{bounds.bennett(0.1, 0.09001, n=10_000, epsilon=0.05)}\n"


def test_an_address_is_read_as_numbers_and_says_what_it_could_not_have(visit, site):
    page = visit(f"{PAGE}?n=50000&epsilon=1.0&risk=0.05")
    notice = page.locator("#explorer").get_by_role("alert")
    expect(page.locator("tr[data-bound=binomial] .high")).to_have_text("0.1297")
    expect(notice).to_be_hidden()

    page.goto(f"{site}{PAGE}?n=5e4&epsilon=0.9&risk=.050&spread=0.50&confidence=0.990")
    assert page.evaluate(READ)[0] == ["50,000", "1", "0.05", "0.023751", "99%"]
    expect(notice).to_be_visible()
    expect(notice).to_contain_text("Shown: epsilon = 1 in place of “0.9”.")
    page.get_by_role("slider", name=LABELS["n"]).press("ArrowLeft")
    expect(notice).to_be_hidden()


@pytest.mark.slow
def test_what_is_malformed_in_an_address_gives_way_to_the_default(visit):
    page = visit(f"{PAGE}?n=many&epsilon=&risk=<b>%&spread=NaN&confidence=0.99&across=constructor")
    assert page.evaluate(READ)[0] == [*DEFAULT[:4], "99%"]
    expect(page.get_by_role("radio", name="rows")).to_be_checked()
    notice = page.locator("#explorer").get_by_role("alert").inner_text()
    assert re.findall("“(.*?)”", notice) == ["many", "", "<b>%", "NaN", "constructor"]


@pytest.mark.slow
def test_a_value_beyond_a_slider_gives_way_to_its_end(visit):
    page = visit(f"{PAGE}?n=1e999&epsilon=-1&risk=0.7")
    assert page.evaluate(READ)[0][:3] == ["1,000,000", "0", "0.50"]
    assert page.locator("#explorer").get_by_role("alert").inner_text().count("in place of") == 3


@pytest.mark.slow
def test_on_a_narrow_phone_each_instruction_is_seen_with_the_sliders(visit):
    page = visit(PAGE, "phone", reduced_motion="reduce")
    page.set_viewport_size({"width": 320, "height": 568})
    overflow = "e => e.scrollWidth - e.clientWidth"
    for item in page.locator("li:has([data-try])").all():
        item.get_by_role("button").tap()
        instruction = page.locator("#explorer p", has_text=item.locator("strong").inner_text())
        for part in [instruction, page.locator("#explorer .sliders")]:
            expect(part).to_be_in_viewport(ratio=0.99)
        assert page.locator("#explorer").evaluate(overflow) == 0
        assert page.locator("html").evaluate(overflow) == 0
    page.get_by_role("button", name="Back to the list").tap()
    expect(item.get_by_role("button")).to_be_focused()
    expect(item).to_be_in_viewport(ratio=0.99)
