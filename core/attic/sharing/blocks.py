"""Our marked lines in a file that is otherwise the user's. Taking them out restores every byte."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from attic.files import read_bytes, write_atomic

_OPENING = "# >>> attic git setup"
_OWN_FILE = " (made this file)"
_CLOSING = "# <<< attic git setup"
_BLOCK = re.compile(
    rf"{_OPENING}({re.escape(_OWN_FILE)})?\r?\n((?:(?!{_OPENING}).*\n)*?){_CLOSING}\r?\n".encode()
)
# A block goes first, where a hook cannot exit before it and the user's own rules override it.
_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?(?:#!/.*\n|#! /.*\n)?")


def template(name: str) -> str:
    return files("attic_resources").joinpath("git", name).read_text(encoding="utf-8")


def has_block(path: Path) -> bool:
    return not path.is_symlink() and bool(_BLOCK.search(read_bytes(path) or b""))


def is_all_ours(path: Path, first_line: str) -> bool:
    return _BLOCK.sub(b"", read_bytes(path) or b"") == first_line.encode()


def put_block(path: Path, lines: str, *, first_line: str = "") -> bool:
    """Add or update the block, making the file if need be. Returns whether anything changed."""
    old = read_bytes(path)
    data = first_line.encode() if old is None else old
    if found := _BLOCK.search(data):
        if found[2].replace(b"\r\n", b"\n") == lines.encode():
            return False
        (start, end), made = found.span(), bool(found[1])
    else:
        preamble = _PREAMBLE.match(data)
        start = end = preamble.end() if preamble else 0
        made = old is None
    block = f"{_OPENING}{_OWN_FILE if made else ''}\n{lines}{_CLOSING}\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomic(path, data[:start] + block.encode() + data[end:])
    return True


def drop_block(path: Path, *, first_line: str = "") -> bool:
    """Take the block out, and a file that we made with it unless someone has added to that."""
    data = b"" if path.is_symlink() else read_bytes(path) or b""
    if not (found := _BLOCK.search(data)):
        return False
    rest = data[: found.start()] + data[found.end() :]
    if found[1] and rest == first_line.encode():
        path.unlink()
    else:
        write_atomic(path, rest)
    return True


def remove_if_empty(*folders: Path) -> None:
    for folder in folders:
        with suppress(OSError):
            os.rmdir(folder)
