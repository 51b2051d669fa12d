"""Build the first release's site from git: the benchmark's baseline, and a source of old copies."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tools import ROOT
from tools.site import layout

COMMIT = "de06b10"


def site() -> Path:
    tree = ROOT / "_build" / COMMIT
    built = tree / "_build" / "html"
    # Its build writes this file last.
    if (built / ".nojekyll").exists():
        return built
    shutil.rmtree(tree, ignore_errors=True)
    tree.mkdir(parents=True)
    subprocess.run(["git", "archive", "-o", f"{tree}.tar", COMMIT], cwd=ROOT, check=True)
    subprocess.run(["tar", "-xf", f"{tree}.tar"], cwd=tree, check=True)
    (tree / "_vendor").symlink_to(layout.VENDOR)
    # Only JupyterLite matters here, and it holds no outputs.
    config = tree / "_config.yml"
    config.write_text(config.read_text("utf-8").replace(": force", ': "off"'), "utf-8")
    variables = os.environ | {"PYTHONPATH": str(tree), "DPGEN_SITE": "1"}
    for command in [
        [sys.executable, "-m", "tools.course", "release"],
        [str(Path(sys.executable).with_name("jupyter-book")), "build", ".", "--quiet"],
        [sys.executable, "-m", "tools.site"],
    ]:
        subprocess.run(command, cwd=tree, env=variables, check=True, stdout=subprocess.DEVNULL)
    return built
