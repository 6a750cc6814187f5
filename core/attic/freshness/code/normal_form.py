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
from attic.freshness.code.languages import Grammar

if TYPE_CHECKING:
    from tree_sitter import Node

_OPEN, _CLOSE = b"\1", b"\2"
_STRINGS = syntax.STRINGS | {"regex", "char_literal", "character_literal", "rune_literal"}
_OPEN_ENDED = frozenset(
    {
        *("statement_list", "switch_case", "switch_default", "case_statement", "default_case"),
        *("expression_case", "type_case", "communication_case", "switch_block_statement_group"),
        *("preproc_else", "preproc_elif", "module", "program", "source_file", "translation_unit"),
    }
)
"""No token closes these, so a statement added at the end must not alter the one before it."""
_GROUPING = frozenset({"parenthesized_expression", "parenthesized_type"})
_PYTHON_GROUPING = frozenset({"tuple", "tuple_pattern", "with_clause", "import_from_statement"})
_TUPLES = frozenset(
    {
        *("tuple", "tuple_pattern", "tuple_expression", "tuple_type", "expression_list"),
        *("pattern_list", "subscript", "expression_statement", "case_clause"),
    }
)
_CLOSERS = frozenset({")", "]", "}", ">", "|"})
_MACRO_TOKEN = rb""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|\+\+|--|&&|\|\||[^\s\\]"""
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha() or chr(code) in "uU")


class Token(NamedTuple):
    text: bytes
    line: int
    """0 for the end of a block that no bracket closes."""
    offset: int


class Form(NamedTuple):
    code: list[Token]
    comments: list[Token]
    """Apart, since a formatter may move one past a bracket or wrap it anew."""


def letters(text: bytes) -> int:
    """No formatter changes this count, so a difference spares a parse. `u""` loses its prefix."""
    return len(text.translate(None, _NOT_LETTERS))


def form_of(grammar: Grammar, text: bytes, start: int, end: int) -> Form:
    """Of those lines."""
    form = _read(grammar, syntax.root(grammar, text), start, end)
    code = form.code
    while code and not code[-1].line:
        code.pop()
    first = next((place for place, token in enumerate(code) if token.line), 0)
    return Form(code[first:], form.comments)


def spelling(grammar: Grammar, node: Node) -> bytes:
    """Of one node, without its comments."""
    form = _read(grammar, node, 1, node.end_point[0] + 1)
    return b"\0".join(token.text for token in form.code)


def _read(grammar: Grammar, root: Node, start: int, end: int) -> Form:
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
        elif item.end_point[0] + 1 < start or item.start_point[0] >= end:
            opens, adjacent = b"", False
        elif (tokens := _literal(grammar, item)) is not None:
            stack += reversed(tokens)
        else:
            parts = _parts(grammar, item)
            form.comments.extend(_comments(item, start, end))
            if item.type in _OPEN_ENDED or (grammar.indented and item.type == "block"):
                stack.append(True)
            elif len(parts) > 1:
                opens += _OPEN
                stack.append(False)
            stack += reversed(parts)
    form.comments.sort(key=lambda token: token.offset)
    return form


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
    if kind in _STRINGS and node.is_named and kind != "template_string":
        text = b'"' + _string(grammar, node)
    elif kind == "concatenated_string" and grammar.preprocessed:
        if any(each.type != "string_literal" for each in node.children):
            return None
        text = b'"' + b"".join(_string(grammar, each) for each in node.children)
    elif node.child_count:
        return None
    elif kind == "preproc_arg":
        return list(_macro_body(node))
    elif kind in ("number", "integer", "float") and node.is_named:
        text = _number(kind, (node.text or b"").lower())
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
    text = node.text or b""
    if node.type == "string":  # Python and JavaScript, where either quote will do
        found = re.fullmatch(rb"""(?s)(\w*)(\"{3}|'{3}|["'])(.*)\2""", text)
        if not found:
            return text
        prefix = bytes(sorted(found[1].lower().replace(b"u", b"")))
        escapes = rb"""(?s)\\(?:(["'])|([xu][0-9a-fA-F]{2,4})|.)"""
        content = found[3] if b"r" in prefix else re.sub(escapes, _unescaped, found[3])
        return prefix + b'"' + content
    if node.type != "string_literal":
        return text
    if text.startswith(b'"""'):  # a text block in Java sheds its margin
        first, *rest = text.split(b"\n")
        filled = iter(syntax.dedented([line.rstrip() for line in rest if line.strip()]))
        return b"\n".join([first, *(next(filled) if line.strip() else b"" for line in rest)])
    if grammar.package == "rust":
        text = re.sub(rb"(?<!\\)\\\n[ \t]*", b"\\\\\n", text)
    return text.removeprefix(b'"').removesuffix(b'"')


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return escape[1] or (escape[0].lower() if escape[2] else escape[0])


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
        if (not child.is_extra or child.is_error) and not child.is_missing and child.type != "\n"
    ]
    if node.type == "jsx_element":
        return _jsx_children(parts)
    parts = _without_trailing_comma(node, parts)
    if rule := _RULES.get(grammar.package):
        parts = rule(node, parts)
    if node.type in _GROUPING and len(parts) == 3 and not _ends_an_optional_chain(node):
        return [parts[1]]
    return [_bare_key(node, part) for part in parts] if node.type in _KEYED else list(parts)


