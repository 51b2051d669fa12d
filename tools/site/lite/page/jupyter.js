// What a plain script must know in order to work with JupyterLite.

// JupyterLite announces none of its parts.
async function until(find) {
  while (!find()) await new Promise((resolve) => setTimeout(resolve, 20));
  return find();
}

export async function application() {
  const app = await until(() => window.jupyterapp);
  await app.serviceManager.ready;
  return app;
}

export async function currentDocument(app) {
  await (await until(() => app.shell.currentWidget?.context)).ready;
  return app.shell.currentWidget;
}

// This page's address with another file open in it.
export function addressOf(path) {
  const address = new URL(location);
  address.searchParams.set("path", path);
  address.searchParams.delete("fresh");
  return address;
}

// In a folder's listing, only the files that this browser holds come with their content.
export const isStored = (file) => file.content !== null;

// A notebook's JSON may have it as one string or as lines.
export const sourceOf = (cell) => [cell.source].flat().join("");

export const folderOf = (path) => path.split("/").slice(0, -1).join("/");

export const nameOf = (path) => path.split("/").at(-1);

// A reader may have uploaded anything.
export const isNotebook = (content) =>
  Array.isArray(content?.cells) && content.cells.every(Boolean);

export function replaceCommand(commands, replacedId, action) {
  const execute = commands.execute.bind(commands);
  commands.execute = async (id, options) => (id === replacedId ? action() : execute(id, options));
}

// The file with its content, or nothing. An uploaded notebook is stored as text, hence the format.
export function read(contents, path, format = path.endsWith(".ipynb") ? "json" : "text") {
  return contents.get(path, { content: true, format }).catch(() => undefined);
}
