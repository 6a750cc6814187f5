"""The table of languages. To add one, depend on its tree-sitter wheel and give it an entry."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from attic.freshness.code import naming, preprocessing, punctuation
from attic.freshness.code.grammar import Grammar, Nodes

if TYPE_CHECKING:
    from tree_sitter import Language


def _kinds(**types: str) -> dict[str, str]:
    return {node: kind for kind, nodes in types.items() for node in nodes.split()}


def _nodes(types: str) -> Nodes:
    return frozenset(types.split())


_PYTHON = Grammar(
    name="Python",
    files=".py .pyi .pyw",
    package="python",
    indented=True,
    kinds=_kinds(
        function="function_definition",
        type="class_definition type_alias_statement",
        value="assignment augmented_assignment",
    ),
    defines=naming.by_fields,
    nested=rb"def |class ",
    keeps_namesakes=True,
    wrappers=_nodes("decorated_definition"),
    decorators=_nodes("decorator"),
    barren=_nodes("decorator import_from_statement import_statement parameters"),
    strings=_nodes("string"),
    string=punctuation.in_any_quotes,
    punctuation=punctuation.python,
    grouping=_nodes("parenthesized_expression"),
    tuples=_nodes(
        "case_clause expression_list expression_statement pattern_list subscript tuple "
        "tuple_pattern"
    ),
    open_ended=_nodes("module block"),
    ifs=_nodes("if_statement"),
    choices=_nodes("conditional_expression"),
    conditions=_nodes("case_clause elif_clause else_clause match_statement while_statement"),
    blocks=_nodes("except_clause finally_clause for_statement try_statement with_statement"),
    closures=_nodes("lambda"),
    keyed=_nodes("keyword_argument pair"),
    records=_nodes("dictionary"),
    lists=_nodes("list"),
    assignments=_nodes("assignment augmented_assignment"),
    changes=_nodes("delete_statement"),
    parts=_nodes("attribute expression_list pattern_list subscript"),
    calls=_nodes("call"),
)
_JAVASCRIPT = Grammar(
    name="JavaScript",
    files=".js .jsx .mjs .cjs",
    package="javascript",
    kinds=_kinds(
        function="function_declaration generator_function_declaration method_definition "
        "function_signature method_signature abstract_method_signature function_expression",
        type="class_declaration abstract_class_declaration interface_declaration "
        "type_alias_declaration enum_declaration",
        module="internal_module",
        value="variable_declarator field_definition public_field_definition pair "
        "assignment_expression property_signature enum_assignment",
    ),
    defines=naming.by_fields,
    wrappers=_nodes("ambient_declaration export_statement"),
    decorators=_nodes("decorator"),
    function_values=_nodes("arrow_function class function_expression generator_function"),
    barren=_nodes("decorator import_statement"),
    strings=_nodes("string template_string"),
    literals=_nodes("regex"),
    verbatim=_nodes("jsx_text template_literal_type"),
    string=punctuation.in_any_quotes,
    punctuation=punctuation.script,
    grouping=_nodes("parenthesized_expression parenthesized_type"),
    open_ended=_nodes("module program switch_case switch_default"),
    ifs=_nodes("if_statement"),
    choices=_nodes("ternary_expression"),
    conditions=_nodes(
        "do_statement else_clause switch_case switch_default switch_statement while_statement"
    ),
    blocks=_nodes(
        "catch_clause finally_clause for_in_statement for_statement try_statement with_statement"
    ),
    closures=_nodes("arrow_function function_expression"),
    keyed=_nodes("jsx_attribute pair"),
    records=_nodes("object"),
    lists=_nodes("array"),
    enumerations=_nodes("enum_body"),
    enumerators=_nodes("enum_assignment property_identifier string"),
    assignments=_nodes("assignment_expression augmented_assignment_expression"),
    parts=_nodes("member_expression subscript_expression"),
    calls=_nodes("call_expression"),
)
_TYPESCRIPT = replace(
    _JAVASCRIPT,
    name="TypeScript",
    files=".ts .mts .cts",
    package="typescript",
    entry="language_typescript",
)
_GO = Grammar(
    name="Go",
    files=".go",
    package="go",
    kinds=_kinds(
        function="function_declaration method_declaration method_elem",
        type="type_spec type_alias",
        value="const_spec var_spec field_declaration",
    ),
    defines=naming.go,
    nested=rb"type ",
    preamble=rb"//go:",
    bodies=_nodes("func_literal"),
    strings=_nodes("interpreted_string_literal raw_string_literal"),
    literals=_nodes("rune_literal"),
    punctuation=punctuation.go,
    grouping=_nodes("parenthesized_expression parenthesized_type"),
    open_ended=_nodes(
        "communication_case default_case expression_case source_file statement_list type_case"
    ),
    ifs=_nodes("if_statement"),
    conditions=_nodes(
        "communication_case default_case expression_case expression_switch_statement "
        "select_statement type_case type_switch_statement"
    ),
    blocks=_nodes("defer_statement for_statement go_statement"),
    closures=_nodes("func_literal"),
    keyed=_nodes("keyed_element short_var_declaration"),
    records=_nodes("literal_value"),
    lists=_nodes("literal_element"),
    enumerations=_nodes("const_declaration"),
    enumerators=_nodes("const_spec"),
    assignments=_nodes("assignment_statement"),
    parts=_nodes("expression_list index_expression selector_expression"),
    calls=_nodes("call_expression"),
)
_RUST = Grammar(
    name="Rust",
    files=".rs",
    package="rust",
    kinds=_kinds(
        function="function_item function_signature_item macro_definition",
        type="struct_item enum_item union_item trait_item type_item",
        module="mod_item",
        scope="impl_item",
        value="const_item static_item enum_variant field_declaration",
    ),
    defines=naming.rust,
    also_written=lambda name: f"{name}!",
    nested=rb"fn |struct |enum |trait |macro_rules",
    decorators=_nodes("attribute_item"),
    barren=_nodes("parameters"),
    strings=_nodes("raw_string_literal string_literal"),
    literals=_nodes("char_literal"),
    string=punctuation.rust_string,
    punctuation=punctuation.rust,
    grouping=_nodes("parenthesized_expression"),
    tuples=_nodes("tuple_expression tuple_pattern tuple_type"),
    open_ended=_nodes("source_file"),
    ifs=_nodes("if_expression"),
    conditions=_nodes("else_clause match_arm match_expression while_expression"),
    blocks=_nodes("async_block for_expression loop_expression try_expression unsafe_block"),
    closures=_nodes("closure_expression"),
    keyed=_nodes("field_initializer let_declaration"),
    qualifiers=_nodes("trait"),
    enumerations=_nodes("enum_variant_list"),
    enumerators=_nodes("enum_variant"),
    assignments=_nodes("assignment_expression compound_assignment_expr"),
    parts=_nodes("field_expression index_expression"),
    calls=_nodes("call_expression"),
)
_JAVA = Grammar(
    name="Java",
    files=".java",
    package="java",
    kinds=_kinds(
        function="method_declaration constructor_declaration compact_constructor_declaration",
        type="class_declaration interface_declaration enum_declaration record_declaration "
        "annotation_type_declaration",
        value="field_declaration constant_declaration enum_constant",
    ),
    defines=naming.by_fields,
    nested=rb"class |record |new ",
    overloads=True,
    strings=_nodes("string_literal"),
    literals=_nodes("character_literal"),
    sheds_margin=punctuation.is_text_block,
    grouping=_nodes("parenthesized_expression"),
    open_ended=_nodes("program switch_block_statement_group"),
    ifs=_nodes("if_statement"),
    choices=_nodes("ternary_expression"),
    conditions=_nodes(
        "do_statement switch_block_statement_group switch_expression switch_rule while_statement"
    ),
    blocks=_nodes(
        "catch_clause enhanced_for_statement finally_clause for_statement static_initializer "
        "synchronized_statement try_statement try_with_resources_statement"
    ),
    closures=_nodes("lambda_expression"),
    enumerations=_nodes("enum_body"),
    enumerators=_nodes("enum_constant"),
    assignments=_nodes("assignment_expression"),
    parts=_nodes("array_access field_access"),
    calls=_nodes("method_invocation"),
)
_C = Grammar(
    name="C",
    files=".c",
    package="c",
    preprocessed=True,
    directives=True,
    kinds=_kinds(
        function="function_definition preproc_function_def",
        type="struct_specifier class_specifier enum_specifier union_specifier type_definition "
        "alias_declaration concept_definition",
        module="namespace_definition",
        value="preproc_def enumerator",
        declaration="declaration field_declaration",
    ),
    defines=naming.c,
    nested=rb"define |struct ",
    wrappers=_nodes("template_declaration"),
    strings=_nodes("raw_string_literal string_literal"),
    literals=_nodes("char_literal"),
    verbatim=_nodes("preproc_arg system_lib_string"),
    string=punctuation.c_string,
    grouping=_nodes("parenthesized_expression"),
    open_ended=_nodes("case_statement preproc_elif preproc_else translation_unit"),
    ifs=_nodes("if_statement"),
    choices=_nodes("conditional_expression"),
    conditions=_nodes("case_statement do_statement else_clause switch_statement while_statement"),
    blocks=_nodes(
        "catch_clause for_range_loop for_statement seh_except_clause seh_finally_clause "
        "seh_try_statement try_statement"
    ),
    closures=_nodes("lambda_expression"),
    keyed=_nodes("field_initializer initializer_pair"),
    records=_nodes("initializer_list"),
    lists=_nodes("initializer_list"),
    enumerations=_nodes("enumerator_list"),
    enumerators=_nodes("enumerator"),
    assignments=_nodes("assignment_expression"),
    parts=_nodes("field_expression qualified_identifier subscript_expression"),
    calls=_nodes("call_expression"),
)
_CPP = replace(
    _C,
    name="C++",
    files=".h .cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .inl .ipp",
    package="cpp",
    nested=rb"\n",
)
_C_SHARP = Grammar(
    name="C#",
    files=".cs .csx",
    package="c_sharp",
    prepare=preprocessing.c_sharp,
    directives=True,
    hides_text=True,
    kinds=_kinds(
        function="method_declaration constructor_declaration destructor_declaration "
        "operator_declaration conversion_operator_declaration indexer_declaration "
        "local_function_statement",
        type="class_declaration struct_declaration interface_declaration enum_declaration "
        "record_declaration delegate_declaration union_declaration",
        value="field_declaration event_field_declaration property_declaration event_declaration "
        "enum_member_declaration",
        namespace="namespace_declaration",
        package="file_scoped_namespace_declaration",
    ),
    defines=naming.c_sharp,
    also_written=lambda name: name.removesuffix("Attribute"),
    heading=rb"\b(?:class|struct|interface|enum|record)\s+"
    rb"|\b(?:public|private|protected|internal)\b[^=({]*\s(?=\w+\s*(?:[({=;<]|$))",
    overloads=True,
    reopens=True,
    strings=_nodes(
        "string_literal verbatim_string_literal raw_string_literal interpolated_string_expression"
    ),
    literals=_nodes("character_literal"),
    sheds_margin=punctuation.is_text_block,
    grouping=_nodes("parenthesized_expression"),
    open_ended=_nodes("compilation_unit file_scoped_namespace_declaration switch_section"),
    ifs=_nodes("if_statement"),
    choices=_nodes("conditional_expression"),
    conditions=_nodes(
        "do_statement while_statement switch_statement switch_section switch_expression "
        "switch_expression_arm"
    ),
    blocks=_nodes(
        "for_statement foreach_statement try_statement catch_clause finally_clause using_statement "
        "lock_statement fixed_statement unsafe_statement checked_statement accessor_declaration "
        "extension_declaration"
    ),
    closures=_nodes("lambda_expression anonymous_method_expression"),
    keyed=_nodes("argument assignment_expression variable_declarator"),
    qualifiers=_nodes("explicit_interface_specifier"),
    enumerations=_nodes("enum_member_declaration_list"),
    enumerators=_nodes("enum_member_declaration"),
    assignments=_nodes("assignment_expression"),
    parts=_nodes("member_access_expression element_access_expression"),
    calls=_nodes("invocation_expression"),
)
_RUBY = Grammar(
    name="Ruby",
    files=".rb .rake .gemspec .ru .jbuilder Rakefile Gemfile Guardfile Fastfile Podfile",
    package="ruby",
    spacing_matters=True,
    hides_text=True,
    kinds=_kinds(
        function="method singleton_method alias",
        type="class module",
        value="assignment operator_assignment call",
    ),
    defines=naming.ruby,
    also_written=lambda name: f"#{name.rpartition('.')[2]}",
    heading=rb"\b(?:def\s+(?:\w+\.)?|(?:class|module)\s+[\w:]*|(?:attr_\w+|scope|task)\b.*)"
    rb"|^\s*(?=[A-Z]\w*\s*=)",
    nested=rb"def |class ",
    preamble=rb"(?:sig|desc)\b",
    keeps_namesakes=True,
    reopens=True,
    strings=_nodes("string heredoc_body subshell delimited_symbol uninterpreted"),
    literals=_nodes("regex character bare_string bare_symbol"),
    string=punctuation.ruby_string,
    sheds_margin=punctuation.is_squiggly_heredoc,
    punctuation=punctuation.ruby,
    grouping=_nodes("parenthesized_statements"),
    tuples=_nodes("block_parameters left_assignment_list array_pattern"),
    open_ended=_nodes(
        "program body_statement block_body then else elsif when in_clause rescue ensure"
    ),
    ifs=_nodes("if unless elsif"),
    choices=_nodes("conditional"),
    conditions=_nodes(
        "case case_match when in_clause else while until if_modifier unless_modifier "
        "while_modifier until_modifier"
    ),
    blocks=_nodes("for begin rescue ensure singleton_class begin_block end_block"),
    closures=_nodes("lambda"),
    trailing_blocks=_nodes("block do_block"),
    keyed=_nodes("pair assignment"),
    records=_nodes("hash"),
    lists=_nodes("array"),
    qualifiers=_nodes("object"),
    assignments=_nodes("assignment operator_assignment"),
    parts=_nodes("element_reference scope_resolution"),
    calls=_nodes("call"),
)
_PHP = Grammar(
    name="PHP",
    files=".php",
    package="php",
    entry="language_php",
    hides_text=True,
    kinds=_kinds(
        function="function_definition method_declaration",
        type="class_declaration interface_declaration trait_declaration enum_declaration",
        value="const_declaration property_declaration enum_case function_call_expression",
        package="namespace_definition",
    ),
    defines=naming.php,
    also_written=lambda name: name.replace("$", ""),
    heading=rb"\b(?:class|interface|trait|enum|case|function|const\b[^=]*)\s+&?"
    rb"|\b(?:public|protected|private)\b[^=(]*\$",
    nested=rb"function \w",
    preamble=rb"(?s)/\*\*.*\s@[A-Z]",
    strings=_nodes("string encapsed_string heredoc nowdoc shell_command_expression"),
    foreign=_nodes("text"),
    string=punctuation.php_string,
    sheds_margin=lambda node: node.type in ("heredoc", "nowdoc"),
    punctuation=punctuation.php,
    grouping=_nodes("parenthesized_expression"),
    open_ended=_nodes("program case_statement default_statement colon_block"),
    ifs=_nodes("if_statement"),
    choices=_nodes("conditional_expression"),
    conditions=_nodes(
        "else_if_clause else_clause do_statement while_statement switch_statement case_statement "
        "default_statement match_expression match_conditional_expression match_default_expression"
    ),
    blocks=_nodes(
        "for_statement foreach_statement try_statement catch_clause finally_clause property_hook"
    ),
    closures=_nodes("anonymous_function arrow_function"),
    keyed=_nodes("array_element_initializer argument assignment_expression"),
    records=_nodes("array_creation_expression"),
    lists=_nodes("array_element_initializer"),
    assignments=_nodes("assignment_expression augmented_assignment_expression"),
    changes=_nodes("unset_statement"),
    parts=_nodes("subscript_expression scoped_property_access_expression member_access_expression"),
    calls=_nodes("member_call_expression"),
)
_KOTLIN = Grammar(
    name="Kotlin",
    files=".kt .kts",
    package="kotlin",
    prepare=preprocessing.kotlin,
    spacing_matters=True,
    hides_text=True,
    kinds=_kinds(
        function="function_declaration secondary_constructor",
        type="class_declaration object_declaration type_alias",
        value="property_declaration class_parameter enum_entry",
        declaration="companion_object",
        package="package_header",
    ),
    defines=naming.kotlin,
    also_written=lambda name: ".Companion.".join(name.rsplit(".", 1)),
    heading=rb"\b(?:class|interface|object|typealias|fun|val|var)\s+(?:[^=(:]*[.\s])?",
    nested=rb"fun |class ",
    preamble=rb"_[A-Z]",  # an annotation, as `prepare` leaves it
    overloads=True,
    keeps_namesakes=True,
    bodies=_nodes("block lambda_literal"),
    strings=_nodes("string_literal multiline_string_literal"),
    literals=_nodes("character_literal"),
    sheds_margin=punctuation.is_trimmed,
    punctuation=punctuation.kotlin,
    open_ended=_nodes("source_file"),
    ifs=_nodes("if_expression"),
    conditions=_nodes("when_expression when_entry while_statement do_while_statement"),
    blocks=_nodes(
        "for_statement try_expression catch_block finally_block anonymous_initializer getter setter"
    ),
    closures=_nodes("anonymous_function lambda_literal"),
    arguments=_nodes("value_arguments"),
    trailing_blocks=_nodes("annotated_lambda"),
    keyed=_nodes("value_argument infix_expression assignment"),
    enumerations=_nodes("enum_class_body"),
    enumerators=_nodes("enum_entry"),
    assignments=_nodes("assignment"),
    parts=_nodes("navigation_expression index_expression"),
    calls=_nodes("call_expression"),
)
_SWIFT = Grammar(
    name="Swift",
    files=".swift",
    package="swift",
    prepare=preprocessing.swift,
    directives=True,
    spacing_matters=True,
    hides_text=True,
    kinds=_kinds(
        function="function_declaration init_declaration deinit_declaration subscript_declaration "
        "macro_declaration",
        type="class_declaration protocol_declaration typealias_declaration",
        value="property_declaration enum_entry",
        declaration="protocol_function_declaration protocol_property_declaration "
        "associatedtype_declaration",
    ),
    defines=naming.swift,
    heading=rb"\b(?:class|struct|enum|actor|protocol|typealias|func|let|var|case)\s+",
    nested=rb"func |class |struct |enum ",
    overloads=True,
    keeps_namesakes=True,
    bodies=_nodes("statements"),
    strings=_nodes("line_string_literal multi_line_string_literal raw_string_literal"),
    literals=_nodes("regex_literal"),
    sheds_margin=punctuation.is_text_block,
    punctuation=punctuation.swift,
    open_ended=_nodes("source_file statements switch_entry"),
    ifs=_nodes("if_statement"),
    choices=_nodes("ternary_expression"),
    conditions=_nodes(
        "guard_statement switch_statement switch_entry while_statement repeat_while_statement "
        "nil_coalescing_expression"
    ),
    blocks=_nodes(
        "for_statement do_statement catch_block computed_getter computed_setter willset_clause "
        "didset_clause"
    ),
    closures=_nodes("lambda_literal"),
    arguments=_nodes("call_suffix"),
    trailing_blocks=_nodes("lambda_literal"),
    keyed=_nodes("value_argument assignment"),
    qualifiers=_nodes("type_constraints"),
    enumerations=_nodes("enum_class_body"),
    enumerators=_nodes("enum_entry"),
    numbered=rb"[:,]\s*(?:U?Int\d*|Double|(?:CG)?Float|Comparable|CaseIterable)\b",
    assignments=_nodes("assignment"),
    parts=_nodes("navigation_expression directly_assignable_expression"),
    calls=_nodes("call_expression"),
)
GRAMMARS = (
    *(_PYTHON, _JAVASCRIPT, _TYPESCRIPT, replace(_TYPESCRIPT, files=".tsx", entry="language_tsx")),
    *(_GO, _RUST, _JAVA, _C, _CPP, _C_SHARP, _RUBY, _PHP, _KOTLIN, _SWIFT),
)
_TEMPLATES = (".blade.php",)
"""Named like code, but a grammar would see nothing in them."""

_BY_FILE = {file: grammar for grammar in GRAMMARS for file in grammar.files.split()}
_ONLY_A_USE = (
    rb"\s*(?:(?:import|from|use|return|if|elif|while|assert|raise|await|with)\b"
    rb"|#(?!\s*define|\[)|//)"
)
LANGUAGE_NAMES = " and ".join(
    ", ".join(dict.fromkeys(grammar.name for grammar in GRAMMARS)).rsplit(", ", 1)
)


def grammar_for(path: str) -> Grammar | None:
    name = path.rpartition("/")[2]
    _, dot, ending = name.rpartition(".")
    return (
        None if name.endswith(_TEMPLATES) else _BY_FILE.get(f".{ending.lower()}" if dot else name)
    )


def family_of(path: str) -> object:
    """Equal for files between which text can move. Code that a manual quotes has not moved."""
    grammar = grammar_for(path)
    return grammar.kinds if grammar else path.lower().endswith((".md", ".mdx", ".rst", ".adoc"))


def may_define(path: str, line: bytes, name: bytes) -> bool:
    """False for a line that can only be a use of the name, which spares a parse."""
    if name not in line or re.match(_ONLY_A_USE, line):
        return False
    before, _, after = line.partition(name)
    if grammar_for(path) is _PYTHON:
        defined = re.search(rb"\b(?:def|class|type)\s+$", before)
        return bool(defined or (not before.strip() and after.lstrip()[:1] in (b"=", b":")))
    if line.count(name) > 1 or re.search(rb"\b(?:case|enum)\b", before):
        return True
    return not re.search(rb"(?:[=!,+]|&&|\|\|)\s*(?:[\w.]+\.)?$", before)


def seems_to_define(path: str, line: bytes, name: bytes) -> bool:
    """Narrower than `may_define`, for a name that is used in too many files to parse."""
    grammar = grammar_for(path)
    pattern = rb"(?:%b)%b(?!\w)" % (grammar.heading if grammar else b"", re.escape(name))
    return may_define(path, line, name) and re.search(pattern, line) is not None


@cache
def load_language(grammar: Grammar) -> Language:
    from tree_sitter import Language

    return Language(getattr(import_module(f"tree_sitter_{grammar.package}"), grammar.entry)())
