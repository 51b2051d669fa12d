// The kernel's worker imports this in place of pyodide.mjs. It starts the same Pyodide, and tells
// the page of each download and of a failure, which would otherwise show only in the console.

const SCRIPTS = ["missing_packages.py", "output_limits.py"];
const MOST_LOG_LINES = 1000;

const tell = (news) => postMessage({ dpgen: news });

const plainFetch = globalThis.fetch;
globalThis.fetch = async (resource, options) => {
  const url = new URL(resource.url ?? resource, location).href;
  tell({ fetching: url });
  try {
    const response = await plainFetch(resource, options);
    if (!response.ok) tell({ unreachable: url });
    return response;
  } catch (error) {
    tell({ unreachable: url });
    throw error;
  } finally {
    tell({ fetched: url });
  }
};

// What bypasses sys.stdout goes to the page's log, line by line, and could swamp it too.
function limited(log) {
  let lines = 0;
  return (line) => lines++ < MOST_LOG_LINES && log(line);
}

async function start(options) {
  // If its WebAssembly is refused or corrupt, Pyodide waits for ever.
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...given) =>
    instantiate(...given).catch((error) => {
      tell({ failed: true });
      throw error;
    });

  const scripts = SCRIPTS.map((name) => fetch(new URL(name, import.meta.url)));
  const runtime = await import("./pyodide.mjs");
  // The kernel installs jedi unless it is listed, but IPython completes names without it.
  const packages = options.packages.filter((name) => name !== "jedi");
  const [stdout, stderr] = [options.stdout, options.stderr].map(limited);
  const pyodide = await runtime.loadPyodide({ ...options, packages, stdout, stderr });
  pyodide.runPython(`
import gc, site
# Imports make little garbage, and the default would look for it hundreds of times.
gc.set_threshold(50_000)
# Some wheels stay zipped, and name their zip in a .pth file.
site.addsitedir(site.getsitepackages()[0])
import piplite, pyodide_kernel
pyodide_kernel.ipython_shell.Completer.use_jedi = False`);
  for (const script of scripts) {
    const globals = pyodide.toPy({ __name__: "__main__" });
    pyodide.runPython(await (await script).text(), { globals });
  }
  return pyodide;
}

export async function loadPyodide(options) {
  try {
    const pyodide = await start(options);
    tell({ started: true });
    return pyodide;
  } catch (error) {
    tell({ failed: true });
    throw error;
  }
}
