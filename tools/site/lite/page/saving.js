// Decides when to save, and sends every way of saving down one path.

import { exclusively } from "./storage.js";
import { Syncer } from "./syncing.js";

const DELAY_MS = 700;
const RETRY_MS = 3000;

// `report` hears the outcome of each try.
export function keepSaved(contents, context, report) {
  const syncer = new Syncer(contents, context);
  let queue = Promise.resolve();
  let timer, isLeaving;

  function inTurn(action) {
    const result = queue.then(action);
    queue = result.catch(() => {});
    return result;
  }

  // Returns whether all went well.
  async function syncAndReport(isAskedFor) {
    if (isLeaving || context.isDisposed) return true;
    try {
      report(await exclusively(() => syncer.sync(isAskedFor)));
      return true;
    } catch (error) {
      console.error(error);
      report({ kind: "failed" });
      saveAfter(RETRY_MS);
      return false;
    }
  }

  function save({ isAskedFor = false } = {}) {
    clearTimeout(timer);
    timer = undefined;
    return inTurn(() => syncAndReport(isAskedFor));
  }

  // Counted from the first unsaved change, so that steady typing cannot put it off.
  const saveAfter = (delay) => (timer ??= setTimeout(save, delay));
  context.model.contentChanged.connect(() => saveAfter(DELAY_MS));
  context.model.stateChanged.connect(() => saveAfter(DELAY_MS));
  // A phone may close a hidden tab without asking, and a reader may come back from another tab.
  document.addEventListener("visibilitychange", () => save());
  addEventListener("focus", () => save());

  // The keyboard, the menus, the toolbar and Jupyter's own autosave all end here.
  context.save = async () => {
    if (await save({ isAskedFor: true })) return;
    // Under this name Jupyter gives up quietly, and the reader has been told already.
    throw Object.assign(new Error("The file was not saved."), { name: "ModalCancelError" });
  };

  // A renaming copies the stored file, so it must not overlap a save.
  const rename = contents.rename.bind(contents);
  contents.rename = async (from, to) => {
    if (from !== context.path) return rename(from, to);
    // JupyterLite will ask the site for the file, and no save should wait on a dead network.
    await contents.get(from, { content: true }).catch(() => {});
    return inTurn(async () => {
      await syncAndReport(true);
      return rename(context.path, to);
    });
  };

  // Jupyter would ask before leaving even if only outputs are new.
  function askOnlyIfUnsaved(event) {
    event.stopImmediatePropagation();
    if (isLeaving || context.isDisposed || !syncer.hasUnsavedWriting()) return;
    event.preventDefault();
    // Some browsers ask only if this is set.
    event.returnValue = true;
    save();
  }
  addEventListener("beforeunload", askOnlyIfUnsaved, { capture: true });

  async function storeInstead(content) {
    if (await syncer.hasUnseenWriting()) throw new Error("Another tab has edited this notebook.");
    await contents.save(context.path, { type: "notebook", format: "json", content });
    isLeaving = true;
  }

  return {
    // Waits for the storage only if something that the reader wrote is at stake.
    saveWriting: async () => syncer.hasUnsavedWriting() && save(),
    // It loads the page again, so that Python forgets the old code too.
    async replace(content) {
      await inTurn(() => exclusively(() => storeInstead(content)));
      location.reload();
    },
    save,
  };
}
