// Jupyter's own download puts the folder in the file's name, and fails if it cannot save first.

export function download({ model, path }) {
  const file = new Blob([JSON.stringify(model.toJSON(), null, 1)], { type: "application/json" });
  const link = { href: URL.createObjectURL(file), download: path.split("/").at(-1) };
  Object.assign(document.createElement("a"), link).click();
}

export function replaceDownloadCommand(commands, context) {
  const execute = commands.execute.bind(commands);
  commands.execute = (id, options) =>
    id === "docmanager:download" ? Promise.resolve(download(context)) : execute(id, options);
}
