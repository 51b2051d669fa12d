// Keeps the stored copy up with the one on the screen.

import { sourceOf } from "./jupyter.js";

const DELAY_MS = 700;

// What a reader can have written in a notebook or a text file. Outputs can be had again.
const writing = (content) => JSON.stringify(content.cells?.map(sourceOf) ?? content);

// Returns a function that replaces the document. `warn` shows a warning, and returns its undoing.
export function keepSaved(contents, context, warn = () => {}) {
  const { model } = context;
  const onScreen = () => writing(model.cells ? model.toJSON() : model.toString());
  const usualMargin = context.lastModifiedCheckMargin;
  let lastSaved = onScreen();
  let queue = Promise.resolve();
  let timer, withdrawWarning, isReplaced;

  async function anotherTabHasEdited() {
    const { content } = await contents.get(context.path, { content: true });
    return ![lastSaved, onScreen()].includes(writing(content));
  }

  async function saveIfChanged() {
    if (isReplaced || !model.dirty) return;
    try {
      // Jupyter asks before it overwrites any newer file, even if that tab only ran the cells.
      const mustAsk = await anotherTabHasEdited().catch(() => true);
      context.lastModifiedCheckMargin = mustAsk ? usualMargin : Infinity;
      const saving = onScreen();
      await context.save();
      lastSaved = saving;
      withdrawWarning?.();
      withdrawWarning = undefined;
    } catch {
      withdrawWarning ??= warn();
    } finally {
      context.lastModifiedCheckMargin = usualMargin;
    }
  }

  // One at a time, or the second would take the first for another tab's.
  function save() {
    clearTimeout(timer);
    timer = undefined;
    return (queue = queue.then(saveIfChanged));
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
  // A phone may close a hidden tab without asking.
  document.addEventListener("visibilitychange", save);

  // The page loads again, so that Python forgets the old code too.
  return async function replace(content) {
    await save();
    if (await anotherTabHasEdited()) throw new Error("Another tab has edited this notebook.");
    isReplaced = true;
    try {
      await contents.save(context.path, { type: "notebook", format: "json", content });
    } catch (error) {
      isReplaced = false;
      throw error;
    }
    model.dirty = false;
    location.reload();
  };
}
