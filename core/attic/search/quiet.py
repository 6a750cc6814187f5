"""Whoosh 2.7.4 has string escapes and `is` comparisons that Python warns of as it compiles them."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def importing_whoosh() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        warnings.simplefilter("ignore", DeprecationWarning)  # the escapes, before Python 3.12
        yield
