"""The constants that cited code reads. Changing one changes what it does, and not its text."""

from __future__ import annotations

import re
from collections.abc import Iterable

from attic.freshness.citation import Citation, word_of
from attic.freshness.code.amounts import first_stated, numbers_in
from attic.freshness.code.grammar import VALUE
from attic.freshness.code.source import Source, within
from attic.freshness.code.workspace import Workspace

_MOST_LINES = 3
"""A longer one is a table or a configuration, and would hold any small number by chance."""


def constants_read(source: Source, symbol: str) -> list[Citation]:
    """Those that its own file defines, outside the symbol."""
    spans = tuple(source.names.get(symbol, ()))
    words = set(re.findall(r"[\w$]+", source.text_of(spans).decode(errors="replace")))
    names = (
        each.name
        for each in source.symbols
        if each.kind == VALUE
        and each.end - each.start < _MOST_LINES
        and word_of(each.name) in words
        and not within((each.start, each.end), spans)
    )
    return [Citation(source.path, symbol=name) for name in dict.fromkeys(names)]


def constants_stated(workspace: Workspace, cited: Iterable[Citation], text: str) -> list[Citation]:
    """Those read by the cited symbols whose number the text gives, as "five minutes" does 300."""
    found = []
    for citation in cited:
        if not (citation.symbol and (source := workspace.tree.peek(citation.path))):
            continue
        for constant in constants_read(source, citation.symbol):
            definition = source.text_of(source.names[constant.symbol][:1])
            if first_stated(text, numbers_in(definition).keys() - {0, 1}):
                found.append(constant)
    return list(dict.fromkeys(found))
