"""Symbols and tokens, through tree-sitter. Lines count from 1."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from attic.freshness.code.grammar import (
    DECLARATION,
    FUNCTION,
    NAMESPACE,
    PACKAGE,
    SCOPE,
    TYPE,
    VALUE,
    Grammar,
)
from attic.freshness.code.languages import load_language
from attic.freshness.code.naming import plain_name, text_of
from attic.freshness.code.preprocessing import lines_in_braces, without_preprocessor

if TYPE_CHECKING:
    from tree_sitter import Node, Tree

_CONFLICT_MARKER = rb"(?m)^(?:[<>|]{7}(?: .*)?|={7})$"
_DEEPEST = 400


class Symbol(NamedTuple):
    name: str
    """With what it is inside, as in `Pool.open`."""
    kind: str
    start: int
    end: int
    namespace: str = ""
    """With its last dot. People write it before the name only now and then."""


class Token(NamedTuple):
    text: bytes
    depth: int | None
    """Set where a statement begins: in an indented language, how many blocks deep.

    Where spacing matters, every token has its depth in the tree.
    """


@lru_cache(maxsize=4)  # a tree is many times the size of its text
def _parse(grammar: Grammar, text: bytes) -> Tree:
    from tree_sitter import Parser

    if b"<<<<<<<" in text:
        # A conflict in one function must not hide the others.
        text = re.sub(_CONFLICT_MARKER, lambda marker: b" " * len(marker[0]), text)
    return Parser(load_language(grammar)).parse(grammar.prepare(text) if grammar.prepare else text)


def root(grammar: Grammar, text: bytes) -> Node:
    return _parse(grammar, text).root_node


def has_errors(grammar: Grammar, text: bytes) -> bool:
    return root(grammar, text).has_error


def find_symbols(grammar: Grammar, text: bytes) -> list[Symbol]:
    """In the order of the file. Overloads share a name, as do the parts of a type."""
    found = _told_apart(list(_symbols(grammar, text)))
    # A prototype gives way to its definition, and a field to the method of the same name.
    rank = {DECLARATION: 0, VALUE: 1}
    best: dict[str, int] = {}
    for symbol in found:
        best[symbol.name] = max(best.get(symbol.name, 0), rank.get(symbol.kind, 2))
    return [s for s in found if grammar.keeps_namesakes or rank.get(s.kind, 2) == best[s.name]]


def _symbols(grammar: Grammar, text: bytes) -> Iterator[Symbol]:
    holds_definition, package = re.compile(grammar.nested).search, ""
    barren = grammar.barren | _one_token(grammar)
    if grammar.preprocessed:
        text = without_preprocessor(text)
    stack = [(root(grammar, text), "", "", False, 0)]
    while stack:
        node, space, prefix, local, depth = stack.pop()
        kind = grammar.kinds.get(node.type)
        kind = kind and _kind(grammar, node, kind, local)
        if kind and (defined := grammar.defines(node, kind)):
            name, kind, _ = defined[0]
            if kind == PACKAGE:
                package = name and f"{name}."
            elif kind == NAMESPACE:
                space = f"{space}{name}."
            else:
                for each in defined if kind != SCOPE else ():
                    lines = _first_line(grammar, each.node), _end(grammar, text, each.node)
                    yield Symbol(prefix + each.name, each.kind, *lines, package + space)
                prefix = prefix if kind == DECLARATION else f"{prefix}{name}."
                local = kind == FUNCTION or (local and kind != TYPE)
        elif node.type in grammar.function_values or node.type in grammar.bodies:
            local = node.type != "class"
        elif node.type == "enum_body":  # a TypeScript member with no value has no node of its own
            for member in node.children_by_field_name("name"):
                row = member.start_point[0] + 1
                yield Symbol(prefix + plain_name(member), VALUE, row, row)
        if depth < _DEEPEST and node.type not in barren:
            stack += [
                (child, space, prefix, local, depth + 1)
                for child in reversed(node.named_children)
                if child.named_child_count
                and (not local or holds_definition(text, child.start_byte, child.end_byte))
            ]


def _told_apart(symbols: list[Symbol]) -> list[Symbol]:
    """Where two namespaces of one file define the same name, theirs become part of it."""
    spaces: dict[str, set[str]] = {}
    for each in symbols:
        spaces.setdefault(each.name.partition(".")[0], set()).add(each.namespace)
    return [
        each._replace(name=each.namespace + each.name, namespace="")
        if len(spaces[each.name.partition(".")[0]]) > 1
        else each
        for each in symbols
    ]


@cache
def _one_token(grammar: Grammar) -> frozenset[str]:
    comments = {"comment", "line_comment", "block_comment", "documentation_comment"}
    return grammar.strings | grammar.literals | grammar.verbatim | comments


def _kind(grammar: Grammar, node: Node, kind: str, local: bool) -> str | None:
    """None where the node turns out to define nothing that can be cited."""
    field = node.child_by_field_name
    if kind in (VALUE, DECLARATION):
        value = field("value") or field("right")
        if value and value.type in grammar.function_values:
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


def _first_line(grammar: Grammar, node: Node) -> int:
    while (parent := node.parent) and parent.type in grammar.wrappers:
        node = parent
    if parent and (_is_counted(node) or _is_ungrouped(node, parent)):
        node = parent
    first, earlier = node, node.prev_named_sibling
    while earlier:
        is_preamble = grammar.preamble and re.match(grammar.preamble, earlier.text or b"")
        if is_preamble or earlier.type in grammar.decorators:
            first = earlier
        elif not earlier.type.endswith("comment"):
            break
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
    return not value or "iota" in text_of(value)


def _end(grammar: Grammar, text: bytes, node: Node) -> int:
    """Where a macro has misled the grammar, the braces are counted instead."""
    body = node.child_by_field_name("body") if grammar.preprocessed and node.has_error else None
    if body and (height := lines_in_braces(text, body.start_byte)):
        return body.start_point[0] + 1 + height
    last = _last_line(node)
    while "heredoc_body" in grammar.strings and (below := _heredoc_below(grammar, text, last)):
        last = _last_line(below)
    return last


def _heredoc_below(grammar: Grammar, text: bytes, line: int) -> Node | None:
    """Ruby's lies after the statement that it belongs to."""
    node = root(grammar, text).descendant_for_point_range((line, 0), (line, 1))
    while node and node.type != "heredoc_body":
        node = node.parent
    return node if node and _last_line(node) > line else None


