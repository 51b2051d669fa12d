// The browser's stored files, which all the tabs of this site share.

import { folderOf, isStored, nameOf, read } from "./jupyter.js";

// Several sites may share one origin.
export const SITE = new URL("..", import.meta.url).pathname;
const PATIENCE_MS = 5000;

// Keeps other tabs from writing between a look at a file and the change that depends on it.
export async function exclusively(action) {
  const release = await new Promise((granted) => {
    const hold = () => new Promise(granted);
    // Plain HTTP has no locks, and a tab that hangs must not stop the others from saving.
    if (!navigator.locks) return granted();
    const signal = AbortSignal.timeout(PATIENCE_MS);
    navigator.locks.request(SITE, { signal }, hold).catch(() => granted());
  });
  try {
    return await action();
  } finally {
    release?.();
  }
}

function nothingIfMissing(error) {
  if (error.response?.status !== 404) throw error;
}

// When the file or folder last changed, or nothing if there is none.
export async function dateOf(contents, path) {
  const file = await contents.get(path, { content: false }).catch(nothingIfMissing);
  return file?.last_modified;
}

// The file or folder as its parent lists it. Reading it would ask the site, which may be down.
export async function entryOf(contents, path) {
  const folder = await contents.get(folderOf(path), { content: true }).catch(nothingIfMissing);
  return folder?.content.find((entry) => entry.path === path);
}

// Nothing if this browser holds no such file, and no content if it cannot be read in that format.
export async function storedFile(contents, path, format) {
  const entry = await entryOf(contents, path);
  if (!entry || !isStored(entry)) return undefined;
  const file = entry.format === format ? entry : await read(contents, path, format);
  return { date: entry.last_modified, content: file?.content };
}

// A path that no file has, as like this one as may be. Its folder may have been deleted.
export async function freePath(contents, path) {
  const hasFolder = await dateOf(contents, folderOf(path));
  let free = hasFolder ? path : nameOf(path);
  while (await dateOf(contents, free)) free = free.replace(/(\.[^./]*)?$/, " (copy)$1");
  return free;
}
