"""Which grammar reads which file, and which of its nodes define a name."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from importlib.machinery import ExtensionFileLoader, PathFinder
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Language

FUNCTION = "function"
TYPE = "type"
VALUE = "value"
MODULE = "module"
SCOPE = "scope"
"""Lends its name to what is inside, but cannot be cited: Rust's `impl`."""
DECLARATION = "declaration"
"""Stands for a name only where the file does not define it: a C prototype."""


class Grammar(NamedTuple):
    package: str
    kinds: Mapping[str, str]
    entry: str = "language"
    indented: bool = False
    """Whether indentation is syntax."""
    nested: bytes = rb"\n"
    """A pattern found in any code, inside a function, that holds a definition."""

    @property
    def preprocessed(self) -> bool:
        return self.kinds is _C


def _kinds(**types: str) -> dict[str, str]:
    return {node: kind for kind, nodes in types.items() for node in nodes.split()}


_PYTHON = _kinds(
    function="function_definition",
    type="class_definition type_alias_statement",
    value="assignment augmented_assignment",
)
_SCRIPT = _kinds(
    function="function_declaration generator_function_declaration method_definition "
    "function_signature method_signature abstract_method_signature function_expression",
    type="class_declaration abstract_class_declaration interface_declaration "
    "type_alias_declaration enum_declaration",
    module="internal_module",
    value="variable_declarator field_definition public_field_definition pair "
    "assignment_expression property_signature enum_assignment",
)
_GO = _kinds(
    function="function_declaration method_declaration method_elem",
    type="type_spec type_alias",
    value="const_spec var_spec field_declaration",
)
_RUST = _kinds(
    function="function_item function_signature_item macro_definition",
    type="struct_item enum_item union_item trait_item type_item",
    module="mod_item",
    scope="impl_item",
    value="const_item static_item enum_variant field_declaration",
)
_JAVA = _kinds(
    function="method_declaration constructor_declaration compact_constructor_declaration",
    type="class_declaration interface_declaration enum_declaration record_declaration "
    "annotation_type_declaration",
    value="field_declaration constant_declaration enum_constant",
)
_C = _kinds(
    function="function_definition preproc_function_def",
    type="struct_specifier class_specifier enum_specifier union_specifier type_definition "
    "alias_declaration concept_definition",
    module="namespace_definition",
    value="preproc_def enumerator",
    declaration="declaration field_declaration",
)
_GRAMMARS = {
    "py pyi pyw": Grammar("python", _PYTHON, indented=True, nested=rb"def |class "),
    "js jsx mjs cjs": Grammar("javascript", _SCRIPT),
    "ts mts cts": Grammar("typescript", _SCRIPT, "language_typescript"),
    "tsx": Grammar("typescript", _SCRIPT, "language_tsx"),
    "go": Grammar("go", _GO, nested=rb"type "),
    "rs": Grammar("rust", _RUST, nested=rb"fn |struct |enum |trait |macro_rules"),
    "java": Grammar("java", _JAVA, nested=rb"class |record |new "),
    "c": Grammar("c", _C, nested=rb"define |struct "),
    "h cc cpp cxx c++ hh hpp hxx h++ inl ipp": Grammar("cpp", _C),
}
_BY_ENDING = {end: grammar for ends, grammar in _GRAMMARS.items() for end in ends.split()}
_ONLY_A_USE = (
    rb"\s*(?:(?:import|from|use|return|if|elif|while|assert|raise|await|with)\b|#(?!\s*define)|//)"
)
LANGUAGE_NAMES = "Python, JavaScript, TypeScript, Go, Rust, Java, C and C++"


def grammar_for(path: str) -> Grammar | None:
    _, dot, ending = path.rpartition(".")
    return _BY_ENDING.get(ending.lower()) if dot else None


def family_of(path: str) -> object:
    """Equal for files between which text can move. Code that a manual quotes has not moved."""
    grammar = grammar_for(path)
    return grammar.kinds if grammar else path.lower().endswith((".md", ".mdx", ".rst", ".adoc"))


def may_define(path: str, line: bytes, name: bytes) -> bool:
    """False for a line that can only be a use of the name, which spares a parse."""
    if name not in line or re.match(_ONLY_A_USE, line):
        return False
    before, _, after = line.partition(name)
    if path.endswith((".py", ".pyi")):
        defined = re.search(rb"\b(?:def|class|type)\s+$", before)
        return bool(defined or (not before.strip() and after.lstrip()[:1] in (b"=", b":")))
    return not re.search(rb"(?:[=!,+]|&&|\|\|)\s*(?:[\w.]+\.)?$", before) or line.count(name) > 1


@cache
def load_language(package: str, entry: str) -> Language:
    from tree_sitter import Language

    return Language(getattr(_binding(f"tree_sitter_{package}"), entry)())


def _binding(package: str) -> ModuleType:
    """Just the compiled part: the package itself imports more than a parse takes to run."""
    found = PathFinder.find_spec(package)
    folders = found.submodule_search_locations if found else None
    spec = PathFinder.find_spec(f"{package}._binding", folders) if folders else None
    if not spec or not isinstance(spec.loader, ExtensionFileLoader):
        return import_module(package)
    module = spec.loader.create_module(spec)
    spec.loader.exec_module(module)
    return module
