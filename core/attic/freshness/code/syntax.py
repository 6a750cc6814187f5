"""Symbols and tokens, through tree-sitter. Lines count from 1."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from attic.freshness.code.languages import (
    DECLARATION,
    FUNCTION,
    SCOPE,
    TYPE,
    VALUE,
    Grammar,
    load_language,
)
from attic.freshness.code.preprocessing import lines_in_braces, without_preprocessor

if TYPE_CHECKING:
    from tree_sitter import Node, Tree

_WRAPPERS = frozenset(
    {"decorated_definition", "export_statement", "template_declaration", "ambient_declaration"}
)
_DECORATORS = frozenset({"decorator", "attribute_item"})
_FUNCTION_VALUES = frozenset(
    {"arrow_function", "function_expression", "generator_function", "class"}
)
STRINGS = frozenset(
    {
        "string",
        "template_string",
        "string_literal",
        "raw_string_literal",
        "interpreted_string_literal",
    }
)
_VERBATIM = STRINGS | frozenset(
    {
        *("regex", "char_literal", "character_literal", "rune_literal"),
        *("system_lib_string", "template_literal_type", "jsx_text", "preproc_arg"),
        *("comment", "line_comment", "block_comment"),
    }
)
_BARREN = _VERBATIM | {"import_statement", "import_from_statement", "parameters", "decorator"}
"""No definition is sought in these."""
_CONFLICT_MARKER = rb"(?m)^(?:[<>|]{7}(?: .*)?|={7})$"
_MACRO_HEADING = rb"[A-Z][A-Z0-9_]{3,}\(\w+(?:,\s*\w+)*\)(?=\s*\{)"
"""`TEST(Pool, Drains) {` is named `TEST.Pool.Drains`."""
_DEEPEST = 400


class Symbol(NamedTuple):
    name: str
    """With what it is inside, as in `Pool.open`."""
    kind: str
    start: int
    end: int


class Token(NamedTuple):
    text: bytes
    depth: int | None
    """Set where a statement begins: in an indented language, how many blocks deep."""


@lru_cache(maxsize=4)  # a tree is many times the size of its text
def _parse(package: str, entry: str, text: bytes) -> Tree:
    from tree_sitter import Parser

    if b"<<<<<<<" in text:
        # A conflict in one function must not hide the others.
        text = re.sub(_CONFLICT_MARKER, lambda marker: b" " * len(marker[0]), text)
    return Parser(load_language(package, entry)).parse(text)


def root(grammar: Grammar, text: bytes) -> Node:
    return _parse(grammar.package, grammar.entry, text).root_node


def has_errors(grammar: Grammar, text: bytes) -> bool:
    return root(grammar, text).has_error


def find_symbols(grammar: Grammar, text: bytes) -> list[Symbol]:
    """In the order of the file. Overloads share a name."""
    found, holds_definition = [], re.compile(grammar.nested).search
    if grammar.preprocessed:
        text = without_preprocessor(text)
    stack = [(root(grammar, text), "", False, 0)]
    while stack:
        node, prefix, local, depth = stack.pop()
        kind = grammar.kinds.get(node.type)
        if kind and (kind := _kind(node, kind, local)) and (names := names_of(grammar, node)):
            if kind != SCOPE:
                lines = _first_line(node), _end_of_definition(grammar, text, node)
                found += [Symbol(prefix + name, kind, *lines) for name in names]
            prefix = prefix if kind == DECLARATION else f"{prefix}{names[0]}."
            local = kind == FUNCTION or (local and kind != TYPE)
        elif node.type in _FUNCTION_VALUES or node.type == "func_literal":
            local = node.type != "class"
        elif node.type == "enum_body":  # a TypeScript member with no value has no node of its own
            rows = {each: each.start_point[0] + 1 for each in node.children_by_field_name("name")}
            found += [Symbol(prefix + _name(each), VALUE, row, row) for each, row in rows.items()]
        if depth < _DEEPEST and node.type not in _BARREN:
            stack += [
                (child, prefix, local, depth + 1)
                for child in reversed(node.named_children)
                if child.named_child_count
                and (not local or holds_definition(text, child.start_byte, child.end_byte))
            ]
    # A prototype gives way to its definition, and a field to the method of the same name.
    rank = {DECLARATION: 0, VALUE: 1}
    best: dict[str, int] = {}
    for symbol in found:
        best[symbol.name] = max(best.get(symbol.name, 0), rank.get(symbol.kind, 2))
    # In Python, assigning to the name of a function replaces it.
    return [s for s in found if grammar.indented or rank.get(s.kind, 2) == best[s.name]]


def _kind(node: Node, kind: str, local: bool) -> str | None:
    """None where the node turns out to define nothing that can be cited."""
    field = node.child_by_field_name
    if kind in (VALUE, DECLARATION):
        value = field("value") or field("right")
        if value and value.type in _FUNCTION_VALUES:
            kind = TYPE if value.type == "class" else FUNCTION
        elif local or node.type == "pair":
            return None
    elif (node.type.endswith("_specifier") and not field("body")) or (
        node.type == "function_expression" and _is_value(node)
    ):
        return None
    return kind


def _is_value(node: Node) -> bool:
    named_by = ("variable_declarator", "assignment_expression", "pair")
    return node.parent is not None and node.parent.type in named_by


def names_of(grammar: Grammar, node: Node) -> list[str]:
    """Several for `int a, b;` or `a, b = pair`."""
    if grammar.preprocessed and (call := re.match(_MACRO_HEADING, node.text or b"")):
        return [".".join(re.findall(r"\w+", call[0].decode()))]
    fields = ("type",) if node.type == "impl_item" else ("name", "declarator", "property", "key")
    parts = next(filter(None, map(node.children_by_field_name, (*fields, "left"))), [])
    if parts and parts[0].type.endswith(("pattern", "pattern_list")):
        parts = [each.child_by_field_name("value") or each for each in parts[0].named_children]
    names = list(filter(None, map(_name, parts)))
    if receiver := node.child_by_field_name("receiver"):
        owner = re.search(r"(\w+)\s*(?:\[.*\])?\s*,?\s*\)$", _text(receiver), re.DOTALL)
        return [f"{owner[1]}.{name}" for name in names] if owner else names
    return names


def _name(part: Node) -> str:
    while part.type.endswith("declarator") and part.named_children:
        inner = part.child_by_field_name("declarator") or part.child_by_field_name("name")
        part = inner or part.named_children[-1]
    name = _text(part).strip("'\"")
    if not name.isidentifier():
        name = name.replace("::", ".")
        if "operator" in name:
            return "".join(name.split())
        name = re.sub(r"<.*>|^&(?:'\w+ )?(?:mut )?|\.prototype\b|^(?:module\.)?exports\.", "", name)
    return name if re.fullmatch(r"[\w$#~.]+", name) else ""


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _first_line(node: Node) -> int:
    while (parent := node.parent) and parent.type in _WRAPPERS:
        node = parent
    if parent and (_is_counted(node) or _is_ungrouped(node, parent)):
        node = parent
    first, earlier = node, node.prev_named_sibling
    while earlier and (earlier.type in _DECORATORS or earlier.type.endswith("comment")):
        if earlier.type in _DECORATORS or _text(earlier).startswith("//go:"):
            first = earlier
        earlier = earlier.prev_named_sibling
    return first.start_point[0] + 1


def _is_ungrouped(spec: Node, parent: Node) -> bool:
    """Go's `var x T`, as opposed to one of `var (...)`. A directive stands before the keyword."""
    return spec.type.endswith("_spec") and parent.start_point[0] == spec.start_point[0]


