"""Markdown on a terminal. Imported only there: rich is slow to load."""

from __future__ import annotations

from typing import TextIO

from markdown_it import MarkdownIt
from rich.console import Console
from rich.markdown import Markdown

from attic.text.markdown import portable_markdown
from attic.text.plain import printable


def print_markdown(stream: TextIO, text: str, *, colour: bool) -> None:
    page = Markdown("", code_theme="ansi_dark", hyperlinks=False)
    # With HTML on, rich would drop `List<T>` as an unknown tag.
    parser = MarkdownIt(options_update={"html": False}).enable(["strikethrough", "table"])
    page.parsed = parser.disable("reference").parse(portable_markdown(text))
    for block in page.parsed:
        # An entity such as `&#x202e;` only becomes a control character once it is parsed.
        for token in block.children or ():
            token.content = printable(token.content)
    console = Console(file=stream, color_system="auto" if colour else None)
    console.print(page, width=min(console.width, 100))
