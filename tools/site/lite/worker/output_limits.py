"""Runs as the browser's kernel starts. Keeps a cell's output from swamping the page.

A swamped page neither saves nor answers Stop. The limits are here, and not in the page, because
each message that Python sends also takes memory that is not freed until the cell ends.
"""

import asyncio
import re
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from pyodide_kernel import ipython_shell, kernel_instance, stderr_stream, stdout_stream

# What one cell may show at a time.
MOST_CHARACTERS = 100_000
MOST_LINES = 2_000
MOST_OUTPUTS = 200
MOST_RICH_CHARACTERS = 5_000_000
# After a burst, messages are gathered up and sent at this rate. A long one counts as several.
BURST = 500
MESSAGES_PER_SECOND = 30
CHARACTERS_PER_MESSAGE = 20_000

CUT = (
    "\n[The rest of this cell's output is left out, because it is too long. "
    "If the cell does not end, press Stop, the square in the toolbar.]\n"
)
OVERWRITTEN = re.compile(r"\r[^\r\n]*(?=\r[^\r\n])")

Bundle = dict[str, Any]
Send = Callable[..., None]


@dataclass
class Message:
    send: Send
    arguments: tuple[Any, ...]
    size: int = 0
    # Messages with the same topic can be sent as one.
    topic: str | None = None


class Outbox:
    """Sends messages in order, and no faster than the page can draw them."""

    def __init__(self) -> None:
        self.waiting: list[Message] = []
        self.credit = float(BURST)
        self.credited_at = time.monotonic()
        self.undelayed_lines = MOST_LINES
        self.timer: asyncio.TimerHandle | None = None

    def post(self, message: Message) -> None:
        self.waiting.append(message)
        now = time.monotonic()
        self.credit = min(BURST, self.credit + (now - self.credited_at) * MESSAGES_PER_SECOND)
        self.credited_at = now
        if self.credit >= 1:
            self.flush()
        elif self.timer is None:
            # It fires only while the cell awaits something, or after its end.
            self.timer = asyncio.get_event_loop().call_later(0.1, self.on_timer)

    def post_text(self, send: Send, name: str, text: str) -> None:
        overwrites, ends_line = "\r" in text, "\n" in text
        if self.waiting and self.waiting[-1].topic == name:
            text = self.waiting.pop().arguments[1] + text
        if overwrites:
            text = OVERWRITTEN.sub("", text)
        self.post(Message(send, (name, text), len(text), name))
        # A reader who looks for where a cell hangs must see the last line that it printed.
        if ends_line and self.undelayed_lines > 0:
            self.undelayed_lines -= 1
            credit = self.credit
            self.flush()
            self.credit = credit

    def post_update(self, update: Message) -> None:
        self.waiting = [message for message in self.waiting if message.topic != update.topic]
        self.post(update)

    def post_clear(self, clear: Message) -> None:
        # What follows a clearing has no limit in all, so none of it may skip the wait.
        self.undelayed_lines = 0
        self.waiting.clear()
        self.post(clear)

    def on_timer(self) -> None:
        self.timer = None
        self.flush()

    def flush(self) -> None:
        messages, self.waiting = self.waiting, []
        for message in messages:
            self.credit -= 1 + message.size / CHARACTERS_PER_MESSAGE
            message.send(*message.arguments)


@dataclass
class Shown:
    """How much a cell has shown since it began, or last cleared its output."""

    characters: int = 0
    lines: int = 0
    outputs: int = 0
    rich_characters: int = 0
    # Of the last line, which a progress bar overwrites.
    column: int = 0
    stream: str | None = None
    is_cut: bool = False

    def add_text(self, stream: str, text: str) -> str:
        """Count as much of the text as there is room for, and return that."""
        self.outputs += stream != self.stream
        self.stream = stream
        if "\r" in text and "\n" not in text:
            self.characters -= self.column
            self.column = 0
        if self.outputs > MOST_OUTPUTS:
            return ""
        room = MOST_LINES - self.lines
        lines = text[: MOST_CHARACTERS - self.characters].split("\n", room + 1)[: room + 1]
        text = "\n".join(lines)
        self.characters += len(text)
        self.lines += len(lines) - 1
        self.column = len(lines[-1]) + (self.column if len(lines) == 1 else 0)
        return text

    def add_display(self, data: Bundle) -> bool:
        """Count it, and return whether there is room for it."""
        self.outputs += 1
        self.stream = None
        self.column = 0
        self.characters += len(str(data.get("text/plain", "")))
        self.rich_characters += size_of(data)
        return (
            self.outputs <= MOST_OUTPUTS
            and self.characters <= MOST_CHARACTERS
            and self.rich_characters <= MOST_RICH_CHARACTERS
        )