def _is_counted(node: Node) -> bool:
    """Whether it is a constant that takes its value from those before it."""
    if node.type not in ("const_spec", "enumerator"):
        return False
    value = node.child_by_field_name("value")
    return not value or "iota" in _text(value)


def _end_of_definition(grammar: Grammar, text: bytes, node: Node) -> int:
    """Where a macro has misled the grammar, the braces are counted instead."""
    body = node.child_by_field_name("body") if grammar.preprocessed and node.has_error else None
    if body and (height := lines_in_braces(text, body.start_byte)):
        return body.start_point[0] + 1 + height
    return _last_line(node)


def _last_line(node: Node) -> int:
    row, column = node.end_point
    return row + 1 if column else row


def is_quoted(grammar: Grammar, text: bytes, line: int) -> bool:
    """Whether the line lies in a comment or string that began above it."""
    node = root(grammar, text).descendant_for_point_range((line - 1, 0), (line - 1, 0))
    while node:
        is_text = node.type.endswith(("comment", "string", "string_literal"))
        if is_text and node.start_point[0] + 1 < line <= _last_line(node):
            return True
        node = node.parent
    return False


def end_of_comment(grammar: Grammar, text: bytes, offset: int) -> int:
    """Of the one at that offset; the offset itself if there is none."""
    node = root(grammar, text).descendant_for_byte_range(offset, offset + 1)
    around = (node, node.parent) if node else ()
    return max([offset, *(n.end_byte for n in around if n and n.type.endswith("comment"))])


