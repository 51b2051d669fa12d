// Joins, cell by cell, what two tabs have written in one notebook.

import { isNotebook, sourceOf } from "./jupyter.js";

const writingIn = (cell) => cell && JSON.stringify([cell.cell_type, sourceOf(cell)]);

// What a reader can have written in a notebook or a text file. Outputs can be had again.
const writing = (content) => (isNotebook(content) ? content.cells.map(writingIn) : content);
export const isSameWriting = (one, other) =>
  JSON.stringify(writing(one)) === JSON.stringify(writing(other));

const byId = ({ cells }) => new Map(cells.map((cell) => [cell.id, cell]));
const hasIds = (notebook) =>
  notebook.cells.every(({ id }) => id) && byId(notebook).size === notebook.cells.length;

function isReordered(before, after) {
  const shared = (one, other) => [...one.keys()].filter((id) => other.has(id)).join();
  return shared(before, after) !== shared(after, before);
}

// The ids of `leading`, with each of the others after the one that it followed.
function interleaved(leading, others) {
  const ids = [...leading.keys()];
  let previous;
  for (const id of others.keys()) {
    if (!leading.has(id)) ids.splice(ids.indexOf(previous) + 1, 0, id);
    previous = id;
  }
  return ids;
}

// The cells with the changes of both sides, or nothing if one side's would be lost.
export function merged(baseNotebook, ourNotebook, theirNotebook) {
  const notebooks = [baseNotebook, ourNotebook, theirNotebook];
  if (!notebooks.every((notebook) => isNotebook(notebook) && hasIds(notebook))) return undefined;
  const stampOf = ({ metadata }) => JSON.stringify(metadata?.published);
  if (stampOf(ourNotebook) !== stampOf(theirNotebook)) return undefined;

  const [base, ours, theirs] = notebooks.map(byId);
  const order = isReordered(base, ours) ? interleaved(ours, theirs) : interleaved(theirs, ours);
  const cells = [];
  for (const id of order) {
    const [before, our, their] = [base, ours, theirs].map((side) => writingIn(side.get(id)));
    if (their === before || their === our) cells.push(ours.get(id));
    else if (our === before) cells.push(theirs.get(id));
    else return undefined;
  }
  return cells.filter(Boolean);
}

// Only the part that differs, so that the cursor keeps its place.
export function showText(shared, text) {
  const old = shared.getSource();
  if (old === text) return;
  const [before, after] = [[...old], [...text]];
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start++;
  let end = 0;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  const offset = (count) => before.slice(0, count).join("").length;
  const added = after.slice(start, after.length - end).join("");
  shared.updateSource(offset(start), offset(before.length - end), added);
}

// It leaves in place every cell that it can, because the reader may be typing in one.
export function showCells(notebook, cells) {
  // Undo must not take back what another tab wrote.
  const change = (action) => notebook.transact(action, false);
  const remove = (cell) => change(() => notebook.deleteCell(notebook.cells.indexOf(cell)));
  const isSameCell = (shown, cell) => shown?.id === cell.id && shown.cell_type === cell.cell_type;

  const gone = notebook.cells.filter((shown) => !cells.some((cell) => isSameCell(shown, cell)));
  gone.forEach(remove);
  for (const [index, cell] of cells.entries()) {
    // The cell that is in the way has moved down, and will be put back there.
    if (isSameCell(notebook.cells[index + 1], cell)) remove(notebook.cells[index]);
    const shown = notebook.cells.find((other) => isSameCell(other, cell));
    if (shown && shown === notebook.cells[index]) {
      change(() => showText(shown, sourceOf(cell)));
      if (cell.attachments) change(() => shown.setAttachments(cell.attachments));
    } else {
      if (shown) remove(shown);
      change(() => notebook.insertCell(index, cell));
    }
  }
}
