"""Everything the command line prints goes through here, so a note's text stays text."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple, TextIO

from attic.text.plain import printable

if TYPE_CHECKING:
    from attic import Note
    from attic.freshness.verdict import Evidence, Verdict

_CODES = {
    "strong": "1",
    "muted": "2",
    "name": "36",
    "match": "1;33",
    "good": "32",
    "warning": "33",
    "danger": "31",
    "neutral": "2",
}
_DIFF_STYLES = {"+": "good", "-": "danger", "@": "name"}
_MOST_RENDERED = 100_000  # characters; rich takes seconds for that many
_PATIENCE = 0.5  # seconds of work before progress is worth showing
_PROCESS_ESCAPE_CODES = 0x1 | 0x4  # ENABLE_PROCESSED_OUTPUT and ..._VIRTUAL_TERMINAL_PROCESSING
_MARKS = {"good": "✓", "warning": "▲", "danger": "✕", "neutral": "○"}


class Styled(NamedTuple):
    text: str
    style: str


class Terminal:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        is_terminal = stream.isatty() and os.environ.get("TERM") != "dumb"
        self.interactive = is_terminal and _takes_escape_codes(stream)
        self.colour = self.interactive and not os.environ.get("NO_COLOR")

    def line(self, *parts: str | Styled) -> None:
        self._stream.write("".join(map(self._paint, parts)) + "\n")

    def flush(self) -> None:
        self._stream.flush()

    def diff(self, lines: Iterable[str]) -> None:
        """The unified diff of one file, whose first two lines name it."""
        for number, line in enumerate(lines):
            style = "muted" if number < 2 else _DIFF_STYLES.get(line[:1])
            self.line(Styled(line, style) if style else line)

    def markdown(self, text: str) -> None:
        """Rendered on a terminal, unless it is very long. Otherwise as it was written."""
        if not self.interactive or len(text) > _MOST_RENDERED:
            self.line(text)
            return
        from attic_app.cli.rendering import print_markdown

        print_markdown(self._stream, printable(text), colour=self.colour)

    @contextmanager
    def progress(self, label: str) -> Iterator[Callable[[int, int], None]]:
        """A callback taking (done, total). It draws only on a terminal, once work proves slow."""
        next_draw, drawn = time.monotonic() + _PATIENCE, False

        def report(done: int, total: int) -> None:
            nonlocal next_draw, drawn
            if self.interactive and time.monotonic() >= next_draw:
                next_draw, drawn = time.monotonic() + 0.1, True
                bar = ("━" * (20 * done // max(total, 1))).ljust(20, "·")
                self._stream.write(f"\r\x1b[K{label} {bar} {done:,}/{total:,}")
                self._stream.flush()

        try:
            yield report
        finally:
            if drawn:
                self._stream.write("\r\x1b[K")
                self._stream.flush()

    def _paint(self, part: str | Styled) -> str:
        if isinstance(part, str):
            return printable(part)
        text = printable(part.text)
        return f"\x1b[{_CODES[part.style]}m{text}\x1b[0m" if self.colour and text else text


def _takes_escape_codes(stream: TextIO) -> bool:
    """The classic console of Windows does once it is asked to. Its legacy mode and NUL refuse."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(
            kernel.GetConsoleMode(handle, ctypes.byref(mode))
            and kernel.SetConsoleMode(handle, mode.value | _PROCESS_ESCAPE_CODES)
        )
    return True


def as_typed(*words: object) -> str:
    """A command to copy into a shell. That of Windows does not take single quotes."""
    import shlex
    import subprocess

    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)([*map(str, words)])


def first_few(names: Sequence[str], most: int) -> str:
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")


def name_of(note: Note) -> str:
    return note.file if note.is_document else note.handle


def badge(verdict: Verdict | Evidence) -> Styled:
    words = getattr(verdict, "headline", verdict.label)
    return Styled(f"{_MARKS[verdict.tone]} {words}", verdict.tone)


def headline(note: Note, verdict: Verdict) -> tuple[str | Styled, ...]:
    title = "" if note.is_document else f"  {note.title}"  # a document's title is its path again
    return badge(verdict), "  ", Styled(note.slug, "name"), title
