// Makes renaming safe where there is no Jupyter server.

import { addressOf, folderOf, isStored } from "./jupyter.js";

// JupyterLite would rename one stored file over another. Jupyter expects a server to refuse.
export function guardRenaming(contents) {
  const rename = contents.rename.bind(contents);
  contents.rename = async (from, wanted) => {
    // Without its ending, a notebook would open as text.
    const to = from.endsWith(".ipynb") ? wanted.replace(/(\.ipynb)?$/i, ".ipynb") : wanted;
    const folder = await contents.get(folderOf(to), { content: true });
    if (folder.content.some((file) => file.path === to && isStored(file))) {
      throw Object.assign(new Error(`${to} exists already.`), { response: { status: 409 } });
    }
    return rename(from, to);
  };
}

export function followRenaming(context) {
  const follow = () => history.replaceState(null, "", addressOf(context.path));
  context.pathChanged.connect(follow);
  // Jupyter would go on to an address that only a server has.
  history.pushState = follow;
}
