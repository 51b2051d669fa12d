"""Build JupyterLite, with the chapters and the student assignments in it."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tools.site import layout
from tools.site.lite import contents, pyodide

PAGE = Path(__file__).with_name("page")
ICON = "../../_static/favicon.svg"

# Named one by one: the environment also has nbgrader's, which need a server.
EXTENSIONS = ["@jupyterlite/pyodide-kernel-extension", "jupyterlab-myst"]
# Each app, and the file in page/ that is added to it.
APPS = {"notebooks": "notebook.html", "tree": "files.html", "edit": "files.html"}
DISABLED = [
    # It asks for icons that JupyterLite does not ship.
    "@jupyter-notebook/notebook-extension:tab-icon",
    # For formulas computed inside prose. It draws all the prose again for each cell of prose run.
    "jupyterlab-myst:executor",
    # Its buttons cover the code, and it throws on a cell that has yet to be drawn.
    "@jupyterlab/cell-toolbar-extension",
    # On a phone it covers the menus.
    "@jupyter-notebook/notebook-extension:trusted",
    # They lead to apps that the site leaves out.
    "@jupyter-notebook/application-extension:pages",
    "@jupyter-notebook/console-extension",
    # No notebook here needs them, and each takes time to start.
    "@jupyterlab/audio-extension",
    "@jupyterlab/celltags-extension",
    "@jupyterlab/completer-extension:inline-completer",
    "@jupyterlab/completer-extension:inline-completer-factory",
    "@jupyterlab/completer-extension:inline-history",
    "@jupyterlab/console-extension",
    "@jupyterlab/fileeditor-extension:language-server",
    "@jupyterlab/lsp-extension",
    "@jupyterlab/mermaid-extension",
    "@jupyterlab/metadataform-extension",
    "@jupyterlab/notebook-extension:active-cell-tool",
    "@jupyterlab/notebook-extension:code-console",
    "@jupyterlab/notebook-extension:language-server",
    "@jupyterlab/notebook-extension:metadata-editor",
    "@jupyterlab/notebook-extension:update-raw-mimetype",
    "@jupyterlab/tooltip-extension:consoles",
    "@jupyterlab/vega5-extension",
    "@jupyterlab/video-extension",
    "@jupyterlite/application-extension:lsp-connection-manager",
]

KERNEL_PLUGIN = "@jupyterlite/pyodide-kernel-extension:kernel"
KERNEL = {
    "disablePyPIFallback": True,
    # Listed here, they download together while Python starts, and not one by one after it.
    "loadPyodideOptions": {"packages": [*pyodide.KERNEL, "comm", "ipython", "jedi", "micropip"]},
}
SETTINGS = {
    "appName": "dpgen",
    "appUrl": "./tree",
    # For the scripts in page/, and for the tests.
    "exposeAppInBrowser": True,
    "disabledExtensions": DISABLED,
    "litePluginSettings": {KERNEL_PLUGIN: KERNEL},
}
OVERRIDES = {
    "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
    # saving.js does it, and after each change.
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},
}


def write_settings(folder: Path) -> None:
    build = {
        "apps": list(APPS),
        "contents": ["files"],
        "federated_extensions": [str(layout.EXTENSIONS / name) for name in EXTENSIONS],
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
    }
    files = {
        "jupyter_lite_config.json": {"LiteBuildConfig": build},
        "jupyter-lite.json": {"jupyter-lite-schema-version": 0, "jupyter-config-data": SETTINGS},
        "overrides.json": OVERRIDES,
    }
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content), "utf-8")


@contextmanager
def amending(folder: Path) -> Iterator[dict[str, Any]]:
    """The built settings in a folder, for those that JupyterLite's build overwrites."""
    file = folder / "jupyter-lite.json"
    settings = json.loads(file.read_text("utf-8"))
    yield settings["jupyter-config-data"]
    file.write_text(json.dumps(settings), "utf-8")


def add_to_page(folder: Path, markup: str) -> None:
    with amending(folder) as settings:
        settings["faviconUrl"] = ICON
    page = folder / "index.html"
    text = page.read_text("utf-8")
    # JupyterLite names its icon too late, and meanwhile the browser looks outside the site for one.
    for end, addition in [("</head>", f'<link rel="icon" href="{ICON}">'), ("</body>", markup)]:
        if end not in text:
            raise SystemExit(f"{page} has no {end}, so the book's part cannot be added to it.")
        text = text.replace(end, addition + end, 1)
    page.write_text(text, "utf-8")


def add_our_parts(output: Path, catalogue: dict[str, Any]) -> None:
    shutil.copytree(PAGE, output / "book", ignore=shutil.ignore_patterns("*.html"))
    (output / "book" / "catalogue.json").write_text(json.dumps(catalogue), "utf-8")
    with amending(output) as settings:
        settings["litePluginSettings"][KERNEL_PLUGIN]["pyodideUrl"] = "./static/pyodide/start.mjs"
    for app, markup in APPS.items():
        add_to_page(output / app, (PAGE / markup).read_text("utf-8"))
    (output / "lab").mkdir(exist_ok=True)
    shutil.copy(PAGE / "lab.html", output / "lab" / "index.html")


def build(output: Path) -> None:
    shutil.rmtree(output, ignore_errors=True)
    # A fresh folder each time: JupyterLite's record of finished tasks outlives its output.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pyodide.assemble(folder / "static" / "pyodide")
        catalogue = contents.write(folder / "files")
        write_settings(folder)
        command = [sys.executable, "-m", "jupyterlite_core", "build", "--output-dir", str(output)]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if result.returncode:
        raise SystemExit(f"JupyterLite did not build:\n{result.stdout}{result.stderr}")
    add_our_parts(output, catalogue)
