// A log of what has been renamed or moved, by which a tab finds its file again. A message would
// miss a tab that is asleep, and might reach another after its next save.

import { SITE } from "./storage.js";

const LONGEST_LOG = 1000;

const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let database;
async function log(mode) {
  if (!database) {
    const opening = indexedDB.open(`dpgen moves - ${SITE}`);
    const numbered = { keyPath: "number", autoIncrement: true };
    opening.onupgradeneeded = () => opening.result.createObjectStore("moves", numbered);
    database = resultOf(opening);
  }
  return (await database).transaction("moves", mode).objectStore("moves");
}

export async function noteMove(from, to) {
  const moves = await log("readwrite");
  const number = await resultOf(moves.add({ from, to }));
  await resultOf(moves.delete(IDBKeyRange.upperBound(number - LONGEST_LOG)));
}

// Saving must go on without the log. A moved file then counts as deleted.
const movesAfter = (number) =>
  log("readonly")
    .then((moves) => resultOf(moves.getAll(IDBKeyRange.lowerBound(number, true))))
    .catch(() => []);

let lastSeen = movesAfter(0).then((moves) => moves.at(-1)?.number ?? 0);

// Where a file is after the moves since the last call, or since this page loaded.
export async function afterNewMoves(path) {
  for (const { from, to, number } of await movesAfter(await lastSeen)) {
    if (`${path}/`.startsWith(`${from}/`)) path = to + path.slice(from.length);
    lastSeen = number;
  }
  return path;
}
