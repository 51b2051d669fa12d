// Says what is happening. It is read off the present state, so it never outlives what it reports.

import { RELOAD } from "./bar.js";
import { reveal } from "./cells.js";
import { python } from "./python.js";

const PATIENCE_MS = 30_000;
const IF_STUCK = "If nothing changes, check your connection and reload.";

const fileName = (url) => new URL(url).pathname.split("/").at(-1);

// `stuck` is the advice to add once this has been shown for too long.
const busy = (text, progress, stuck = IF_STUCK) => ({ kind: "busy", text, progress, stuck });
const failed = (text, action = RELOAD) => ({ kind: "failed", text, action });

function ofDownloads() {
  const urls = [...python.fetching];
  const names = urls.map((url) => fileName(url).split("-")[0]);
  const more = names.length > 3 ? ` and ${names.length - 3} more` : "";
  const what = python.state === "starting" ? "Python" : names.slice(0, 3).join(", ") + more;
  const where = new URL(urls[0]).host === location.host ? "" : ` from ${new URL(urls[0]).host}`;
  const share = python.fetched / (python.fetched + urls.length);
  return busy(`Downloading ${what}${where}…`, 0.1 + 0.3 * share);
}

function ofPython() {
  if (python.state === "failed") {
    const file = python.unreachable && fileName(python.unreachable);
    const cause = file ? `: the download of ${file} failed` : "";
    return failed(
      `Python could not start${cause}. Check your connection and any ad blocker, and reload. ` +
        "If that does not help, try another browser, or see the book's Install page.",
    );
  }
  if (python.state === "crashed") {
    return failed("Python crashed, perhaps for lack of memory. Reload to start it again.");
  }
  if (python.fetching.size) return ofDownloads();
  return python.state === "starting" ? busy("Starting Python…", 0.4) : undefined;
}

function ofRun(notebook) {
  const cells = notebook.widgets.filter(
    ({ model }) => model.type === "code" && model.sharedModel.source.trim(),
  );
  const place = (cell) => `code cell ${cells.indexOf(cell) + 1} of ${cells.length}`;
  const running = cells.find(({ model }) => model.executionState === "running");
  if (running) {
    const stuck = "Simulations can. To stop it, press the square in the toolbar.";
    const share = cells.indexOf(running) / cells.length;
    return busy(`Running ${place(running)}…`, 0.5 + 0.5 * share, stuck);
  }

  // Not an output stored on an earlier visit, nor that of code which has changed since.
  const ranAsItIs = ({ model }) =>
    python.ran.get(model.executionCount) === model.sharedModel.source;
  const raised = ({ model }) => model.sharedModel.outputs.some((o) => o.output_type === "error");
  const stopper = cells.find((cell) => ranAsItIs(cell) && raised(cell));
  if (stopper) {
    const action = { label: "Show the cell", click: () => reveal(notebook, stopper) };
    return { ...failed(`The run stopped at ${place(stopper)}.`, action), stopper };
  }
  const counts = cells.map(({ model }) => model.executionCount);
  const inOrder = counts.every((count, i) => i === 0 || counts[i - 1] < count);
  if (cells.length && cells.every(ranAsItIs) && inOrder) {
    return { kind: "done", text: "Every cell ran." };
  }
  return { kind: "ready", text: "Python is ready." };
}

function now(panel) {
  if (panel?.isDisposed) {
    const text = "This notebook is closed. If you saved it under a new name, see the new tab.";
    return { kind: "ready", text, action: RELOAD };
  }
  const pythonStatus = ofPython();
  if (pythonStatus) return pythonStatus;
  if (!panel || python.state === "absent") return busy("Loading the editor…", 0.05);
  if (panel.sessionContext.hasNoKernel) {
    return { kind: "ready", text: "Python is shut down. To start it, use the Kernel menu." };
  }
  return ofRun(panel.content);
}

let last = {};
export function currentStatus(panel) {
  const status = now(panel);
  if (status.text !== last.text || status.progress !== last.progress) {
    last = { ...status, since: Date.now() };
  }
  if (!status.stuck || Date.now() - last.since < PATIENCE_MS) return status;
  const text = `${status.text} This is taking a long time. ${status.stuck}`;
  return { kind: "slow", text, action: status.stuck === IF_STUCK ? RELOAD : undefined };
}
