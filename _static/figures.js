// Opens a figure at a size at which its labels can be read.

addEventListener("DOMContentLoaded", () => {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  function enlarge({ src, alt }) {
    const dialog = make("dialog", { className: "enlarged", ariaLabel: "Enlarged figure" });
    dialog.append(make("button", { textContent: "Close" }), make("img", { src, alt }));
    dialog.addEventListener("click", () => dialog.close());
    // Sphinx's own handler would cancel Escape.
    dialog.addEventListener("keydown", (event) => event.stopPropagation());
    dialog.addEventListener("close", () => dialog.remove());
    document.body.append(dialog);
    dialog.showModal();
  }

  for (const image of document.querySelectorAll(".bd-article img:not(a img)")) {
    const button = make("button", { className: "enlarge", ariaLabel: `Enlarge: ${image.alt}` });
    button.addEventListener("click", () => enlarge(image));
    image.replaceWith(button);
    button.append(image);
  }
});
