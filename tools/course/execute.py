"""nbgrader's execution step, made to outlive the code that it runs."""

import os
import subprocess
from typing import Any

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import Execute
from nbgrader.utils import is_grade
from traitlets import List, Unicode

from tools import ROOT
from tools.course import SEED_VARIABLE
from tools.course.stand_ins import StandIns

# Run in each kernel. IPython's own exit() would stop the kernel during the next, innocent cell.
# The memory limit turns a list that grows for ever into a MemoryError.
_STARTUP = """\
import sys as _sys
exit = quit = _sys.exit
if _sys.platform == "linux":
    import resource as _resource
    _resource.setrlimit(_resource.RLIMIT_DATA, (4 * 2**30, 4 * 2**30))
"""
_MAX_OUTPUTS = 50
_MAX_CHARACTERS = 2_000


class SurvivingExecute(Execute):
    """If a cell kills the kernel or ignores an interrupt, fail it and run the rest afresh.

    Plain nbgrader abandons such a submission, so one bad answer would cost all the others.
    """

    seed = Unicode(help="The seed of the hidden tests' inputs.").tag(config=True)
    source_cells: List = List(help="The assignment's cells, with solutions.").tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: Any = None, km: Any = None) -> Any:
        self._fatal: dict[int, NotebookNode] = {}
        self.error_on_timeout = self._error("Timeout", f"still running after {self.timeout} s")
        self.shutdown_kernel = "immediate"
        self.record_timing = False
        while True:
            self._running: int | None = None
            self._stand_ins = StandIns(self.source_cells)
            try:
                return super().preprocess(nb, resources)
            except (DeadKernelError, CellTimeoutError) as error:
                if self._running is None:
                    raise
                self._fatal[self._running] = (
                    self._error("Crash", "the kernel died, so the rest was run without this cell")
                    if isinstance(error, DeadKernelError)
                    else self.error_on_timeout
                )

    @staticmethod
    def _error(name: str, message: str) -> dict[str, Any]:
        return {"ename": name, "evalue": message, "traceback": [f"{name}: {message}"]}

    def setup_kernel(self, **kwargs: Any) -> Any:
        self.extra_arguments = [f"--IPKernelApp.code_to_run={_STARTUP}"]
        kwargs["env"] = kwargs.get("env", os.environ) | {
            SEED_VARIABLE: self.seed,
            "PYTHONPATH": str(ROOT),
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
            # A leftover `%pip install` must not change the packages under the next student.
            "PIP_NO_INDEX": "1",
        }
        silent = subprocess.DEVNULL
        return super().setup_kernel(stdout=silent, stderr=silent, **kwargs)

    def _run(self, cell: NotebookNode, resources: Any, index: int, first: str = "") -> str:
        """Run the code `first` and then the cell. Return the name of the error, or ""."""
        if index in self._fatal:
            cell.outputs = [new_output("error", **self._fatal[index])]
        else:
            source, cell.source, self._running = cell.source, first + cell.source, index
            try:
                super().preprocess_cell(cell, resources, index)
            finally:
                cell.source = source
            self._running = None
        errors = [out.ename for out in cell.get("outputs", []) if out.output_type == "error"]
        return errors[-1] if errors else ""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Any:
        if not (is_grade(cell) and cell.cell_type == "code"):
            self._run(cell, resources, index)
            return cell, resources
        name = cell.metadata.nbgrader.grade_id
        self._stand_ins.test(name, lambda first: self._run(cell, resources, index, first))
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
