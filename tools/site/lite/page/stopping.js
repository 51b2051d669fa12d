// Makes Stop stop. JupyterLite cannot interrupt a running cell, so this restarts its Python.

import { showNotice } from "./bar.js";
import { replaceCommand } from "./jupyter.js";
import { python } from "./python.js";

const STOPPED =
  "Python was restarted to stop the cell, so its variables are gone. Your text is kept. " +
  "Run the earlier cells again before you go on.";

function isRunning({ content, sessionContext }) {
  // The cell that keeps Python busy may have been deleted.
  const isBusy = python.state === "ready" && sessionContext.session?.kernel?.status === "busy";
  return isBusy || content.widgets.some(({ model }) => model.executionState === "running");
}

export function stopByRestarting(commands, panel) {
  let withdraw;
  // The toolbar, the Kernel menu and the shortcut all end in this command.
  replaceCommand(commands, "notebook:interrupt-kernel", async () => {
    if (!isRunning(panel)) return;
    withdraw?.();
    withdraw = showNotice(STOPPED);
    await panel.sessionContext.restartKernel();
  });
}
