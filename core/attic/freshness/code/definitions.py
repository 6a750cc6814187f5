"""Statements outside a symbol's own lines that go to define it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from attic.freshness.code import syntax
from attic.freshness.code.languages import DECLARATION, FUNCTION, VALUE
from attic.freshness.code.normal_form import spelling
from attic.freshness.code.source import Source, Span, within

if TYPE_CHECKING:
    from tree_sitter import Node

_ASSIGNMENTS = frozenset(
    {
        *("assignment", "augmented_assignment", "assignment_expression", "assignment_statement"),
        *("augmented_assignment_expression", "compound_assignment_expr"),
    }
)
_CHANGES = frozenset({"delete_statement", "update_expression", "inc_statement", "dec_statement"})
_PARTS = frozenset(
    {
        *("subscript", "attribute", "member_expression", "subscript_expression", "field_access"),
        *("index_expression", "selector_expression", "field_expression", "array_access"),
        *("expression_list", "pattern_list", "qualified_identifier"),
    }
)
_CALLS = frozenset({"call", "call_expression", "method_invocation"})
_MUTATOR = re.compile(
    rb"(?i)(?:add|append|clear|delete|discard|emplace|erase|extend|insert|merge|pop|push|put"
    rb"|remove|reverse|set|shift|sort|splice|store|unshift|update)"
)
_TAKES_IT_FIRST = (b"Object.assign", b"Object.defineProperty", b"setattr", b"delete", b"maps.Copy")
_MOST_USES = 2000


class Related(NamedTuple):
    form: bytes
    span: Span


def has_related(source: Source, symbol: str) -> bool:
    """Whether it is the kind of symbol that other statements can go to define."""
    kinds = source.kinds.get(symbol, set())
    is_cpp = source.grammar is not None and source.grammar.package == "cpp"
    return not kinds.isdisjoint((VALUE, DECLARATION, *[FUNCTION] * is_cpp))


def related_to(source: Source, symbol: str) -> list[Related]:
    """Later assignments to a value, and the defaults that a prototype gives a function."""
    if not symbol or not source.grammar or not has_related(source, symbol):
        return []
    is_value = not source.kinds[symbol].isdisjoint((VALUE, DECLARATION))
    found = []
    for use in _uses(source, symbol):
        node = _change_through(source, symbol, use) if is_value else None
        for each in [node] if node else _defaults_beside(use):
            span = each.start_point[0] + 1, each.end_point[0] + 1
            found.append(Related(spelling(source.grammar, each), span))
    return list(dict.fromkeys(found))


def gives_defaults(source: Source, symbol: str) -> bool:
    """Whether the symbol is a prototype with default arguments."""
    declared = [each for each in source.symbols if each.name == symbol and each.kind == DECLARATION]
    return any(
        re.search(rb"\([^;]*=[^;]*\)", source.compact_of(((s.start, s.end),))) for s in declared
    )


def _uses(source: Source, symbol: str) -> Iterator[Node]:
    assert source.grammar
    root, own = syntax.root(source.grammar, source.text), source.names[symbol]
    pattern = rb"(?<![\w$])%b(?![\w$])" % re.escape(symbol.rpartition(".")[2].encode())
    for _, found in zip(range(_MOST_USES), re.finditer(pattern, source.text), strict=False):
        line = source.line_at(found.start())
        node = root.descendant_for_byte_range(*found.span())
        if (
            node
            and node.type.endswith(("identifier", "preproc_arg"))
            and not within((line, line), own)
        ):
            yield node


def _change_through(source: Source, symbol: str, use: Node) -> Node | None:
    """The statement that assigns to the value or alters it, if this use is in one."""
    owner, _, name = symbol.rpartition(".")
    target, parent = use, use.parent
    if parent and parent.type == "preproc_call":
        return parent if (parent.text or b"").startswith(b"#undef") else None
    if parent and parent.type in _PARTS and "list" not in parent.type and _is_last(use, parent):
        # `Pool.SIZE` is the member. `self.size` is each instance's own, and `x.SIZE` another's.
        holder = (parent.children[0].text or b"").decode(errors="replace")
        is_ours = holder == owner.rpartition(".")[2] or (
            owner and name.isupper() and holder in _SELF
        )
        if not is_ours:
            return None
        target, parent = parent, parent.parent
    elif (owner and not name.isupper() and _in_a_function(source, use)) or _is_local(source, use):
        return None
    while (
        parent and parent.type in _PARTS and (parent.children[0] == target or "list" in parent.type)
    ):
        target, parent = parent, parent.parent
    return (
        parent if parent and _alters(parent, target, use) else _given_to_a_mutator(parent, target)
    )


_SELF = ("self", "cls", "this")


def _is_last(use: Node, parent: Node) -> bool:
    return parent.children[-1] == use


def _alters(node: Node, target: Node, use: Node) -> bool:
    if node.type in _ASSIGNMENTS:
        return node.child_by_field_name("left") == target
    if node.type in _CALLS and node.children[0] == target:
        method = node.child_by_field_name("name") or (target.children or [use])[-1]
        return method != use and _MUTATOR.match(method.text or b"") is not None
    return node.type in _CHANGES or node.children[0].type == "delete"


def _given_to_a_mutator(arguments: Node | None, target: Node) -> Node | None:
    call = arguments.parent if arguments and arguments.named_children[:1] == [target] else None
    return call if call and call.children[0].text in _TAKES_IT_FIRST else None


def _in_a_function(source: Source, node: Node) -> Node | None:
    assert source.grammar
    around = node.parent
    while around and source.grammar.kinds.get(around.type) != FUNCTION:
        around = around.parent
    return around


def _is_local(source: Source, use: Node) -> bool:
    """Whether the function around it has a variable or parameter of that name."""
    assert source.grammar
    if not (function := _in_a_function(source, use)):
        return False
    text, name = function.text or b"", re.escape(use.text or b"")
    parameters = function.child_by_field_name("parameters")
    if parameters and re.search(rb"[(,]\s*%b\b" % name, parameters.text or b""):
        return True
    if source.grammar.indented:
        binds = re.search(rb"(?m)^\s*%b\s*(?::.*)?=(?!=)" % name, text)
        return bool(binds) and not re.search(rb"\bglobal\b.*\b%b\b" % name, text)
    return (
        re.search(rb"\b(?:let|const|var|auto|mut)\s+%b\b|\b%b\s*:=" % (name, name), text)
        is not None
    )


def _defaults_beside(use: Node) -> list[Node]:
    """Of a prototype that this use is the name of."""
    declarator = use.parent
    if declarator and declarator.type == "qualified_identifier":
        declarator = declarator.parent
    if not declarator or declarator.type != "function_declarator":
        return []
    parameters = declarator.child_by_field_name("parameters")
    each = parameters.named_children if parameters else []
    return [one for one in each if one.child_by_field_name("default_value")]
