"""Markdown in, safe HTML out, and back.

The names here are what a view needs. Each is loaded when asked for, since some need slow packages.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from attic.text.markdown.blocks import (
        FENCE_KINDS,
        HEADING,
        RULE,
        ScanState,
        fence,
        is_table_head,
        scan_line,
    )
    from attic.text.markdown.code import code_at, code_runs, is_coloured
    from attic.text.markdown.document import DRAWN, heading_in
    from attic.text.markdown.from_html import is_formatted, to_markdown
    from attic.text.markdown.links import (
        HANDLE,
        WIKI_LINK,
        Heading,
        depths,
        web_address,
    )
    from attic.text.markdown.portable import portable_markdown
    from attic.text.markdown.render import pieces
    from attic.text.markdown.spans import link_address
    from attic.text.markdown.tasks import open_tasks

__all__ = [
    "DRAWN",
    "FENCE_KINDS",
    "HANDLE",
    "HEADING",
    "RULE",
    "WIKI_LINK",
    "Heading",
    "ScanState",
    "code_at",
    "code_runs",
    "depths",
    "fence",
    "heading_in",
    "is_coloured",
    "is_formatted",
    "is_table_head",
    "link_address",
    "open_tasks",
    "pieces",
    "portable_markdown",
    "scan_line",
    "to_markdown",
    "web_address",
]
_LIGHTEST_FIRST = (
    "links",
    "blocks",
    "tasks",
    "spans",
    "document",
    "portable",
    "code",
    "render",
    "from_html",
)


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    modules = (import_module(f"{__name__}.{module}") for module in _LIGHTEST_FIRST)
    return next(getattr(module, name) for module in modules if hasattr(module, name))
