// On a phone the theme's sidebars are dialogs, which would stay open over the section chosen there.
addEventListener("click", (event) => {
  event.target.closest("a[href]")?.closest("dialog[id$='-sidebar-modal']")?.close();
});
