// The kernel's worker imports this in place of pyodide.mjs. It starts the same Pyodide, and tells
// the page of each download and of a failure, which would otherwise show only in the console.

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

async function start(options) {
  // If its WebAssembly is refused or corrupt, Pyodide waits for ever.
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...given) =>
    instantiate(...given).catch((error) => {
      tell({ failed: true });
      throw error;
    });

  const advice = fetch(new URL("missing_packages.py", import.meta.url));
  const runtime = await import("./pyodide.mjs");
  // The kernel installs jedi unless it is listed, but IPython completes names without it.
  const packages = options.packages.filter((name) => name !== "jedi");
  const pyodide = await runtime.loadPyodide({ ...options, packages });
  pyodide.runPython(`
import gc, site
# Imports make little garbage, and the default would look for it hundreds of times.
gc.set_threshold(50_000)
# Some wheels stay zipped, and name their zip in a .pth file.
site.addsitedir(site.getsitepackages()[0])
import piplite, pyodide_kernel
pyodide_kernel.ipython_shell.Completer.use_jedi = False`);
  pyodide.runPython(await (await advice).text(), { globals: pyodide.toPy({}) });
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
