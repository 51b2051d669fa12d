// Keeps the stored copy up with the one on the screen.

import { addressOf } from "./jupyter.js";

const DELAY_MS = 700;

// Returns a function that replaces the document. `warn` shows a warning, and returns its undoing.
export function keepSaved(context, warn = () => {}) {
  let timer, withdrawWarning;
  let queue = Promise.resolve();
  let isOver = false;

  async function saveIfChanged() {
    if (isOver || !context.model.dirty) return;
    try {
      await context.save();
      withdrawWarning?.();
      withdrawWarning = undefined;
    } catch {
      withdrawWarning ??= warn();
    }
  }

  // One at a time, or the second would take the first for another tab's.
  function save() {
    clearTimeout(timer);
    timer = undefined;
    return (queue = queue.then(saveIfChanged));
  }

  // Counted from the first unsaved change, so that steady typing cannot put it off.
  const saveSoon = () => (timer ??= setTimeout(save, DELAY_MS));
  context.model.contentChanged.connect(saveSoon);
  context.model.stateChanged.connect(saveSoon);
  // A phone may close a hidden tab without asking.
  document.addEventListener("visibilitychange", save);

  const followRenaming = () => history.replaceState(null, "", addressOf(context.path));
  context.pathChanged.connect(followRenaming);
  // After a renaming, Jupyter goes to an address that only a Jupyter server has.
  history.pushState = followRenaming;

  // Stores other content and opens it afresh, unless another tab has stored something meanwhile.
  return async function replace(contents, content) {
    await save();
    const stored = await contents.get(context.path, { content: false });
    if (stored.last_modified !== context.contentsModel.last_modified) throw new Error("Changed");
    isOver = true;
    try {
      await contents.save(context.path, { type: "notebook", format: "json", content });
    } catch (error) {
      isOver = false;
      throw error;
    }
    context.model.dirty = false;
    location.reload();
  };
}

// Jupyter's own command saves first, so it fails just when it is most needed.
export function download({ model, path }) {
  const file = new Blob([JSON.stringify(model.toJSON(), null, 1)], { type: "application/json" });
  const link = { href: URL.createObjectURL(file), download: path.split("/").at(-1) };
  Object.assign(document.createElement("a"), link).click();
}

// JupyterLite would rename one stored file over another. Jupyter expects a server to refuse.
export function guardRenaming(contents) {
  const rename = contents.rename.bind(contents);
  contents.rename = async (from, to) => {
    const folder = await contents.get(to.split("/").slice(0, -1).join("/"), { content: true });
    if (folder.content.some((file) => file.path === to && isStored(file))) {
      throw Object.assign(new Error(`${to} exists already.`), { response: { status: 409 } });
    }
    return rename(from, to);
  };
}

// In a folder's listing, only the files that this browser holds come with their content.
export const isStored = (file) => file.content !== null;
