// What the kernel's worker is doing, as start.mjs reports it.

const FATAL = /^Pyodide has (suffered a fatal error|exited)/;

export const python = {};

function reset() {
  // state: "absent", "starting", "ready", "failed" or "crashed".
  Object.assign(python, { state: "absent", fetching: new Set(), fetched: 0, unreachable: null });
  // The code that this Python has run, by execution count.
  python.ran = new Map();
}

function hear({ data }) {
  if (FATAL.test(data._logMessage?.data)) python.state = "crashed";
  const { fetching, fetched, unreachable, started, failed } = data.dpgen ?? {};
  if (fetching) python.fetching.add(fetching);
  if (fetched) python.fetched += python.fetching.delete(fetched);
  if (python.state !== "starting") return;
  // The worker's own answer is the only news if start.mjs itself did not arrive.
  const hasFailed = unreachable || failed || data.name === "throw";
  if (hasFailed) Object.assign(python, { state: "failed", unreachable });
  if (started) python.state = "ready";
}

let prepareToRun = async () => {};

// Python is given no code until the promise that `action` returns is fulfilled.
export function beforeEachRun(action) {
  prepareToRun = action;
}

// The kernel keeps its worker to itself, and a restart makes a new one.
window.Worker = class extends Worker {
  constructor(url, options) {
    super(url, options);
    if (!`${url}`.includes("pyodide-kernel")) return;
    reset();
    python.state = "starting";
    this.addEventListener("message", hear);
    this.addEventListener("error", () => python.state === "starting" && (python.state = "failed"));
    // However a cell is run, it passes here. The kernel sends nothing more until it has its reply.
    this.postMessage = (message, transfer) => {
      const post = () => super.postMessage(message, transfer);
      if (message.path?.[0] === "execute") prepareToRun().finally(post);
      else post();
    };
  }
};

// So that Python starts while the page is drawn. The notebook then finds it by its path.
export async function startEarly(app, { path, name }) {
  // Python reaches the reader's files through the service worker, but only if that came first.
  await navigator.serviceWorker?.ready;
  if (app.shell.currentWidget) return;
  const { sessions } = app.serviceManager;
  const start = sessions.startNew.bind(sessions);
  const early = start({ path, name, type: "notebook", kernel: { name: "python" } }).catch(() => {});
  // A notebook that looked too soon asks for a session under a passing path, and would shut down
  // one that came back under any other.
  sessions.startNew = async (wanted, options) => {
    const session = await early;
    if (!session || session.isDisposed || session.name !== wanted.name) {
      return start(wanted, options);
    }
    await session.setPath(wanted.path);
    return session;
  };
}

export function noteWhatRuns(sessionContext) {
  sessionContext.iopubMessage.connect((_, { header, content }) => {
    if (header.msg_type === "execute_input") python.ran.set(content.execution_count, content.code);
  });
}

reset();
