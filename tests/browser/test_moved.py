"""Addresses that were published still work."""

from pathlib import Path

import pytest
from lite import OPEN, open_path, opened
from playwright.sync_api import expect
from published import RELEASED


def test_every_published_address_has_a_file(built):
    addresses = [f"chapters/{Path(name).stem}.html" for name in RELEASED]
    for folder in ["_sources", "lite/files"]:
        addresses += [f"{folder}/chapters/{name}" for name in RELEASED if name.endswith(".ipynb")]
    assert len(addresses) > 60
    assert [address for address in addresses if not (built / address).is_file()] == []


def test_a_former_address_leads_to_the_same_place_on_the_moved_page(visit, site):
    page = visit("chapters/5_1_sharpest_bound.html#the-shift-lemma")
    expect(page).to_have_url(f"{site}chapters/beyond_sharpest_bound.html#the-shift-lemma")
    expect(page.locator("#the-shift-lemma > h2")).to_be_in_viewport()


@pytest.mark.slow
@pytest.mark.usefixtures("no_python")
@pytest.mark.parametrize("app", [OPEN, "lite/lab/index.html?path="])
def test_a_former_address_in_jupyterlite_opens_the_moved_notebook(visit, app):
    page = opened(visit(f"{app}chapters/5_2_which_method.ipynb"))
    assert open_path(page) == "chapters/beyond_which_method.ipynb"
