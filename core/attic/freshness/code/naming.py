"""The names that a definition gives, for the table of languages. Parts are joined by dots."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from attic.freshness.code.grammar import (
    DECLARATION,
    EXTENSION,
    FUNCTION,
    SCOPE,
    TYPE,
    VALUE,
    Definition,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_MACRO_HEADING = rb"[A-Z][A-Z0-9_]{3,}\(\w+(?:,\s*\w+)*\)(?=\s*\{)"
"""`TEST(Pool, Drains) {` is named `TEST.Pool.Drains`."""
_RUBY_ATTRIBUTES = r"[cm]?attr_(?:reader|writer|accessor)|class_attribute"
_RUBY_MACROS = {
    **dict.fromkeys(("alias_method", "define_method", "scope", "task"), FUNCTION),
    **dict.fromkeys(("belongs_to", "has_one", "has_many", "enum"), VALUE),
    "namespace": SCOPE,
}
"""Each defines its first argument."""


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _all(names: Iterable[str], kind: str, node: Node) -> list[Definition]:
    return [Definition(name, kind, node) for name in names if name]


def _children(node: Node | None, *types: str) -> list[Node]:
    return [each for each in node.children if each.type in types] if node else []


def _own_name(node: Node) -> str:
    return text_of(node.child_by_field_name("name"))


def _dotted(name: str) -> str:
    """Of a type or namespace, without its arguments."""
    return ".".join(re.findall(r"\w+", re.sub(r"(?s)<.*>", "", name)))


def _in_an_interface(node: Node, kind: str) -> str:
    owner = node.parent.parent if node.parent and kind in (FUNCTION, VALUE) else None
    return DECLARATION if _children(owner, "interface") else kind


def by_fields(node: Node, kind: str) -> list[Definition]:
    """Several for `int a, b;` or `a, b = pair`."""
    fields = ("name", "declarator", "property", "key", "left")
    parts = next(filter(None, map(node.children_by_field_name, fields)), [])
    if parts and parts[0].type.endswith(("pattern", "pattern_list")):
        parts = [each.child_by_field_name("value") or each for each in parts[0].named_children]
    return _all(map(plain_name, parts), kind, node)


def plain_name(part: Node) -> str:
    while part.type.endswith("declarator") and part.named_children:
        inner = part.child_by_field_name("declarator") or part.child_by_field_name("name")
        part = inner or part.named_children[-1]
    name = text_of(part).strip("'\"")
    if not name.isidentifier():
        name = name.replace("::", ".")
        if "operator" in name:
            return "".join(name.split())
        name = re.sub(r"<.*>|^&(?:'\w+ )?(?:mut )?|\.prototype\b|^(?:module\.)?exports\.", "", name)
    return name if re.fullmatch(r"[\w$#~.]+", name) else ""


def go(node: Node, kind: str) -> list[Definition]:
    receiver = text_of(node.child_by_field_name("receiver"))
    owner = re.search(r"(\w+)\s*(?:\[.*\])?\s*,?\s*\)$", receiver, re.DOTALL)
    prefix = f"{owner[1]}." if owner else ""
    return [each._replace(name=prefix + each.name) for each in by_fields(node, kind)]


def rust(node: Node, kind: str) -> list[Definition]:
    if node.type == "impl_item":
        return _all(map(plain_name, node.children_by_field_name("type")), kind, node)
    return by_fields(node, kind)


def c(node: Node, kind: str) -> list[Definition]:
    if call := re.match(_MACRO_HEADING, node.text or b""):
        return _all([".".join(re.findall(r"\w+", call[0].decode()))], kind, node)
    return by_fields(node, kind)


def c_sharp(node: Node, kind: str) -> list[Definition]:
    field, names = node.child_by_field_name, [_dotted(_own_name(node))]
    if variables := _children(node, "variable_declaration"):
        names = [_own_name(each) for each in _children(variables[0], "variable_declarator")]
    elif node.type.endswith("operator_declaration"):
        names = ["operator" + (text_of(field("operator")) or _dotted(text_of(field("type"))))]
    elif node.type == "indexer_declaration":
        names = ["this[]"]
    elif node.type == "destructor_declaration":
        names = [f"~{names[0]}"]
    found = _all(names, _in_an_interface(node, kind), node)
    for parameters in (
        _children(node, "parameter_list") if node.type == "record_declaration" else ()
    ):
        for each in _children(parameters, "parameter"):
            found += _all([f"{names[0]}.{_own_name(each)}"], VALUE, each)
    return found


def ruby(node: Node, kind: str) -> list[Definition]:
    if node.type == "call":
        return _ruby_macro(node)
    if left := node.child_by_field_name("left"):
        targets = left.named_children if left.type == "left_assignment_list" else [left]
        constants = [each for each in targets if each.type in ("constant", "scope_resolution")]
        names = [_dotted(text_of(each)) for each in constants]
        names += [text_of(t) for t in targets if t.type in ("class_variable", "global_variable")]
        return _all(names, kind, node)
    if kind == TYPE:
        body = node.child_by_field_name("body")
        inside = {each.type for each in body.named_children if not each.is_extra} if body else None
        only_wraps = inside and inside <= {"class", "module"}
        return _all([_dotted(_own_name(node))], EXTENSION if only_wraps else kind, node)
    return _all([_own_name(node).lstrip(":")], kind, node)


def _ruby_macro(call: Node) -> list[Definition]:
    field = call.child_by_field_name
    if field("receiver") or not (arguments := field("arguments")):
        return []
    macro = text_of(field("method"))
    is_attribute = re.fullmatch(_RUBY_ATTRIBUTES, macro)
    # In Rails' routes, `scope :api do` defines nothing.
    if not is_attribute and (macro not in _RUBY_MACROS or (macro == "scope" and field("block"))):
        return []
    given = [each for each in arguments.named_children if not each.is_extra]
    given = given if is_attribute else [e.child_by_field_name("key") or e for e in given[:1]]
    names = [
        text_of(each).strip(":'\"").replace(":", ".")
        for each in given
        if each.type in ("simple_symbol", "hash_key_symbol", "string")
    ]
    plain = [name for name in names if re.fullmatch(r"[\w.-]+[?!=]?", name)]
    return _all(plain, _RUBY_MACROS.get(macro, VALUE), call)


def php(node: Node, kind: str) -> list[Definition]:
    """A property keeps its `$`, since a method may have the same name."""
    if node.type == "namespace_definition":
        return [Definition(_dotted(_own_name(node)), kind, node)]
    if node.type == "function_call_expression":
        return _all(re.findall(r"""^\\?define\(\s*['"](\w+)['"]""", text_of(node)), kind, node)
    elements = _children(node, "const_element", "property_element")
    names = [text_of(part) for e in elements for part in _children(e, "name", "variable_name")[:1]]
    found = _all(names or [_own_name(node)], _in_an_interface(node, kind), node)
    for each in _children(node.child_by_field_name("parameters"), "property_promotion_parameter"):
        found += _all([_own_name(each)], VALUE, each)
    return found


