"""What an entry in the table of languages says. Most fields list the nodes that play one role."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

FUNCTION = "function"
TYPE = "type"
VALUE = "value"
MODULE = "module"
SCOPE = "scope"
"""Lends its name to what is inside, but cannot be cited: Rust's `impl`."""
DECLARATION = "declaration"
"""Stands for a name only where nothing defines it: a C prototype, a member of an interface."""
EXTENSION = "extension"
"""Adds to a type that may be defined elsewhere, or be another project's."""
NAMESPACE = "namespace"
"""May be written before the names inside it, but is no part of them."""
PACKAGE = "package"
"""As NAMESPACE, for all that follows it in the file."""

Nodes = frozenset[str]
_NONE: Nodes = frozenset()


class Definition(NamedTuple):
    name: str
    kind: str
    node: Node


class Token(NamedTuple):
    text: bytes
    line: int
    """0 for the end of a block that no bracket closes."""
    offset: int


@dataclass(frozen=True, eq=False, kw_only=True)
class Grammar:
    name: str
    files: str
    """Endings with their dot, and whole names."""
    package: str
    entry: str = "language"
    prepare: Callable[[bytes], bytes] | None = None
    """Rewrites what the parser would misread. No byte may move."""
    preprocessed: bool = False
    """Whether it has C's macros."""
    directives: bool = False
    """Whether `#if` switches code off."""
    indented: bool = False
    """Whether indentation is syntax."""
    spacing_matters: bool = False
    """Whether the same tokens, spaced or broken otherwise, can make another tree."""
    hides_text: bool = False
    """Whether the tree leaves out some text that means something."""

    # Symbols
    kinds: Mapping[str, str]
    defines: Callable[[Node, str], list[Definition]]
    """What a node of one of those kinds defines. The first lends its name to what is inside."""
    also_written: Callable[[str], str] | None = None
    """Another way in which people write a symbol's name."""
    heading: bytes = b""
    """A pattern for what usually stands before a name on the line that defines it."""
    nested: bytes = rb"\n"
    """A pattern found in any code, inside a function, that holds a definition."""
    preamble: bytes = b""
    """A pattern for a comment or statement that belongs to the definition below it."""
    overloads: bool = False
    """Whether functions of one name are told apart by their parameters."""
    keeps_namesakes: bool = False
    """Whether a value stays part of the symbol when a function has its name too."""
    reopens: bool = False
    """Whether one type can be defined in several files."""
    wrappers: Nodes = _NONE
    decorators: Nodes = _NONE
    function_values: Nodes = _NONE
    bodies: Nodes = _NONE
    """Values in these are local, as they are in a function."""
    barren: Nodes = _NONE
    """No definition is sought in these."""

    # Tokens and the normal form
    strings: Nodes
    literals: Nodes = _NONE
    """Others in which every byte counts."""
    verbatim: Nodes = _NONE
    """Others that are one token. Comments need no listing."""
    foreign: Nodes = _NONE
    """Text in another language."""
    string: Callable[[Node], bytes] | None = None
    """One spelling for all the ways to quote a literal."""
    sheds_margin: Callable[[Node], bool] | None = None
    """Whether a string loses the indentation that its lines share."""
    punctuation: Callable[[Node, list[Node]], Sequence[Node | Token]] | None = None
    """A node's children without those that are a matter of style."""
    grouping: Nodes = _NONE
    tuples: Nodes = _NONE
    """A lone comma at the end of these means something."""
    open_ended: Nodes
    """No token closes these, so a statement added at the end must not alter the one before it."""

    # Scopes
    ifs: Nodes
    choices: Nodes = _NONE
    conditions: Nodes
    """Other branches and the loops that may not run."""
    blocks: Nodes
    closures: Nodes
    arguments: Nodes = _NONE
    """Where a call has no field of that name."""
    trailing_blocks: Nodes = _NONE
    keyed: Nodes = _NONE
    records: Nodes = _NONE
    lists: Nodes = _NONE
    qualifiers: Nodes = _NONE
    """The fields or children that tell two definitions of one name apart."""
    enumerations: Nodes = _NONE
    enumerators: Nodes = _NONE
    numbered: bytes = b""
    """A pattern for the heading of an enumeration whose order gives its values."""

    # Statements that alter a value
    assignments: Nodes
    changes: Nodes = _NONE
    parts: Nodes
    """A member or an element of something."""
    calls: Nodes
