// What a reader is told about a save that did not simply succeed.

import { nameOf } from "./jupyter.js";

const WORDING = {
  failed: () => "Your latest changes are not saved in this browser.",
  deleted: () => "This file has been deleted. If you edit it here, it will be saved again.",
  restored: ({ path }) => `This file had been deleted, and is now saved again as ${nameOf(path)}.`,
  copied: ({ path }) =>
    "Another tab changed the same text, so both versions are kept. " +
    `This tab now saves in a copy, ${nameOf(path)}.`,
};

// `show` is given the text and the outcome, and returns a function that withdraws the message.
export function reporter(show) {
  let lastKind, withdraw;
  return (outcome) => {
    // These two last only until the next outcome of another kind. The others stay true.
    const isPassing = ["failed", "deleted"].includes(outcome.kind);
    if (isPassing && outcome.kind === lastKind) return;
    lastKind = outcome.kind;
    withdraw?.();
    const text = WORDING[outcome.kind]?.(outcome);
    const withdrawThis = text && show(text, outcome);
    withdraw = isPassing ? withdrawThis : undefined;
  };
}
