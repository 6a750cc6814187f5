"""The scopes around a place, in a language with a grammar."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile
from typing import TYPE_CHECKING

from attic.freshness.code import syntax
from attic.freshness.code.grammar import FUNCTION, NAMESPACE, PACKAGE, Grammar
from attic.freshness.code.grammar import MODULE as NAMED_MODULE
from attic.freshness.code.normal_form import spelling
from attic.freshness.code.scopes import CONDITION, KEY, MODULE, NAME, POSITION, Chain, Scope, scope

if TYPE_CHECKING:
    from tree_sitter import Node

_SHORT_CIRCUITS = ("&&", "||", "??", "?:", "and", "or")
_MODULES = (NAMED_MODULE, NAMESPACE, PACKAGE)
_MOST_IN_A_HEADING = 12


def tree_scopes(grammar: Grammar, text: bytes, offset: int) -> Chain | None:
    """None where a syntax error leaves no telling."""
    node = syntax.root(grammar, text).descendant_for_byte_range(offset, offset + 1)
    path: list[Node] = []
    while node:
        path.insert(0, node)
        node = node.parent
    if any(each.is_error for each in path):
        return None
    found = [*_build_constraint(text)]
    for place, (outer, inner) in enumerate(pairwise(path)):
        # In `... end if ready`, the body comes first.
        is_inside = outer.start_byte < offset or (
            outer.type in grammar.conditions and inner == outer.child_by_field_name("body")
        )
        if is_inside and (around := _scope(grammar, outer, path[place + 1 :])):
            found.append(around)
        found += _attributes(inner, offset)
        found += _position(grammar, outer, inner)
    return tuple(next(same) for _, same in groupby(found, key=lambda each: each.label))


def _scope(grammar: Grammar, node: Node, inside: list[Node]) -> Scope | None:
    kind, heading = (
        _control(grammar, node, inside)
        or _call(grammar, node, inside)
        or _holder(grammar, node, inside[0])
    )
    return scope(kind, heading, node.start_point[0] + 1) if kind else None


def _control(grammar: Grammar, node: Node, inside: list[Node]) -> tuple[str, bytes] | None:
    kind, child = node.type, inside[0]
    if kind in grammar.ifs and _is_alternative(node, child):
        # Each `else if` has a condition of its own, however many stand before it.
        chained = [
            each.type in grammar.ifs or each.type.endswith("if_clause") for each in inside[:2]
        ]
        if chained[0] or (child.type == "else_clause" and chained[-1]):
            return CONDITION, b"else"
        return CONDITION, b"else" + _heading(grammar, node, child)
    if kind == "else_clause" and node.parent and node.parent.type in grammar.ifs:
        return None
    if kind in grammar.choices:
        operands = [each for each in node.named_children if not each.is_extra]
        test = node.child_by_field_name("condition") or operands[1]
        branch = sum(each.end_byte <= child.start_byte for each in operands)
        return CONDITION, b"%d%b" % (branch, spelling(grammar, test))
    if kind in grammar.ifs or kind in grammar.conditions:
        return CONDITION, _heading(grammar, node, child)
    if kind in grammar.blocks:
        return NAME, _heading(grammar, node, child)
    operator = node.child_by_field_name("operator") or node.child_by_field_name("op")
    if operator and operator.type in _SHORT_CIRCUITS:
        return (CONDITION, operator.type.encode()) if child != node.children[0] else None
    return _in_a_macro(node) if kind == "token_tree" else None


def _is_alternative(node: Node, child: Node) -> bool:
    if alternatives := node.children_by_field_name("alternative"):
        return child in alternatives
    return any(each.type == "else" and each.end_byte <= child.start_byte for each in node.children)


def _heading(grammar: Grammar, node: Node, child: Node) -> bytes:
    """What stands before the body; only its keyword, for a place in the heading itself."""
    body = node.child_by_field_name("consequence") or node.child_by_field_name("body")
    types = [each.type for each in node.children]

    def is_before_the_body(part: Node) -> bool:
        is_branch = not body and part.is_named and part.type in grammar.conditions
        return not (
            part == body or is_branch or part.type.endswith((":", "=>", "->", "{", "block"))
        )

    if not body and types[1:2] == ["("] and ")" in types:
        parts = node.children[: types.index(")") + 1]
    else:
        parts = list(takewhile(is_before_the_body, node.children)) or node.children[1:2]
    parts += [each for each in node.children_by_field_name("condition") if each not in parts]
    parts = [each for each in parts if not each.is_extra]
    return b"".join(spelling(grammar, each) for each in (parts[:1] if child in parts else parts))


def _in_a_macro(node: Node) -> tuple[str, bytes] | None:
    """Rust leaves a macro's arguments unparsed, so a block is known by the tokens before it."""
    if node.children[0].type != "{" or not node.parent or node.parent.type != "token_tree":
        return None
    words: list[bytes] = []
    before = node.prev_sibling
    while before and len(words) < _MOST_IN_A_HEADING:
        if (word := before.text or b"") in b";,({[" or word.startswith(b"{"):
            break
        words.insert(0, b"" if before.is_extra else re.sub(rb"\W", b"", word) or word)
        before = before.prev_sibling
    return CONDITION if {b"if", b"else", b"=>"} & {*words} else NAME, b"".join(words)


