"""What is a matter of style in each language's quotes and punctuation, for the table."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from attic.freshness.code.grammar import Token

if TYPE_CHECKING:
    from tree_sitter import Node

_PYTHON_GROUPING = frozenset({"tuple", "tuple_pattern", "with_clause", "import_from_statement"})
_SCRIPT_KEYED = frozenset({"pair", "pair_pattern", "property_signature", "enum_assignment"})
_TAKE_WHOLE_EXPRESSIONS = frozenset(
    {
        *("if_statement", "guard_statement", "while_statement", "switch_statement", "assignment"),
        *("property_declaration", "value_argument", "control_transfer_statement"),
        *("return_expression", "function_body"),
    }
)


def _without(parts: list[Node], *kinds: str) -> list[Node]:
    return [part for part in parts if part.type not in kinds]


def python(node: Node, parts: list[Node]) -> list[Node]:
    if node.type in _PYTHON_GROUPING and len(parts) > 2:
        parts = _without(parts, "(", ")")
    elif node.type == "class_definition":
        return [part for part in parts if part.type != "argument_list" or part.named_child_count]
    return _without(parts, ";")


def script(node: Node, parts: list[Node]) -> Sequence[Node | Token]:
    kind = node.type
    if kind == "jsx_element":
        return _jsx_children(parts)
    if kind in _SCRIPT_KEYED:
        return [_bare_key(node, part) for part in _without(parts, ";")]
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


def _bare_key(node: Node, part: Node) -> Node | Token:
    """`{"a": 1}` is `{a: 1}`."""
    inside = part.named_children if part.type == "string" and part == node.children[0] else []
    if len(inside) == 1 and inside[0].type == "string_fragment":
        name = inside[0].text or b""
        if name.decode(errors="replace").replace("$", "_").isidentifier():
            return Token(name, part.start_point[0] + 1, part.start_byte)
    return part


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


def rust(node: Node, parts: list[Node]) -> list[Node]:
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


def go(node: Node, parts: list[Node]) -> list[Node]:
    return parts if node.type == "for_clause" else _without(parts, ";")


def ruby(node: Node, parts: list[Node]) -> Sequence[Node | Token]:
    kind = node.type
    if kind in ("argument_list", "method_parameters", "lambda_parameters"):
        return _without(parts, "(", ")")
    if kind in ("string_array", "symbol_array"):  # `%w(a)` is `%w[a]`
        opening = Token((node.text or b"")[:2], node.start_point[0] + 1, node.start_byte)
        return [opening, *parts[1:-1], Token(b"]", node.end_point[0] + 1, node.end_byte - 1)]
    if kind == "pair" and len(parts) == 3 and parts[0].type.endswith("_symbol"):
        name = b":" + (parts[0].text or b"").lstrip(b":")  # `a: 1` is `:a => 1`
        return [Token(name, parts[0].start_point[0] + 1, parts[0].start_byte), parts[2]]
    # With no receiver, `a()` is a call where `a` may be a variable.
    if kind in ("method", "singleton_method") or node.child_by_field_name("receiver"):
        lists = ("argument_list", "method_parameters")
        parts = [part for part in parts if part.type not in lists or part.named_child_count]
    return _without(parts, ";", "empty_statement")


def php(node: Node, parts: list[Node]) -> Sequence[Node | Token]:
    if node.type in ("object_creation_expression", "anonymous_class", "attribute"):
        return [part for part in parts if part.type != "arguments" or part.named_child_count]
    if node.type == "unset_statement":
        return _without(parts, ",")
    return _without(parts, "empty_statement") if node.type == "compound_statement" else parts


def kotlin(node: Node, parts: list[Node]) -> list[Node]:
    if node.type in ("enum_class_body", "when_entry"):
        return _without(parts, ",", ";")
    if node.type in ("class_declaration", "object_declaration"):
        return [part for part in parts if part.type != "class_body" or part.child_count > 2]
    return _ungrouped(node, parts, "parenthesized_expression")


def swift(node: Node, parts: list[Node]) -> list[Node]:
    if node.type.endswith(("function_declaration", "init_declaration", "subscript_declaration")):
        return _without(parts, ",")  # the parameters have no list of their own
    return _ungrouped(node, _without(parts, ";"), "tuple_expression")


def _ungrouped(node: Node, parts: list[Node], brackets: str) -> list[Node]:
    """Only around a whole expression, as these grammars get some operators' precedence wrong."""
    if node.type not in _TAKE_WHOLE_EXPRESSIONS:
        return parts
    return [p.children[1] if p.type == brackets and p.child_count == 3 else p for p in parts]


def in_any_quotes(node: Node) -> bytes:
    text = node.text or b""
    found = re.fullmatch(rb"""(?s)(\w*)(\"{3}|'{3}|["'])(.*)\2""", text)
    if not found:
        return text
    prefix = bytes(sorted(found[1].lower().replace(b"u", b"")))
    escapes = rb"""(?s)\\(?:(["'])|([xu][0-9a-fA-F]{2,4})|.)"""
    return prefix + b'"' + (found[3] if b"r" in prefix else re.sub(escapes, _unescaped, found[3]))


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return escape[1] or (escape[0].lower() if escape[2] else escape[0])


def c_string(node: Node) -> bytes:
    """Without its quotes, so that neighbours can be joined."""
    text = node.text or b""
    return text.removeprefix(b'"').removesuffix(b'"') if node.type == "string_literal" else text


def rust_string(node: Node) -> bytes:
    text = node.text or b""
    is_plain = node.type == "string_literal"
    return re.sub(rb"(?<!\\)\\\n[ \t]*", b"\\\\\n", text) if is_plain else text


def ruby_string(node: Node) -> bytes:
    return _as_single_quoted(node.text or b"", b"#", expands=rb"\\|#[{$@]", code=rb"#\{[^}]*\}")


def php_string(node: Node) -> bytes:
    expands = rb"\\[nrtvefxu0-7]|\$[\w{\x80-\xff]|\{\$"
    return _as_single_quoted(node.text or b"", b"$", expands=expands, code=rb"\{\$[^}]*\}")


def _as_single_quoted(text: bytes, sigil: bytes, *, expands: bytes, code: bytes) -> bytes:
    """Unless it is in double quotes and holds something that they expand."""
    if not (found := re.fullmatch(rb"""(?s)(["'])(.*)\1""", text)):
        return text
    is_double = found[1] == b'"'
    escapes = rb"\\([\\%b])" % (found[1] + sigil * is_double)
    if is_double and re.search(expands, re.sub(escapes, b" ", found[2])):
        return re.sub(code, lambda each: re.sub(rb"'([\w ,./-]*)'", rb'"\1"', each[0]), text)
    return b"'" + re.sub(escapes, rb"\1", found[2])


def is_text_block(node: Node) -> bool:
    return (node.text or b"").lstrip(b"$#").startswith(b'"""')


def is_trimmed(node: Node) -> bool:
    parent = node.parent
    return parent is not None and parent.children[-1].text in (b"trimIndent", b"trimMargin")


def is_squiggly_heredoc(node: Node) -> bool:
    if node.type != "heredoc_body" or not (parent := node.parent):
        return False
    above = (parent.text or b"")[: node.start_byte - parent.start_byte]
    name = re.escape((node.children[-1].text or b"").strip())
    return re.findall(rb"<<([~-]?)['\"`]?%b\b" % name, above)[-1:] == [b"~"]
