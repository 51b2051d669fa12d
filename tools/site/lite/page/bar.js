// The bar above the notebook. Whatever it is given to show stays text.

const bar = document.getElementById("book-bar");
const status = document.getElementById("book-status");
const notices = document.getElementById("book-notices");

// An action is {label, href} or {label, click}.
function control({ label, href, click }) {
  const element = document.createElement(href ? "a" : "button");
  return Object.assign(element, { textContent: label }, href ? { href } : { onclick: click });
}

export const RELOAD = { label: "Reload", click: () => location.reload() };

let shown;
// kind: "busy", "slow", "ready", "done" or "failed". progress: from 0 to 1.
export function showStatus({ kind, text, progress = 0, action }) {
  const [meter, message, oldControl] = status.children;
  meter.value = progress;
  if (text === shown) return;
  shown = message.textContent = text;
  status.dataset.kind = kind;
  oldControl?.remove();
  if (action) status.append(control(action));
}

// Shows a line under the status, until the function that it returns is called.
export function showWarning(text, ...actions) {
  const notice = document.createElement("p");
  notice.append(text, ...actions.map(control));
  notices.append(notice);
  return () => notice.remove();
}

// The same, but the reader may dismiss it.
export function showNotice(text, ...actions) {
  const withdraw = showWarning(text, ...actions, { label: "Dismiss", click: () => withdraw() });
  return withdraw;
}

// Jupyter measures its room only when the window changes size.
new ResizeObserver(() => dispatchEvent(new Event("resize"))).observe(bar);