def _holder(grammar: Grammar, node: Node, child: Node) -> tuple[str, bytes]:
    kind, field, parent = node.type, node.child_by_field_name, node.parent
    if kind in grammar.closures:
        return NAME, b"function"
    if kind in grammar.keyed and child != node.children[0]:
        name = field("pattern") or node.children[0]
        is_variable = "declarat" in kind or "assignment" in kind
        return NAME if is_variable else KEY, (name.text or b"").strip(b"'\":")
    if (defined := grammar.kinds.get(kind)) and (found := grammar.defines(node, defined)):
        heading = found[0].name.encode() + _distinction(grammar, node, defined)
        return MODULE if defined in _MODULES else NAME, heading
    is_argument = child == field("arguments") or child.type in grammar.arguments
    if is_argument or (kind == "macro_invocation" and child.type == "token_tree"):
        return NAME, _callee(grammar, node, child)
    if kind == "jsx_element" and (tag := node.children[0].child_by_field_name("name")):
        return NAME, tag.text or b""
    if kind == "dictionary_literal" and child in node.children_by_field_name("value"):
        keys = [k for k in node.children_by_field_name("key") if k.end_byte <= child.start_byte]
        return KEY, b"".join(key.text or b"" for key in keys[-1:])
    is_listed = parent and parent.type in grammar.lists
    if kind in grammar.records and parent and is_listed and not _has_a_key(grammar, parent):
        # One of many like it, which its first entry tells apart.
        first = next((each for each in node.named_children if not each.is_extra), node)
        return NAME, spelling(grammar, first)[:100]
    return "", b""


def _has_a_key(grammar: Grammar, entry: Node) -> bool:
    return entry.type in grammar.keyed and entry.child_count > 1


def _distinction(grammar: Grammar, node: Node, kind: str) -> bytes:
    """What tells a definition from its namesakes: a trait, a receiver, an overload's parameters."""
    parts = [
        each for name in sorted(grammar.qualifiers) for each in node.children_by_field_name(name)
    ]
    parts += [each for each in node.named_children if each.type in grammar.qualifiers]
    if grammar.overloads and kind == FUNCTION and node.parent:
        name = _name_of(node)
        others = (each for each in node.parent.named_children if each.type == node.type)
        if sum(_name_of(each) == name for each in others) > 1:
            parts += [each for each in node.named_children if "parameter" in each.type]
    return b"".join(spelling(grammar, each) for each in parts)


def _name_of(node: Node) -> bytes | None:
    name = node.child_by_field_name("name")
    return name.text if name else None


def _callee(grammar: Grammar, call: Node, arguments: Node) -> bytes:
    """With a first argument that is a string, as in `describe("the pool", ...)`."""
    first: Node | None = arguments
    while first and (first == arguments or first.type.endswith(("argument", "arguments"))):
        first = next((each for each in first.named_children if not each.is_extra), None)
    is_titled = first is not None and first.type in grammar.strings
    return _last_word(call, arguments) + (spelling(grammar, first) if first and is_titled else b"")


