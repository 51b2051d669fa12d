// Waits for the parts of JupyterLite, which announces none of them to a plain script.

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