def _comments(parent: Node, start: int, end: int) -> Iterator[Token]:
    for node in parent.children:
        if node.is_extra and node.start_point[0] < end and node.end_point[0] + 1 >= start:
            text = (node.text or b"").removesuffix(b"*/") if node.type.endswith("comment") else b""
            for line, words in enumerate(text.split(b"\n"), node.start_point[0] + 1):
                squeezed = b"".join(words.strip().lstrip(b"/*#").split())
                if squeezed and start <= line <= end:
                    yield Token(squeezed, line, node.start_byte)


def _without_trailing_comma(node: Node, parts: list[Node]) -> list[Node]:
    at = len(parts) - (2 if parts and parts[-1].type in _CLOSERS else 1)
    if at < 1 or parts[at].type != "," or parts[at - 1].type in (",", "["):
        return parts
    if sum(part.type == "," for part in parts) == 1 and _is_tuple(node, parts):
        return parts
    return parts[:at] + parts[at + 1 :]


def _is_tuple(node: Node, parts: list[Node]) -> bool:
    if node.type != "token_tree":
        return node.type in _TUPLES and parts[0].type != "["
    # A macro's arguments are not parsed, but a call has a name before its bracket.
    before = node.prev_sibling
    is_call = before is not None and (before.is_named or before.type in ("!", ">"))
    return parts[0].type == "(" and not is_call


def _without(parts: list[Node], *kinds: str) -> list[Node]:
    return [part for part in parts if part.type not in kinds]


def _python(node: Node, parts: list[Node]) -> list[Node]:
    if node.type in _PYTHON_GROUPING and len(parts) > 2:
        parts = _without(parts, "(", ")")
    elif node.type == "class_definition":
        return [part for part in parts if part.type != "argument_list" or part.named_child_count]
    return _without(parts, ";")


def _script(node: Node, parts: list[Node]) -> list[Node]:
    kind = node.type
    if kind in ("for_statement", "empty_statement"):
        return parts
    if kind in ("interface_body", "object_type"):
        return _without(parts, ";", ",")
    if kind in ("program", "statement_block", "switch_case", "switch_default"):
        return _without(parts, "empty_statement")
    if kind in ("union_type", "intersection_type") and len(parts) == 2:
        return parts[1:]
    if kind == "new_expression":
        return [part for part in parts if part.type != "arguments" or part.named_child_count]
    if kind == "arrow_function":
        return [_lone_parameter(part) for part in parts]
    return _without(parts, ";")


def _lone_parameter(part: Node) -> Node:
    inside = part.named_children if part.type == "formal_parameters" else []
    return (
        inside[0] if len(inside) == 1 and re.fullmatch(rb"[\w$]+", inside[0].text or b"") else part
    )


def _rust(node: Node, parts: list[Node]) -> list[Node]:
    kind = node.type
    if kind in ("match_arm", "closure_expression"):
        *head, body = _without(parts, ",")
        return [*head, _out_of_braces(body)]
    if kind == "or_pattern" and len(parts) == 2:
        return parts[1:]
    return parts[:1] if _is_jump(node) else parts


def _is_jump(node: Node) -> bool:
    """The semicolon after one of these is optional. Any other changes the value of its block."""
    jumps = ("return_expression", "break_expression", "continue_expression")
    return node.type == "expression_statement" and node.children[0].type in jumps


def _out_of_braces(body: Node) -> Node:
    while body.type == "block" and body.child_count == 3:
        inner = body.children[1]
        if inner.is_extra or ((inner.text or b"").endswith(b";") and not _is_jump(inner)):
            break
        body = inner
    return body


def _go(node: Node, parts: list[Node]) -> list[Node]:
    return parts if node.type == "for_clause" else _without(parts, ";")


_RULES = {"python": _python, "javascript": _script, "typescript": _script, "rust": _rust, "go": _go}
_KEYED = frozenset({"pair", "pair_pattern", "property_signature", "enum_assignment"})


def _bare_key(node: Node, part: Node) -> Node | Token:
    """`{"a": 1}` is `{a: 1}` in JavaScript, whose strings hold fragments. In Python it is not."""
    inside = part.named_children if part.type == "string" and part == node.children[0] else []
    if len(inside) == 1 and inside[0].type == "string_fragment":
        name = inside[0].text or b""
        if name.decode(errors="replace").replace("$", "_").isidentifier():
            return Token(name, part.start_point[0] + 1, part.start_byte)
    return part


def _ends_an_optional_chain(node: Node) -> bool:
    """`(a?.b).c` throws where `a?.b.c` does not, and the grammar gives both one tree."""
    inner, parent = node.named_children[0] if node.named_children else node, node.parent
    chains = ("member_expression", "call_expression", "subscript_expression")
    if inner.type not in chains or not parent or parent.type not in chains:
        return False
    return parent.start_byte == node.start_byte and b"?." in (inner.text or b"")


def _jsx_children(children: list[Node]) -> list[Node | Token]:
    """White space around a line break is dropped from markup, and `{" "}` puts it back."""
    parts: list[Node | Token] = []
    for child in children:
        line, text = child.start_point[0] + 1, child.text or b""
        if child.type == "jsx_expression" and text in (b'{" "}', b"{' '}"):
            text = b" "
        elif child.type != "jsx_text":
            parts.append(child)
            continue
        for found in re.finditer(rb"\s+|\S+", text):
            breaks = found[0].count(b"\n")
            word = b" " if found[0].isspace() else found[0]
            at_an_edge = found.start() == 0 or found.end() == len(text)
            repeated = word == b" " and isinstance(parts[-1], tuple) and parts[-1].text == word
            if not (breaks and at_an_edge) and not repeated:
                parts.append(Token(word, line, child.start_byte + found.start()))
            line += breaks
    return parts
