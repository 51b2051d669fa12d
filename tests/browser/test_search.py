"""The order of the search's results, and their excerpts."""

import re

import pytest
from playwright.sync_api import expect

FURNITURE = re.compile(r"\.ipynb|\.pdf|Run in your browser|Download notebook|Show the checks|\\\(")


def search(visit, query):
    """The results, once each that has an excerpt shows it."""
    page = visit(f"search.html?q={query}")
    expect(page.locator(".search-summary")).to_contain_text("Search finished", timeout=30_000)
    results = page.locator("ul.search > li")
    waiting = results.filter(has_not=page.locator(":scope > :is(span, .context)"))
    expect(waiting).to_have_count(0, timeout=30_000)
    return results


def test_the_quick_start_is_first_for_certify_and_excerpts_are_the_pages_own_words(visit):
    results = search(visit, "certify")
    assert results.locator("a").all_inner_texts()[:3] == [
        "Certify a model in five minutes",
        "Certify the model you already have",
        "dpgen.certify",
    ]
    excerpts = results.locator(".context")
    expect(excerpts.locator("mjx-container").first).to_be_visible()
    expect(excerpts.filter(has_text=FURNITURE)).to_have_count(0)
    expect(excerpts.filter(has_not_text="certif")).to_have_count(0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("Bennett", "The Bennett bound"),
        ("chernoff bounds", "The Chernoff bound"),
        ("thresholdout", "Thresholdout"),
        ("SealedHoldout", "dpgen.SealedHoldout"),
    ],
)
def test_a_page_that_is_named_comes_first_and_else_the_api(visit, query, first):
    results = search(visit, query)
    expect(results.locator("a").first).to_have_text(first)
    expect(results.locator(".context", has_text=FURNITURE)).to_have_count(0)