def _last_word(call: Node, part: Node) -> bytes:
    before = (call.text or b"")[: part.start_byte - call.start_byte]
    return b"".join(re.findall(rb"\w+", before[-100:])[-1:])


def _call(grammar: Grammar, node: Node, inside: list[Node]) -> tuple[str, bytes] | None:
    """For a block that follows a call, as in `context "when empty" do`: all that leads up to it."""
    path = inside[:2] if inside[0].type in grammar.arguments else inside[:1]
    if node.type not in grammar.calls or path[-1].type not in grammar.trailing_blocks:
        return None
    if node.type in grammar.kinds and grammar.defines(node, grammar.kinds[node.type]):
        return None
    block = path[-1]
    parts = [
        p for each in (node, *path[:-1]) for p in each.children if p.end_byte <= block.start_byte
    ]
    if any(re.search(rb"\{|\bdo\b", each.text or b"") for each in parts):
        return NAME, _last_word(node, block)  # an edit in another block must not rename this one
    return NAME, b"".join(spelling(grammar, each) for each in parts if not each.is_extra)


def _build_constraint(text: bytes) -> Iterator[Scope]:
    for found in re.finditer(rb"(?m)^(?://go:build .*|#!\[cfg\(.*)", text[:4000]):
        yield scope(CONDITION, found[0], text.count(b"\n", 0, found.start()) + 1)


def _attributes(node: Node, offset: int) -> Iterator[Scope]:
    """Rust's `#[cfg(...)]` stands beside what it switches off, not around it."""
    above = node.prev_named_sibling
    while above and (above.type == "attribute_item" or above.is_extra):
        if (words := above.text or b"").startswith(b"#[cfg(") and above.end_byte <= offset:
            yield scope(CONDITION, words.replace(b",", b""), above.start_point[0] + 1)
        above = above.prev_named_sibling


def _position(grammar: Grammar, outer: Node, member: Node) -> Iterator[Scope]:
    """For a member that counts on from those above it: from which value, and how far."""
    if outer.type in grammar.enumerations and _is_numbered(grammar, outer):
        members = [each for each in outer.named_children if each.type in grammar.enumerators]
        later = [each for each in members if each.end_byte > member.start_byte]
        if (
            not later
            or not member.is_named
            or (member.type in grammar.kinds and member != later[0])
        ):
            return
        member = later[0]
    elif grammar.indented and outer.type == "block" and _is_auto(member):
        members = [each for each in outer.named_children if _value(each)]
    else:
        return
    if _is_counted(member):
        above = members[: members.index(member) + 1]
        given = [each for each in above if not _is_counted(each)][-1:]
        start = above.index(given[0]) if given and member.type != "const_spec" else 0
        values = [value for each in above[start:] if (value := _value(each))]
        heading = b"%d" % sum(map(_count, above[start:])) + b"".join(
            spelling(grammar, v) for v in values
        )
        yield scope(POSITION, heading, above[start].start_point[0] + 1)


def _is_numbered(grammar: Grammar, members: Node) -> bool:
    if not grammar.numbered or not (owner := members.parent):
        return True
    heading = (owner.text or b"")[: members.start_byte - owner.start_byte]
    return re.search(grammar.numbered, heading) is not None


def _count(member: Node) -> int:
    """Swift's `case a, b` is two. Go's `a, b = iota, iota` is one."""
    return len(member.children_by_field_name("name")) or 1 if member.type == "enum_entry" else 1


def _value(member: Node) -> Node | None:
    if member.type == "expression_statement":
        return member.children[0].child_by_field_name("right")
    return member.child_by_field_name("value") or member.child_by_field_name("raw_value")


def _is_auto(member: Node) -> bool:
    value = _value(member)
    return value is not None and value.text in (b"auto()", b"enum.auto()")


def _is_counted(member: Node) -> bool:
    if (value := _value(member)) and _count(member) == 1:
        return _is_auto(member) or re.search(rb"\biota\b", value.text or b"") is not None
    # A Rust variant that holds data has no number to speak of.
    return not (member.type == "enum_variant" and member.child_by_field_name("body"))
