"""Imports Whoosh 2.7.4 without its warnings, and without a slow import that it never uses."""

from __future__ import annotations

import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

_UNUSED = "urllib.request"


@contextmanager
def importing_whoosh() -> Iterator[None]:
    with warnings.catch_warnings():
        # Python warns of its string escapes and `is` comparisons as it compiles them.
        warnings.simplefilter("ignore", SyntaxWarning)
        warnings.simplefilter("ignore", DeprecationWarning)  # the escapes, before Python 3.12
        _import_compat()
        yield


def _import_compat() -> None:
    """`whoosh.compat` imports `urlretrieve`, and with it HTTP, TLS and email: a tenth of a search.

    It gets a stand-in, unless another thread could import that in place of the real module.
    """
    if _UNUSED in sys.modules or "whoosh.compat" in sys.modules or threading.active_count() > 1:
        return
    stand_in = sys.modules[_UNUSED] = ModuleType(_UNUSED)
    vars(stand_in)["urlretrieve"] = None
    try:
        import whoosh.compat  # noqa: F401
    finally:
        del sys.modules[_UNUSED]
