"""The scopes around a place, in a language with a grammar."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile
from typing import TYPE_CHECKING

from attic.freshness.code import languages, syntax
from attic.freshness.code.languages import Grammar
from attic.freshness.code.normal_form import spelling
from attic.freshness.code.scopes import CONDITION, KEY, MODULE, NAME, POSITION, Chain, Scope, scope

if TYPE_CHECKING:
    from tree_sitter import Node

_IF = frozenset({"if_statement", "if_expression"})
_CHOICES = frozenset({"ternary_expression", "conditional_expression"})
_CONDITIONAL = re.compile(
    r"(?:elif|else|while|do|match|case|switch|select|\w+_switch)_(?:statement|expression|clause)$"
    r"|\w+_case$|match_arm|switch_(?:default|rule|block_statement_group)"
)
_OTHER_BLOCKS = re.compile(
    r"(?:\w+_)?(?:for|loop|try|catch|except|finally|with|synchronized|defer|go)_(?:\w+_)?"
    r"(?:statement|expression|clause|loop)$|unsafe_block|async_block|static_initializer"
)
_CLOSURES = frozenset(
    {"arrow_function", "function_expression", "func_literal", "lambda", "lambda_expression"}
    | {"closure_expression"}
)
_KEYED = frozenset(
    {"pair", "keyword_argument", "keyed_element", "field_initializer", "initializer_pair"}
    | {"jsx_attribute", "let_declaration", "short_var_declaration"}
)
_RECORDS = frozenset({"object", "dictionary", "literal_value", "initializer_list"})
_LISTS = frozenset({"array", "list", "literal_element", "initializer_list"})
_ENUMERATIONS = frozenset({"enumerator_list", "enum_variant_list", "enum_body"})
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
        if outer.start_byte < offset and (around := _scope(grammar, outer, path[place + 1 :])):
            found.append(around)
        found += _attributes(inner, offset)
        found += _position(grammar, outer, inner)
    return tuple(next(same) for _, same in groupby(found, key=lambda each: each.label))


def _scope(grammar: Grammar, node: Node, inside: list[Node]) -> Scope | None:
    kind, heading = _control(grammar, node, inside) or _holder(grammar, node, inside[0])
    return scope(kind, heading, node.start_point[0] + 1) if kind else None


def _control(grammar: Grammar, node: Node, inside: list[Node]) -> tuple[str, bytes] | None:
    kind, child = node.type, inside[0]
    if kind in _IF and child in node.children_by_field_name("alternative"):
        # Each `else if` has a condition of its own, however many stand before it.
        chained = [each.type in _IF or each.type == "elif_clause" for each in inside[:2]]
        if chained[0] or (child.type == "else_clause" and chained[-1]):
            return CONDITION, b"else"
        return CONDITION, b"else" + _heading(grammar, node, child)
    if kind == "else_clause" and node.parent and node.parent.type in _IF:
        return None
    if kind in _CHOICES:
        operands = [each for each in node.named_children if not each.is_extra]
        test = node.child_by_field_name("condition") or operands[1]
        branch = sum(each.end_byte <= child.start_byte for each in operands)
        return CONDITION, b"%d%b" % (branch, spelling(grammar, test))
    if kind in _IF or _CONDITIONAL.match(kind):
        return CONDITION, _heading(grammar, node, child)
    if _OTHER_BLOCKS.match(kind) and kind not in ("for_in_clause", "with_clause", "for_clause"):
        return NAME, _heading(grammar, node, child)
    operator = node.child_by_field_name("operator")
    if operator and operator.type in ("&&", "||", "??", "and", "or"):
        return (CONDITION, operator.type.encode()) if child != node.children[0] else None
    return _in_a_macro(node) if kind == "token_tree" else None


def _heading(grammar: Grammar, node: Node, child: Node) -> bytes:
    """What stands before the body; only its keyword, for a place in the heading itself."""
    body = node.child_by_field_name("consequence") or node.child_by_field_name("body")

    def is_before_the_body(part: Node) -> bool:
        return part != body and not part.type.endswith((":", "=>", "->", "{", "block"))

    parts = [each for each in takewhile(is_before_the_body, node.children) if not each.is_extra]
    if node.type == "do_statement":
        parts += node.children_by_field_name("condition")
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
    kind, field = node.type, node.child_by_field_name
    if kind in _CLOSURES:
        return NAME, b"function"
    if kind in _KEYED and child != node.children[0]:
        name = field("pattern") or node.children[0]
        return NAME if "declaration" in kind else KEY, (name.text or b"").strip(b"'\"")
    if (defined := grammar.kinds.get(kind)) and (names := syntax.names_of(grammar, node)):
        trait = field("trait")
        heading = names[0].encode() + (spelling(grammar, trait) if trait else b"")
        return MODULE if defined == languages.MODULE else NAME, heading
    if child == field("arguments") or (kind == "macro_invocation" and child.type == "token_tree"):
        return NAME, _callee(grammar, node, child)
    if kind == "jsx_element" and (tag := node.children[0].child_by_field_name("name")):
        return NAME, tag.text or b""
    if kind in _RECORDS and node.parent and node.parent.type in _LISTS:
        # One of many like it, which its first entry tells apart.
        first = next((each for each in node.named_children if not each.is_extra), node)
        return NAME, spelling(grammar, first)[:100]
    return "", b""


def _callee(grammar: Grammar, call: Node, arguments: Node) -> bytes:
    """With a first argument that is a string, as in `describe("the pool", ...)`."""
    before = (call.text or b"")[: arguments.start_byte - call.start_byte]
    name = b"".join(re.findall(rb"\w+", before[-100:])[-1:])
    first = next((each for each in arguments.named_children if not each.is_extra), None)
    return name + (spelling(grammar, first) if first and first.type in syntax.STRINGS else b"")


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
    if outer.type in _ENUMERATIONS or (outer.type, member.type) == _GO_CONSTANT:
        members = [each for each in outer.named_children if _is_member(each)]
        later = [each for each in members if each.end_byte > member.start_byte]
        if not later or not member.is_named or member.type == "enum_body_declarations":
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
        heading = b"%d" % (len(above) - start) + b"".join(spelling(grammar, v) for v in values)
        yield scope(POSITION, heading, above[start].start_point[0] + 1)


_GO_CONSTANT = ("const_declaration", "const_spec")


def _is_member(node: Node) -> bool:
    others = ("attribute_item", "enum_body_declarations")
    return not node.is_extra and node.type not in others and not node.type.startswith("preproc")


def _value(member: Node) -> Node | None:
    if member.type == "expression_statement":
        return member.children[0].child_by_field_name("right")
    return member.child_by_field_name("value")


def _is_auto(member: Node) -> bool:
    value = _value(member)
    return value is not None and value.text in (b"auto()", b"enum.auto()")


def _is_counted(member: Node) -> bool:
    if value := _value(member):
        return _is_auto(member) or re.search(rb"\biota\b", value.text or b"") is not None
    # A Rust variant that holds data has no number to speak of.
    return not (member.type == "enum_variant" and member.child_by_field_name("body"))
