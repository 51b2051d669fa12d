// Jupyter's own download puts the folder in the file's name, and fails if it cannot save first.

import { nameOf } from "./jupyter.js";

export function download({ model, path }) {
  const file = new Blob([JSON.stringify(model.toJSON(), null, 1)], { type: "application/json" });
  const link = { href: URL.createObjectURL(file), download: nameOf(path) };
  Object.assign(document.createElement("a"), link).click();
}
