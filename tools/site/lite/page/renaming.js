// Makes renaming safe where there is no Jupyter server.

import { addressOf, isStored, nameOf } from "./jupyter.js";
import { noteMove } from "./moves.js";
import { entryOf, exclusively } from "./storage.js";

// To overwrite a file, Jupyter goes by way of such a name, and must find it again.
const TEMPORARY = /\.[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

// Without its ending, a notebook would open as text.
function withEnding(from, to) {
  if (!from.endsWith(".ipynb") || TEMPORARY.test(to)) return to;
  return to.replace(/(\.ipynb)?$/i, ".ipynb");
}

// JupyterLite would rename one file or folder over another. Jupyter expects a server to refuse.
async function refuseIfTaken(contents, path) {
  const entry = await entryOf(contents, path);
  if (entry && (isStored(entry) || entry.type === "directory")) {
    throw Object.assign(new Error(`${path} exists already.`), { response: { status: 409 } });
  }
}

export function guardRenaming(contents) {
  const rename = contents.rename.bind(contents);
  contents.rename = async (from, wanted) => {
    // JupyterLite would store it under this name, and then look for it under another.
    if (wanted.includes("%")) throw new Error('A name cannot contain "%".');
    const to = withEnding(from, wanted);
    return exclusively(async () => {
      await refuseIfTaken(contents, to);
      const file = await rename(from, to);
      await noteMove(from.replace(/^\//, ""), file.path).catch(console.error);
      return file;
    });
  };
}

export function followRenaming(context) {
  function follow() {
    history.replaceState(null, "", addressOf(context.path));
    // Jupyter changes the heading only after its own dialog.
    const heading = document.querySelector("#jp-title h1");
    if (heading) heading.textContent = nameOf(context.path).replace(/\.ipynb$/, "");
  }
  context.pathChanged.connect(follow);
  // Jupyter would go on to an address that only a server has.
  history.pushState = follow;
}
