"""Statements outside a symbol's own lines that go to define it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from attic.freshness.code import syntax
from attic.freshness.code.grammar import DECLARATION, FUNCTION, VALUE, Grammar
from attic.freshness.code.normal_form import spelling
from attic.freshness.code.source import Source, Span, within

if TYPE_CHECKING:
    from tree_sitter import Node

_NAMES = ("identifier", "preproc_arg", "constant", "_variable", "variable_name")
_SELF = ("self", "cls", "this", "Self", "static")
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
        if node and node.type.endswith(_NAMES) and not within((line, line), own):
            yield node


def _change_through(source: Source, symbol: str, use: Node) -> Node | None:
    """The statement that assigns to the value or alters it, if this use is in one."""
    grammar = source.grammar
    assert grammar
    owner = symbol.rpartition(".")[0]
    target = use.parent if use.parent and use.parent.type == "navigation_suffix" else use
    parent = target.parent
    if parent and parent.type == "preproc_call":
        return parent if (parent.text or b"").startswith(b"#undef") else None
    is_shared = not owner or _is_static(source, symbol)
    if parent and _is_member(grammar, target, parent):
        # `Pool.SIZE` is the member. `self.size` is each instance's own, and `x.SIZE` another's.
        holder = (parent.children[0].text or b"").decode(errors="replace")
        if holder != owner.rpartition(".")[2] and not (owner and is_shared and holder in _SELF):
            return None
        target, parent = parent, parent.parent
    elif (not is_shared and _in_a_function(source, use)) or _is_local(source, use):
        return None
    while (
        parent
        and _is_part(grammar, parent)
        and (parent.children[0] == target or "list" in parent.type)
    ):
        target, parent = parent, parent.parent
    if parent and _alters(grammar, parent, target, use):
        return parent
    return _given_to_a_mutator(parent, target)


def _is_static(source: Source, symbol: str) -> bool:
    name = symbol.rpartition(".")[2]
    start, end = source.names[symbol][0]
    before = b" ".join(source.lines[start - 1 : end]).partition(name.encode())[0]
    return name.isupper() or name.startswith("@@") or re.search(rb"\bstatic\b", before) is not None


def _is_member(grammar: Grammar, name: Node, parent: Node) -> bool:
    is_last = parent.child_count > 1 and parent.children[-1] == name
    return is_last and parent.type in grammar.parts and "list" not in parent.type


def _is_part(grammar: Grammar, node: Node) -> bool:
    """Swift's grammar takes a subscript for a call."""
    is_call = node.type in grammar.calls and node.children[-1].type in grammar.arguments
    return node.type in grammar.parts or (is_call and (node.children[-1].text or b"")[:1] == b"[")


def _alters(grammar: Grammar, node: Node, target: Node, use: Node) -> bool:
    field, is_first = node.child_by_field_name, node.children[0] == target
    if node.type in grammar.assignments:
        return is_first
    if node.type in grammar.calls and is_first:
        method = field("name") or field("method") or (target.children or [use])[-1]
        return method != use and _MUTATOR.match((method.text or b"").lstrip(b".")) is not None
    marks = {each.type for each in node.children[:3]}
    is_appended_to = is_first and "<<" in marks and use.type in ("constant", "class_variable")
    return (
        node.type in grammar.changes
        or is_appended_to
        or not marks.isdisjoint(("++", "--", "delete"))
    )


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
    if use.type == "variable_name":  # PHP's functions see no variable from outside
        return True
    text, name = function.text or b"", re.escape(use.text or b"")
    parameters = function.child_by_field_name("parameters")
    if parameters and re.search(rb"[(,]\s*%b\b" % name, parameters.text or b""):
        return True
    if source.grammar.indented:
        binds = re.search(rb"(?m)^\s*%b\s*(?::.*)?=(?!=)" % name, text)
        return bool(binds) and not re.search(rb"\bglobal\b.*\b%b\b" % name, text)
    return (
        re.search(rb"\b(?:let|const|var|val|auto|mut)\s+%b\b|\b%b\s*:=" % (name, name), text)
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