def size_of(data: Bundle) -> int:
    return sum(len(str(value)) for value in data.values())


class Limiter:
    """Stands between one cell and the callbacks by which the kernel reaches the page."""

    def __init__(self) -> None:
        self.outbox, self.shown = Outbox(), Shown()
        self.has_cut = False
        publisher, hook = ipython_shell.display_pub, ipython_shell.displayhook
        self.send_text = stdout_stream.publish_stream_callback
        self.send_display = publisher.display_data_callback
        self.send_update = publisher.update_display_data_callback
        self.send_clear = publisher.clear_output_callback
        self.send_result = hook.publish_execution_result

        stdout_stream.publish_stream_callback = stderr_stream.publish_stream_callback = self.write
        publisher.display_data_callback = self.display
        publisher.update_display_data_callback = self.update
        publisher.clear_output_callback = self.clear
        hook.publish_execution_result = self.result
        ipython_shell.input = self.after_output(ipython_shell.input)
        ipython_shell.getpass = self.after_output(ipython_shell.getpass)

    def write(self, name: str, text: str) -> None:
        if self.shown.is_cut or not text:
            return
        fitting = self.shown.add_text(name, text)
        if fitting:
            self.outbox.post_text(self.send_text, name, fitting)
        if fitting != text:
            self.cut()

    def display(self, data: Bundle, *details: Any) -> None:
        if self.admits(self.shown, data):
            self.outbox.post(Message(self.send_display, (data, *details), size_of(data)))

    def result(self, count: int, data: Bundle, metadata: Bundle) -> None:
        if self.admits(self.shown, data):
            self.outbox.post(Message(self.send_result, (count, data, metadata), size_of(data)))

    def update(self, data: Bundle, metadata: Bundle, transient: Bundle) -> None:
        # It replaces an output, so it need only fit by itself.
        if self.admits(Shown(), data):
            arguments = (data, metadata, transient)
            update = Message(self.send_update, arguments, size_of(data), str(transient))
            self.outbox.post_update(update)

    def clear(self, wait: bool) -> None:
        self.shown = Shown()
        self.outbox.post_clear(Message(self.send_clear, (wait,)))

    def admits(self, shown: Shown, data: Bundle) -> bool:
        if not self.shown.is_cut and not shown.add_display(data):
            self.cut()
        return not self.shown.is_cut

    def cut(self) -> None:
        self.shown.is_cut = True
        self.outbox.post_text(self.send_text, "stderr", CUT)
        # Nothing more will come to push it out, unless the cell clears its output over and over.
        if not self.has_cut:
            self.outbox.flush()
        self.has_cut = True

    def after_output(self, ask: Callable[..., str]) -> Callable[..., str]:
        def flush_and_ask(*arguments: Any, **options: Any) -> str:
            self.outbox.flush()
            return ask(*arguments, **options)

        return flush_and_ask


def shortened(text: str) -> str:
    """Both ends are kept, since a traceback ends with its cause."""
    kept = MOST_CHARACTERS // 4
    if len(text) <= 2 * kept:
        return text
    return f"{text[:kept]}\n[{len(text) - 2 * kept:,} characters are left out.]\n{text[-kept:]}"


run_unlimited = kernel_instance.run


async def run_within_limits(code: str) -> dict[str, Any]:
    # The kernel sets its callbacks afresh before each cell.
    limiter = Limiter()
    try:
        reply = await run_unlimited(code)
    finally:
        limiter.outbox.flush()
    if reply["status"] == "error":
        reply["evalue"] = shortened(reply["evalue"])
        traceback = "\n".join(reply["traceback"])
        if shortened(traceback) != traceback:
            reply["traceback"] = [shortened(traceback)]
    return reply


kernel_instance.run = run_within_limits
# IPython would keep all that is ever printed, for a history that is off in the browser.
ipython_shell._tee = lambda channel: nullcontext()
