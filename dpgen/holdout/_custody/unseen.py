"""Run a user's code on the holdout, so that nothing shows and no Ctrl-C leaves a trace."""

import io
import logging
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

Result = TypeVar("Result")

_FIGURES = "matplotlib._pylab_helpers"
_SILENCE = threading.RLock()  # Streams and filters are global: threads must restore them in turn.


def with_cleanup(work: Callable[[], Result], cleanup: Callable[[], object]) -> Result:
    """Call `work`, and then `cleanup`, which must be harmless to repeat.

    Ctrl-C can land inside a `finally` block, or inside a context manager's own code. Here it can
    spoil one of the two calls, but not both.
    """
    try:
        try:
            return work()
        finally:
            cleanup()
    finally:
        cleanup()


def unseen(work: Callable[[], Result]) -> Result | type[BaseException]:
    """What `work` returns, or the type of the error that it raised. An interruption is raised.

    The caller raises its own error once this frame is gone. An exception raised in the handler
    would carry the user's as its context, and with it a message and frames that hold the data.
    """
    earlier = sys.exception()
    try:
        return _silently(work)
    except BaseException as error:
        interruption = _interruption(error, earlier)
        if interruption is None:
            return type(error)
    interruption.__context__ = interruption.__cause__ = None
    raise interruption.with_traceback(None)


def _interruption(error: BaseException | None, earlier: object) -> BaseException | None:
    """Ctrl-C or what a signal's handler raised, even if the user's code wrapped it in its own."""
    while error is not None and error is not earlier:
        if isinstance(error, KeyboardInterrupt):
            return KeyboardInterrupt()
        if _came_from_a_signal(error):
            return error
        error = error.__context__
    return None


def _came_from_a_signal(error: BaseException) -> bool:
    """A query that calls `sys.exit` itself has told us about the holdout. A signal has not."""
    installed = [getattr(signal.getsignal(number), "__code__", None) for number in signal.Signals]
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    for caller, frame in pairwise(frames):
        # A handler may have uninstalled itself, but it still holds the frame that it interrupted.
        held = list(frame.f_locals.values())
        held += [item for value in held if type(value) is tuple for item in value]
        if frame.f_code in installed or any(value is caller for value in held):
            return True
    return False


def _silently(work: Callable[[], Result]) -> Result:
    """Discard what `work` shows: even "divide by zero" is a fact about the holdout."""

    def muted() -> Result:
        for owner, name, stand_in in outlets:
            setattr(owner, name, stand_in)
        logging.disable(sys.maxsize)
        np.seterr(all="ignore")
        if workers:  # Worker processes have streams of their own, and threads share ours.
            joblib.parallel_config(backend="threading")
        with warnings.catch_warnings(action="ignore"):
            try:
                return work()
            finally:
                if helpers := sys.modules.get(_FIGURES):
                    helpers.Gcf.destroy_all()  # The user's own figures are set aside.

    def restore() -> None:
        for owner, name, original in originals:
            setattr(owner, name, original)
        logging.disable(disabled)
        np.seterr(**floating_point)
        if workers:
            workers.unregister()

    with _SILENCE:
        outlets = _outlets()
        originals = [(owner, name, getattr(owner, name)) for owner, name, _ in outlets]
        disabled, floating_point = logging.root.manager.disable, np.geterr()
        joblib: Any = sys.modules.get("joblib")
        workers = joblib.parallel_config() if hasattr(joblib, "parallel_config") else None
        return with_cleanup(muted, restore)


class _Gate(io.StringIO):
    """A muted stream. A logging handler that is made meanwhile keeps it, so later it must work."""

    is_shut = False

    def __init__(self, stream: Any) -> None:
        super().__init__()
        self._stream = stream

    def write(self, text: str) -> int:
        return len(text) if self.is_shut else self._stream.write(text)

    def flush(self) -> None:
        if not self.is_shut:
            self._stream.flush()

    def close(self) -> None:
        """The real stream is not ours to flush or close."""


def _outlets() -> list[tuple[Any, str, Any]]:
    """Each attribute through which something can be shown, with a stand-in that shows nothing."""
    outlets: list[tuple[Any, str, Any]] = [
        (_Gate, "is_shut", True),
        (sys, "stdout", _Gate(sys.stdout)),
        (sys, "stderr", _Gate(sys.stderr)),
        (warnings, "filters", list(warnings.filters)),
        (warnings, "showwarning", _discard),
    ]
    if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
        outlets += [(shell.display_pub, "publish", _discard), (sys, "displayhook", _discard)]
    if helpers := sys.modules.get(_FIGURES):
        # A query that plots would otherwise draw on a figure that is open, and shown later.
        outlets.append((helpers.Gcf, "figs", type(helpers.Gcf.figs)()))
    return outlets


def _discard(*arguments: object, **options: object) -> None:
    pass
