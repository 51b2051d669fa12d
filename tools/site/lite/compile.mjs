// Starts the kernel in Pyodide, runs the code on standard input, and compiles what they imported.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [runtime, wheels, compiled] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(runtime));
const pyodide = await loadPyodide();

const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
for (const wheel of readdirSync(wheels).filter((name) => name.endsWith(".whl"))) {
  pyodide.unpackArchive(new Uint8Array(readFileSync(join(wheels, wheel))), "wheel", { extractDir });
}
pyodide.mountNodeFS("/compiled", compiled);
try {
  pyodide.runPython("import sys, piplite, pyodide_kernel");
  // The kernel sends both to a notebook, and Pyodide reads its errors from one.
  pyodide.runPython("sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__");
  pyodide.runPython(readFileSync(0, "utf-8"), { globals: pyodide.toPy({}) });
  pyodide.runPython(readFileSync(new URL("compile_imported.py", import.meta.url), "utf-8"));
} catch (error) {
  // Left to itself, Node would print all of Pyodide's script.
  console.error(error.message);
  process.exit(1);
}
