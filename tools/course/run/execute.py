"""nbgrader's execution step, in a sandbox, and made to outlive the code that it runs."""

import logging
import os
import subprocess
from typing import Any

from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import Execute

from tools.course import SEED_VARIABLE, CourseError
from tools.course.cells import is_test
from tools.course.run.sandbox import Room, Sandbox
from tools.course.run.script import Script

_STARTUP = "__import__('tools.course.run.startup', fromlist=['prepare']).prepare()"
_MAX_OUTPUTS = 50
_MAX_CHARACTERS = 2_000


class KernelFailure(CourseError):
    """The notebook could not be run, through no fault of its own that we can name."""


def _error(name: str, message: str) -> dict[str, Any]:
    return {"ename": name, "evalue": message, "traceback": [f"{name}: {message}"]}


class _KernelIn(AsyncKernelManager):
    """Starts this Python in a room, whatever kernels the instructor has registered."""

    def __init__(self, room: Room) -> None:
        super().__init__(connection_file=str(room.channel / "kernel.json"))
        self.room = room
        if room.is_sealed:
            self.transport, self.ip = "ipc", str(room.channel / "socket")

    @property
    def kernel_spec(self) -> KernelSpec:
        return KernelSpec(
            argv=[*self.room.command, "-m", "ipykernel_launcher", "-f", "{connection_file}"],
            # A signal would reach bubblewrap, and not the kernel inside.
            interrupt_mode="signal" if os.name == "nt" else "message",
        )


class _Run(Execute):
    """One pass through a notebook. The cells in `fatal` are failed without being run."""

    def __init__(self, room: Room, script: Script, fatal: dict[int, Any], timeout: int) -> None:
        silent = logging.Logger("kernel", logging.CRITICAL)
        super().__init__(timeout=timeout, log=silent, record_timing=False, ipython_hist_file="")
        self.room, self.script, self.fatal = room, script, fatal
        self.running: int | None = None
        self.error_on_timeout = _error("Timeout", f"still running after {timeout} s")
        self.shutdown_kernel = "immediate"
        self.extra_arguments = [
            f"--IPKernelApp.code_to_run={_STARTUP}",
            "--HistoryManager.enabled=False",
        ]

    def create_kernel_manager(self) -> AsyncKernelManager:
        return _KernelIn(self.room)

    def setup_kernel(self, **_: Any) -> Any:
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return super().setup_kernel(env=self.room.variables, cwd=str(self.room.folder), **silent)

    def _execute(self, cell: NotebookNode, index: int, code: str) -> str:
        if index in self.fatal:
            cell.outputs = [new_output("error", **self.fatal[index])]
        else:
            source, cell.source, self.running = cell.source, code, index
            try:
                self.execute_cell(cell, index, store_history=False)
            finally:
                cell.source = source
            self.running = None
        errors = [out.ename for out in cell.outputs if out.output_type == "error"]
        return errors[-1] if errors else ""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Any:
        if cell.cell_type == "code":
            self.script.run(cell, lambda code: self._execute(cell, index, code))
        if cell.cell_type == "code" and is_test(cell):
            # nbgrader gives 0 for a mere warning, and reads a displayed value as the score.
            cell.outputs = [
                output
                for output in cell.outputs
                if output.output_type != "execute_result" and output.get("name") != "stderr"
            ]
        return cell, resources

    def output(self, outs: list[NotebookNode], msg: dict[str, Any], *args: Any) -> Any:
        """Keep a loop that prints from filling the grader's memory."""
        if msg["msg_type"] != "error" and len(outs) >= _MAX_OUTPUTS:
            return None
        if msg["msg_type"] == "stream":
            msg["content"]["text"] = msg["content"]["text"][:_MAX_CHARACTERS]
        return super().output(outs, msg, *args)


def execute(
    notebook: NotebookNode, source: NotebookNode, sandbox: Sandbox, *, seed: str, timeout: int
) -> None:
    """Fill in the outputs of `notebook`, which answers the assignment `source`.

    If a cell kills the kernel or ignores an interrupt, it fails, and the rest are run afresh.
    Plain nbgrader abandons such a submission, so one bad answer would cost all the others.
    """
    fatal: dict[int, Any] = {}
    while True:
        with sandbox.room() as room:
            room.variables[SEED_VARIABLE] = seed
            run = _Run(room, Script(source.cells), fatal, timeout)
            try:
                run.preprocess(notebook, {})
                return
            except Exception as error:
                if run.running is None or not isinstance(error, DeadKernelError | CellTimeoutError):
                    raise KernelFailure(f"the kernel failed: {error!r}") from error
                crash = _error("Crash", "the kernel died, so the rest was run without this cell")
                is_dead = isinstance(error, DeadKernelError)
                fatal[run.running] = crash if is_dead else run.error_on_timeout
