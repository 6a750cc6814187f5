"""Code with everything that a formatter may change taken out.

Grouping brackets, optional commas and semicolons go, and literals get one spelling. What the
brackets meant is kept: each token carries marks for the nodes of the tree that begin or end at it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from attic.freshness.code import syntax
from attic.freshness.code.grammar import Grammar, Token

if TYPE_CHECKING:
    from tree_sitter import Node

_OPEN, _CLOSE = b"\1", b"\2"
_CLOSERS = frozenset({")", "]", "}", ">", "|"})
_MACRO_TOKEN = rb""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|\+\+|--|&&|\|\||[^\s\\]"""
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha() or chr(code) in "uU")


class Form(NamedTuple):
    code: list[Token]
    comments: list[Token]
    """Apart, since a formatter may move one past a bracket or wrap it anew."""


def letters(text: bytes) -> int:
    """No formatter changes this count, so a difference spares a parse. `u""` loses its prefix."""
    return len(text.translate(None, _NOT_LETTERS))


def form_of(grammar: Grammar, text: bytes, start: int, end: int) -> Form:
    """Of those lines."""
    form = _read(grammar, syntax.root(grammar, text), start, end, text)
    code = form.code
    while code and not code[-1].line:
        code.pop()
    first = next((place for place, token in enumerate(code) if token.line), 0)
    return Form(code[first:], form.comments)


def spelling(grammar: Grammar, node: Node) -> bytes:
    """Of one node, without its comments."""
    form = _read(grammar, node, 1, node.end_point[0] + 1)
    return b"\0".join(token.text for token in form.code)


def _read(grammar: Grammar, root: Node, start: int, end: int, text: bytes = b"") -> Form:
    """Given the file's `text`, it also takes in what the tree leaves out."""
    form, opens = Form([], []), b""
    code = form.code
    adjacent = False  # whether the last thing passed was the last token of `code`
    stack: list[Node | Token | bool] = [root]
    while stack:
        item = stack.pop()
        if isinstance(item, bool):
            _close(code, apart=item, adjacent=adjacent)
        elif isinstance(item, tuple):
            if adjacent := start <= item.line <= end:
                code.append(item._replace(text=opens + item.text) if opens else item)
            opens = b""
        elif item is not root and (item.end_point[0] + 1 < start or item.start_point[0] >= end):
            opens, adjacent = b"", False
        elif (tokens := _literal(grammar, item)) is not None:
            stack += reversed(tokens)
        else:
            parts = _parts(grammar, item)
            if grammar.hides_text and (hidden := _hidden(item, text, whole=item is root)):
                parts = sorted([*parts, *hidden], key=_offset)
            form.comments.extend(_comments(item, start, end))
            if item.type in grammar.open_ended:
                stack.append(True)
            elif len(parts) > 1:
                opens += _OPEN
                stack.append(False)
            stack += reversed(parts)
    form.comments.sort(key=lambda token: token.offset)
    return form


def _hidden(node: Node, text: bytes, *, whole: bool) -> list[Token]:
    """The words between a node's children: tokens with no node, and what the parser was spared."""
    found: list[Token] = []
    at, row = (0, 0) if whole else (node.start_byte, node.start_point[0])
    for child in node.children if text else ():
        if gap := text[at : child.start_byte].rstrip():
            found += _words(gap, row + 1, at)
        at, row = child.end_byte, child.end_point[0]
    if text:
        found += _words(text[at : len(text) if whole else node.end_byte], row + 1, at)
    return [token for token in found if token.text.strip(b";\\")]


def _words(text: bytes, line: int, offset: int) -> Iterator[Token]:
    for found in re.finditer(rb"\n|\w+|\S", text):
        if found[0] == b"\n":
            line += 1
        else:
            yield Token(found[0], line, offset + found.start())


def _offset(part: Node | Token) -> int:
    return part.offset if isinstance(part, Token) else part.start_byte


def _close(code: list[Token], *, apart: bool, adjacent: bool) -> None:
    if not adjacent:
        return
    if apart or not code[-1].line:
        code.append(Token(_CLOSE, 0, 0))
    else:
        code[-1] = code[-1]._replace(text=code[-1].text + _CLOSE)