def _last_line(node: Node) -> int:
    row, column = node.end_point
    return row + 1 if column else row


def is_quoted(grammar: Grammar, text: bytes, line: int) -> bool:
    """Whether the line lies in a comment or string that began above it."""
    node = root(grammar, text).descendant_for_point_range((line - 1, 0), (line - 1, 0))
    while node:
        is_text = node.type.endswith(("comment", "string", "string_literal"))
        is_text = is_text or node.type in grammar.strings
        if is_text and node.start_point[0] + 1 < line <= _last_line(node):
            return True
        node = node.parent
    return False


def is_foreign(grammar: Grammar, text: bytes, offset: int) -> bool:
    """Whether that byte is in another language, as the markup around PHP is."""
    node = root(grammar, text).descendant_for_byte_range(offset, offset + 1)
    return node is not None and node.type in grammar.foreign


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
        is_token = node.type in _one_token(grammar) or not node.child_count
        if (
            is_token
            and node.type != "line_continuation"
            and (words := _token_text(grammar, node, start, end))
        ):
            tokens.append(Token(words, pending))
            pending = None
    return tokens


def _walk(grammar: Grammar, top: Node, first: int, last: int) -> Iterator[tuple[Node, int | None]]:
    stack = [(top, 0)]
    while stack:
        node, depth = stack.pop()
        kind = node.type
        if grammar.spacing_matters:
            yield node, depth
        elif node.start_point[0] >= first and _begins_statement(grammar, node):
            yield node, depth + _misaligned(node) if grammar.indented else 0
        else:
            yield node, None
        if kind not in _one_token(grammar):
            depth += grammar.spacing_matters or kind == "block"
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


def _token_text(grammar: Grammar, node: Node, start: int, end: int) -> bytes:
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
    alone = node.parent is not None and node.parent.type == "expression_statement"
    if not (alone or node.type == "preproc_arg" or sheds_its_margin(grammar, node)):
        return b"\n".join(filter(None, lines))
    opening = lines[:1] if row >= start else []
    return b"\n".join(opening + dedented([line for line in lines[len(opening) :] if line]))


def is_docstring(node: Node) -> bool:
    parent = node.parent if node.type == "string" else None
    return parent is not None and parent.type == "expression_statement" and parent.child_count == 1


def sheds_its_margin(grammar: Grammar, node: Node) -> bool:
    return grammar.sheds_margin is not None and grammar.sheds_margin(node)


def dedented(lines: list[bytes]) -> list[bytes]:
    first, last = min(lines, default=b""), max(lines, default=b"")
    margin = len(first) - len(first.lstrip())
    while first[:margin] != last[:margin]:
        margin -= 1
    return [line[margin:] for line in lines] if margin else lines
