"""How long a derivation takes to start in a browser, against the first release's site.

`make bench` leaves it out, because it needs Chromium and a built site.
"""

import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import sync_playwright

from tools.bench.measure import Result
from tools.site import first_release, layout
from tools.site.preview import OFFLINE, launch_chromium, serving

PAGE = "lite/notebooks/index.html?path=chapters/3_1_cdp_is_private_derivation.ipynb&run=all"
REPEATS = 5
# The first cell imports sympy and the checker.
STARTED = """() => window.jupyterapp?.shell.currentWidget?.content.widgets
    .some((cell) => cell.model.executionCount)"""
ENDED = "() => document.body.textContent.includes('Every cell ran.')"


class Visit(NamedTuple):
    started: float
    ended: float
    megabytes: float
    requests: float


def first_visit(site: Path) -> Visit:
    with serving(site) as server, sync_playwright() as driver:
        page = launch_chromium(driver, OFFLINE).new_page()
        # Playwright would receive each message, which costs a reader nothing.
        page.add_init_script("console.debug = console.log = () => {}")
        start, times = time.perf_counter(), []
        page.goto(server.address + PAGE)
        for condition in [STARTED, ENDED]:
            page.wait_for_function(condition, polling=100, timeout=240_000)
            times.append(time.perf_counter() - start)
        sizes = [file.stat().st_size for file in server.files_sent]
    return Visit(times[0], times[1], sum(sizes) / 1e6, len(sizes))


def run() -> Iterator[Result]:
    sites = [first_release.site(), layout.SITE]
    rounds = [[first_visit(site) for site in sites] for _ in range(REPEATS)]
    then, now = (
        Visit(*map(statistics.median, zip(*visits, strict=True)))
        for visits in zip(*rounds, strict=True)
    )
    print(f"The first release: {then}\nThis site: {now}", file=sys.stderr)
    for what, ratio, target in [
        ("time until the first cell has run", now.started / then.started, 0.5),
        ("time until every cell has run", now.ended / then.ended, 0.5),
        ("bytes fetched", now.megabytes / then.megabytes, 1.1),
    ]:
        yield Result(f"A derivation in the browser: {what}", ratio, "times", "at most", target)
