// Jupyter's questions open on the answer that destroys work, and a stray space or Enter gives it.

const DESTRUCTIVE = /^(Overwrite|Revert|Reload|Discard|Delete|Move to Trash)$/;

export function openDialogsOnCancel() {
  addEventListener("focusin", ({ target, relatedTarget }) => {
    const dialog = target.closest?.(".jp-Dialog");
    if (!dialog || dialog.contains(relatedTarget)) return;
    if (!target.matches("button") || !DESTRUCTIVE.test(target.textContent)) return;
    dialog.querySelector("button.jp-mod-reject")?.focus();
  });
}
