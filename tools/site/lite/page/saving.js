// Keeps the stored copy up with the one on the screen, and never overwrites another tab's edits.

import { addressOf, folderOf, read, sourceOf } from "./jupyter.js";

const DELAY_MS = 700;

// What a reader can have written in a notebook or a text file. Outputs can be had again.
const writing = (content) => JSON.stringify(content.cells?.map(sourceOf) ?? content);

// `report` hears of the trouble after each try: "conflict", "failure" or none.
export function keepSaved(contents, context, report) {
  const { model } = context;
  const onScreen = () => writing(model.cells ? model.toJSON() : model.toString());
  const hasUnsavedWriting = () => model.dirty && onScreen() !== lastSaved;
  let lastSaved = onScreen();
  let queue = Promise.resolve();
  let timer, isLeaving;

  async function anotherTabHasEdited() {
    // The date first: reading the content also asks the site, and the network may be down.
    const file = await contents.get(context.path, { content: false }).catch(() => undefined);
    if (!file || file.last_modified === context.contentsModel.last_modified) return false;
    const { content } = await read(contents, context.path);
    return ![lastSaved, onScreen()].includes(writing(content));
  }

  async function saveIfChanged() {
    if (!model.dirty) lastSaved = onScreen();
    if (await anotherTabHasEdited()) return hasUnsavedWriting() ? "conflict" : location.reload();
    if (!model.dirty) return undefined;
    // Jupyter would ask about any newer file, in a dialog that the next space bar answers.
    const margin = context.lastModifiedCheckMargin;
    context.lastModifiedCheckMargin = Infinity;
    const saving = onScreen();
    await context.save().finally(() => (context.lastModifiedCheckMargin = margin));
    lastSaved = saving;
    return undefined;
  }

  // One at a time, or the second would take the first for another tab's.
  function save() {
    clearTimeout(timer);
    timer = undefined;
    if (isLeaving || context.isDisposed) return queue;
    return (queue = queue.then(saveIfChanged).then(report, () => report("failure")));
  }

  // A renaming copies the stored file, so it must not overlap a save.
  const rename = contents.rename.bind(contents);
  contents.rename = (from, to) => {
    const renaming = save().then(() => rename(from, to));
    queue = renaming.catch(() => {});
    return renaming;
  };

  // Counted from the first unsaved change, so that steady typing cannot put it off.
  const saveSoon = () => (timer ??= setTimeout(save, DELAY_MS));
  model.contentChanged.connect(saveSoon);
  model.stateChanged.connect(saveSoon);
  // A phone may close a hidden tab without asking, and a reader may come back from another tab.
  document.addEventListener("visibilitychange", save);
  addEventListener("focus", save);

  // Jupyter would ask before leaving even if only outputs are new.
  const skipPrompt = (event) => {
    if (isLeaving || !hasUnsavedWriting()) event.stopImmediatePropagation();
  };
  addEventListener("beforeunload", skipPrompt, { capture: true });

  // Stores the notebook, and loads the page again, so that Python forgets the old code too.
  async function leaveFor(path, content) {
    isLeaving = true;
    try {
      await queue;
      await contents.save(path, { type: "notebook", format: "json", content });
    } catch (error) {
      isLeaving = false;
      throw error;
    }
    if (path !== context.path) history.replaceState(null, "", addressOf(path));
    location.reload();
  }

  return {
    save,
    async replace(content) {
      if (await anotherTabHasEdited()) throw new Error("Another tab has edited this notebook.");
      await leaveFor(context.path, content);
    },
    async keepBoth() {
      const { path } = await contents.copy(context.path, folderOf(context.path));
      await leaveFor(path, model.toJSON());
    },
  };
}