def is_out_of_line(grammar: Grammar, text: bytes, start: int, end: int) -> bool:
    """Whether those lines of an indented language hold an error, or a stray indent."""
    stack = [root(grammar, text)]
    while stack:
        node = stack.pop()
        begins = node.start_point[0] + 1 >= start and _begins_statement(grammar, node)
        if node.is_error or (begins and _misaligned(node)):
            return True
        if node.has_error or node.start_point[0] != node.end_point[0]:
            stack += [
                child
                for child in node.named_children
                if child.start_point[0] < end and child.end_point[0] + 1 >= start
            ]
    return False


def find_tokens(grammar: Grammar, text: bytes, start: int, end: int) -> list[Token] | None:
    """The tokens on those lines; None where indentation matters and could not be read."""
    tokens = []
    pending: int | None = None
    for node, depth in _walk(grammar, root(grammar, text), start - 1, end - 1):
        if grammar.indented and node.is_error:
            return None
        pending = pending if depth is None else depth
        is_token = node.type in _VERBATIM or not node.child_count
        if (
            is_token
            and node.type != "line_continuation"
            and (words := _token_text(node, start, end))
        ):
            tokens.append(Token(words, pending))
            pending = None
    return tokens


def _walk(grammar: Grammar, top: Node, first: int, last: int) -> Iterator[tuple[Node, int | None]]:
    stack = [(top, 0)]
    while stack:
        node, depth = stack.pop()
        kind = node.type
        begins = node.start_point[0] >= first and _begins_statement(grammar, node)
        yield node, (depth + _misaligned(node) if grammar.indented else 0) if begins else None
        if kind not in _VERBATIM:
            depth += kind == "block"
            stack += [
                (child, depth)
                for child in reversed(node.children)
                if child.start_point[0] <= last and child.end_point[0] >= first
            ]


def _begins_statement(grammar: Grammar, node: Node) -> bool:
    """Where a line end can end a statement, moving one changes more than white space."""
    if grammar.indented and node.type in ("for_in_clause", "if_clause", "with_clause"):
        return False
    endings = ("_statement", "_definition", "_clause") if grammar.indented else ("_statement",)
    return node.type.endswith(endings) or node.type == "preproc_arg"


def _misaligned(node: Node) -> int:
    """The grammar forgives a statement that is out of line with the one before. We do not."""
    earlier = node.prev_named_sibling
    while earlier and earlier.type == "comment":
        earlier = earlier.prev_named_sibling
    if not earlier or node.type.endswith("_clause") or earlier.end_point[0] == node.start_point[0]:
        return 0
    return 1000 * (node.start_point[1] - earlier.start_point[1])


def _token_text(node: Node, start: int, end: int) -> bytes:
    text = node.text or b""
    if node.type == "jsx_text" and b"\n" not in text:
        return re.sub(rb"\s+", b" ", text)
    if b"\n" not in text:
        return text.rstrip()
    row = node.start_point[0] + 1
    lines = [line.rstrip() for line in text.split(b"\n")[max(0, start - row) : end - row + 1]]
    if node.type == "jsx_text":
        return b" ".join(b" ".join(lines).split())
    if node.type.endswith("comment"):
        return b"\n".join(line.lstrip() for line in lines if line)
    if not _sheds_its_margin(node):
        return b"\n".join(filter(None, lines))
    opening = lines[:1] if row >= start else []
    return b"\n".join(opening + dedented([line for line in lines[len(opening) :] if line]))


def is_docstring(node: Node) -> bool:
    parent = node.parent if node.type == "string" else None
    return parent is not None and parent.type == "expression_statement" and parent.child_count == 1


def _sheds_its_margin(node: Node) -> bool:
    """A docstring, the body of a macro, or a text block in Java."""
    if node.type == "string_literal":
        return _text(node).startswith('"""')
    alone = node.parent is not None and node.parent.type == "expression_statement"
    return alone or node.type == "preproc_arg"


def dedented(lines: list[bytes]) -> list[bytes]:
    first, last = min(lines, default=b""), max(lines, default=b"")
    margin = len(first) - len(first.lstrip())
    while first[:margin] != last[:margin]:
        margin -= 1
    return [line[margin:] for line in lines] if margin else lines