def kotlin(node: Node, kind: str) -> list[Definition]:
    if node.type == "class_parameter" and not _children(node, "val", "var"):
        return []
    holders = _children(node, "variable_declaration")
    for several in _children(node, "multi_variable_declaration"):
        holders += _children(several, "variable_declaration")
    names = [
        text_of(name).strip("`")
        for each in holders or [node]
        for name in _children(each, "identifier", "qualified_identifier")[:1]
    ]
    if dots := _children(node, "."):  # `fun String.slug()` is `String.slug`
        receiver = _dotted(text_of(dots[0].prev_named_sibling))
        names = [f"{receiver}.{name}" for name in names] if receiver else names
    unnamed = {"companion_object": "Companion", "secondary_constructor": "constructor"}
    return _all(names or [unnamed.get(node.type, "")], _in_an_interface(node, kind), node)


def swift(node: Node, kind: str) -> list[Definition]:
    names = [_own_name(node)]
    if keywords := _children(node, "init", "deinit", "subscript"):
        names = [keywords[0].type]
    elif node.type in ("enum_entry", "macro_declaration"):
        names = [text_of(each) for each in _children(node, "simple_identifier")]
    elif patterns := _children(node, "pattern"):
        words = re.findall(r"\w+", " ".join(map(text_of, patterns)))
        names = [word for word in words if word not in ("let", "var", "_")]
    elif _children(node, "extension"):
        names, kind = [_dotted(names[0])], EXTENSION
    return _all((name.strip("`") for name in names), kind, node)