def _literal(grammar: Grammar, node: Node) -> list[Token] | None:
    """The tokens of a node that is not looked into; None for any other."""
    kind, text = node.type, b""
    is_quoted = kind in grammar.strings or kind in grammar.literals
    if is_quoted and node.is_named and kind != "template_string":
        text = b'"' + _string(grammar, node)
    elif kind == "concatenated_string" and grammar.preprocessed:
        if any(each.type != "string_literal" for each in node.children):
            return None
        text = b'"' + b"".join(_string(grammar, each) for each in node.children)
    elif node.child_count or (kind in grammar.open_ended and node.is_named and grammar.hides_text):
        return None
    elif kind in grammar.foreign or (grammar.hides_text and node.is_error):
        return list(_words(node.text or b"", node.start_point[0] + 1, node.start_byte))
    elif kind == "preproc_arg":
        return list(_macro_body(node))
    elif kind in ("number", "integer", "float") and node.is_named:
        text = _number(kind, (node.text or b"").lower().replace(b"_", b""))
    elif kind == "string_fragment":
        text = b'"' + (node.text or b"")
    else:
        text = b"".join((node.text or b"").split())
    return _by_line(node, text, prose=grammar.indented and syntax.is_docstring(node))


def _by_line(node: Node, text: bytes, *, prose: bool = False) -> list[Token]:
    line, offset = node.start_point[0] + 1, node.start_byte
    if b"\n" not in text and not prose:
        return [Token(text, line, offset)] if text else []
    first, *rest = text.split(b"\n")
    if not prose:
        return [Token(b"\3" + each, line + n, offset) for n, each in enumerate([first, *rest])]
    filled = {n: each.rstrip() for n, each in enumerate(rest, 1) if each.strip()}
    lines = {0: first.split(b'"', 2)[-1].strip()}
    lines |= zip(filled, syntax.dedented(list(filled.values())), strict=True)
    return [Token(b"\3" + each, line + n, offset) for n, each in lines.items() if each]


def _string(grammar: Grammar, node: Node) -> bytes:
    text = grammar.string(node) if grammar.string else node.text or b""
    if not syntax.sheds_its_margin(grammar, node):
        return text
    first, *rest = text.split(b"\n")
    filled = iter(syntax.dedented([line.rstrip() for line in rest if line.strip()]))
    return b"\n".join([first, *(next(filled) if line.strip() else b"" for line in rest)])


def _number(kind: str, text: bytes) -> bytes:
    with suppress(ValueError):
        if kind != "integer" and len(text) < 16 and not re.match(rb"0\d", text):
            return repr(float(text)).encode()
    return text


def _macro_body(node: Node) -> Iterator[Token]:
    for line, text in enumerate((node.text or b"").split(b"\n"), node.start_point[0] + 1):
        yield from (Token(word, line, node.start_byte) for word in re.findall(_MACRO_TOKEN, text))


def _parts(grammar: Grammar, node: Node) -> list[Node | Token]:
    """The children that mean something."""
    parts = [
        child
        for child in node.children
        if not child.is_missing and not child.type.endswith(("comment", "line_continuation", "\n"))
    ]
    if node.type in grammar.grouping and len(parts) == 3 and not _ends_an_optional_chain(node):
        return [parts[1]]
    parts = _without_trailing_comma(grammar, node, parts)
    return list(grammar.punctuation(node, parts) if grammar.punctuation else parts)


def _comments(parent: Node, start: int, end: int) -> Iterator[Token]:
    for node in parent.children:
        if node.is_extra and node.start_point[0] < end and node.end_point[0] + 1 >= start:
            text = (node.text or b"").removesuffix(b"*/") if node.type.endswith("comment") else b""
            for line, words in enumerate(text.split(b"\n"), node.start_point[0] + 1):
                squeezed = b"".join(words.strip().lstrip(b"/*#").split())
                if squeezed and start <= line <= end:
                    yield Token(squeezed, line, node.start_byte)


def _without_trailing_comma(grammar: Grammar, node: Node, parts: list[Node]) -> list[Node]:
    at = len(parts) - (2 if parts and parts[-1].type in _CLOSERS else 1)
    if at < 1 or parts[at].type != "," or parts[at - 1].type in (",", "["):
        return parts
    if sum(part.type == "," for part in parts) == 1 and _is_tuple(grammar, node, parts):
        return parts
    return parts[:at] + parts[at + 1 :]


def _is_tuple(grammar: Grammar, node: Node, parts: list[Node]) -> bool:
    if node.type != "token_tree":
        return node.type in grammar.tuples
    # A macro's arguments are not parsed, but a call has a name before its bracket.
    before = node.prev_sibling
    is_call = before is not None and (before.is_named or before.type in ("!", ">"))
    return parts[0].type == "(" and not is_call


def _ends_an_optional_chain(node: Node) -> bool:
    """`(a?.b).c` throws where `a?.b.c` does not, and the grammar gives both one tree."""
    after = node.next_sibling if node.prev_sibling is None else None
    goes_on = after and re.match(rb"[(\[]|[?&]?\.|\??->", after.text or b"")
    return bool(goes_on and re.search(rb"[?&]\.|\?->|\?\[", node.text or b""))
