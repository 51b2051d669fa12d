"""Tests of the built site, in Chromium. `make site` builds it and `make test-site` runs these."""

import re
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tools.site import layout

SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 900}},
    "phone": {"viewport": {"width": 375, "height": 812}, "has_touch": True},
}


def pytest_ignore_collect(config):
    """They run only when asked for by name, because `make test` needs neither npm nor Chromium."""
    here = Path(__file__).resolve().parent
    asked = any(Path(arg.split("::")[0]).resolve().is_relative_to(here) for arg in config.args)
    return None if asked else True


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    # JupyterLite asks for its scripts by the dozen.
    request_queue_size = 128


@contextmanager
def serving(folder):
    with Server(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def built():
    if not (layout.LITE / "index.html").exists():
        pytest.fail("There is no site to test: run `make site` first", pytrace=False)
    return layout.SITE


@pytest.fixture(scope="session")
def site(built, tmp_path_factory):
    """The site's address. It is under a sub-path, as on GitHub Pages."""
    root = tmp_path_factory.mktemp("server")
    (root / "project").symlink_to(built)
    with serving(root) as address:
        yield f"{address}project/"


@pytest.fixture
def other_site(tmp_path):
    """A second loopback server, to stand for the world outside."""
    (tmp_path / "index.html").write_text("reached")
    with serving(tmp_path) as address:
        yield address


@pytest.fixture(scope="session")
def launch():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.fail("The site's tests need Chromium on PATH", pytrace=False)
    # An emulated graphics card would take the processor from the Python in the page.
    no_gpu = ["--disable-gpu", "--disable-software-rasterizer"]
    with sync_playwright() as driver:
        yield lambda *flags: driver.chromium.launch(executable_path=program, args=[*flags, *no_gpu])


@pytest.fixture(scope="session")
def chromium(launch):
    # Should a request slip past the route below, it still finds no host.
    with launch("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1") as browser:
        yield browser


@pytest.fixture
def faults():
    """Outside requests, missing files and script errors. Any left at the end fail the test."""
    seen = []
    yield seen
    assert seen == []


@pytest.fixture
def visit(chromium, site, faults):
    """Open a path of the site in a new browser profile."""
    contexts = []

    def block(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    def note_missing(response):
        if response.status >= 400:
            faults.append(f"{response.status}: {response.url}")

    def open_page(path, screen="desktop", **options):
        context = chromium.new_context(**SCREENS[screen], **options)
        contexts.append(context)
        outside = re.compile(f"^(?!{re.escape(site)})(http|ws)")
        context.route(outside, block)
        context.on("response", note_missing)
        context.on("weberror", lambda event: faults.append(f"script error: {event.error}"))
        page = context.new_page()
        page.goto(site + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
