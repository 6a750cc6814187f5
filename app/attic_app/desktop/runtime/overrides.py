"""Keeps an error in a Qt override from ending the process.

When Qt calls an override beneath Python code, PySide 6.12 reads the arguments of its error without
normalising it (`storePythonOverrideErrorOrPrint`). Before Python 3.12 an error that C code raised,
such as an IndexError, is still a bare string then, and the process crashes with whatever was being
typed. Passing through any `except` makes it a real exception.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache, wraps
from types import FunctionType

from PySide6.QtCore import QObject

_OURS = "attic_app."
# Our own methods are in snake case, so every other override is known by its capitals.
_ONE_WORD = frozenset({"event", "paint", "data", "flags"})


@cache
def guard_overrides() -> None:
    """Of the classes defined so far, and of those that are imported later."""
    if sys.version_info < (3, 12):
        pending = [QObject]
        while pending:
            _guard(kind := pending.pop())
            pending += kind.__subclasses__()
        QObject.__init_subclass__ = classmethod(_guard)  # type: ignore[assignment]


def _guard(kind: type) -> None:
    if kind.__module__.startswith(_OURS):
        for name, method in list(vars(kind).items()):
            if isinstance(method, FunctionType) and (name in _ONE_WORD or not name.islower()):
                setattr(kind, name, _normalising(method))


def _normalising(method: Callable[..., object]) -> Callable[..., object]:
    @wraps(method)
    def guarded(*arguments: object, **named: object) -> object:
        try:
            return method(*arguments, **named)
        except Exception:
            raise

    return guarded
