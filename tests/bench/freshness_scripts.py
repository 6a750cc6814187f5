"""Scripted edits whose right verdict is known.

Each takes a `Site` and gives an `Edit`, or nothing if the site does not suit it. The result parses,
but need not compile: a moved statement takes no variables with it.
"""

import re
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from tests.bench.freshness_outline import CODE, SCRIPTS, Node, Outline, Scope, margin

IGNORED = "generated-output"
_BRACED = ("c", "cpp", "java", "csharp", "php", "kotlin", *SCRIPTS)
_CONDITIONS = {
    **dict.fromkeys(_BRACED, ("if (LEGACY_MODE) {", "}")),
    **dict.fromkeys(("go", "rust", "swift"), ("if LEGACY_MODE {", "}")),
    "python": ("if LEGACY_MODE:", None),
    "ruby": ("if LEGACY_MODE", "end"),
    "sh": ('if [ -n "$LEGACY_MODE" ]; then', "fi"),
    "make": ("ifdef LEGACY_MODE", "endif"),
    "css": ("@media print {", "}"),
    "html": ("<noscript>", "</noscript>"),
}
_COMMENTS = {
    **dict.fromkeys((*_BRACED, "go", "rust", "swift", "css", "sql"), ("/*", "*/")),
    "python": ("'''", "'''"),
    "ruby": ("=begin", "=end"),
    "html": ("<!--", "-->"),
}
_DIRECTIVES = {
    "c": ("#if 0", "#endif"),
    "cpp": ("#if 0", "#endif"),
    **dict.fromkeys(("csharp", "swift"), ("#if false", "#endif")),
}
_REMARKS = {
    **dict.fromkeys((*_BRACED, "go", "rust", "swift"), "// {}"),
    **dict.fromkeys(("python", "ruby", "sh", "make", "yaml", "toml"), "# {}"),
    "css": "/* {} */",
    "sql": "-- {}",
    "html": "<!-- {} -->",
}
_KEYWORD = re.compile(
    r"(?:if|unless|for|foreach|while|until|switch|case|default|match|loop|try|with|using|lock|def"
    r"|class|fn|function|async|return|raise|throw|break|continue|goto|yield|pass|import|from|use"
    r"|let|const|var|local|type|begin|unsafe|select|global|nonlocal|super|assert|del|defer|go|val|when|guard)\b"
)
# A call or an assignment, but no declaration. The group is a name that an edit can change.
_PLAIN = {
    **dict.fromkeys(CODE, r"(?:await )?[$@*]?(?:\w+(?:\.|->|::))*(\w+)(?:!?\(|\[| [-+|]?= )"),
    **dict.fromkeys(("ruby", "sh"), r"[$@]?(?:\w+\.)*(\w+)(?:[( =]|$)"),
    "yaml": r"(?:- )?[\w-]+: ['\"]?(\w+)",
    "toml": r"([\w-]+) = ",
    "make": r"@?.*?(\w+)",
    "css": r"([\w-]+): .*;$",
    "sql": r"([a-z_]+) .*,$",
    "html": r"<(?:meta|link|input|label|a|li|h\d|title|p)\b[^>]*?(\w+)=.*>$",
}


class Site(NamedTuple):
    """A plain statement in a scope, with the file's other scopes and its neighbours shuffled."""

    file: Outline
    scope: Scope
    statement: Node
    others: list[Scope]
    neighbours: list[str]
    texts: dict[str, str]


class Edit(NamedTuple):
    cited: tuple[Node, ...]  # the scope's own node is also cited by name
    committed: dict
    untracked: dict | None = None
    earlier: dict | None = None  # committed before the citations are made


def is_plain(file, node):
    """Whether a statement can be taken out, indented or wrapped, and leave the rest as it is."""
    code = file.code[node.start : node.end]
    if not re.match(_PLAIN[file.language], file.heading(node)) or node.start != node.head:
        return False
    if file.language not in CODE:
        return file.language == "yaml" or len(code) == 1
    needs_semicolon = file.language in ("c", "cpp", "java", "csharp", "php", "rust")
    above = next((line for line in reversed(file.code[: node.start]) if line), "")
    return not (
        _KEYWORD.match(file.heading(node))
        or any(line.startswith(('"', "#")) or "<<" in line for line in code)
        or (needs_semicolon and not code[-1].endswith(";"))
        or any(line.endswith((",", "\\", "&", "|", "=", "+", ".")) for line in (above, code[-1]))
        or _is_switched(file, node.start)
    )


def _is_switched(file, number):
    directives = re.findall(r"(?m)^\s*# *(if|endif)", "\n".join(file.code[:number]))
    return directives.count("if") != directives.count("endif")


def _plain(file, nodes):
    return [node for node in nodes if is_plain(file, node)]


def _spliced(file, *changes):
    """The file with each (start, end, lines) put in."""
    lines = list(file.lines)
    for start, end, new in sorted(changes, reverse=True):
        lines[start:end] = new
    return {file.path: lines}


def _with_remarks(file, node):
    """A node with the comments directly above it."""
    start = node.start
    while start and file.lines[start - 1].strip() and not file.code[start - 1]:
        start -= 1
    return node._replace(start=start)


def _moved(file, node, before, leaving=()):
    old, new = margin(file.lines[node.head]), margin(file.lines[before.head])
    lines = [new + line.removeprefix(old) if line else line for line in file.text(node)]
    at = _with_remarks(file, before).start
    return _spliced(file, (node.start, node.end, list(leaving)), (at, at, lines))


def _reworded(file, node):
    line = file.lines[node.head]
    found = re.match(_PLAIN[file.language], file.heading(node))
    at = len(margin(line)) + found.end(1)
    return _spliced(file, (node.head, node.head + 1, [f"{line[:at]}_v2{line[at:]}"]))


def _apart(one, other):
    return one.end <= other.start or other.end <= one.start


def _both(site):
    return site.scope.node, site.statement


def to_another_scope(site):
    file, cited = site.file, site.statement
    if len(site.scope.members) < 2:
        return None
    key = re.match(r"- |[\w-]*", file.heading(cited))[0]
    # The same heading under another parent, such as another job's `steps`, is the hardest.
    for other in sorted(site.others, key=lambda other: other.name != site.scope.name):
        keys = [re.match(r"- |[\w-]*", file.heading(node))[0] for node in other.members]
        fits = "- " in keys if key == "- " else not {key, "- "} & set(keys)
        if file.language in ("yaml", "toml") and not fits:
            continue
        if places := _plain(file, other.members):
            return Edit((cited,), _moved(file, cited, places[0]))
    return None


def _nested(file, nodes):
    for node in nodes:
        yield node
        yield from _nested(file, file.inside(node))


def to_other_branch(site):
    file = site.file
    for node in _nested(file, site.scope.members if file.language in CODE else ()):
        if not re.match(r"if\b", file.heading(node)):
            continue
        edge = margin(file.lines[node.head])
        lines = range(node.head + 1, node.end)
        turn = next((n for n in lines if re.match(edge + r"(\} )?else(:| \{)?$", file.code[n])), 0)
        first = file.inside(node)
        second = file.inside(Node(turn, turn, node.end)) if turn else []
        if second and (plain := _plain(file, first)) and plain[0].end <= turn:
            filler = {"python": "pass", "sh": ":"}.get(file.language) if len(first) == 1 else None
            leaving = [margin(file.lines[plain[0].head]) + filler] if filler else []
            return Edit((plain[0],), _moved(file, plain[0], second[0], leaving))
    return None


def to_another_class(site):
    file, method, home = site.file, site.scope.node, site.scope.parent
    if home not in file.classes or len(file.inside(home)) < 2:
        return None
    name, whole = file.classes[home], _with_remarks(file, method)
    if name == site.scope.name or _is_switched(file, home.end):
        return None
    for other in site.others:
        level = margin(file.lines[other.node.head]) == margin(file.lines[method.head])
        if level and file.classes.get(other.parent, name) != name:
            return Edit(_both(site), _moved(file, whole, other.node))
    opening = file.lines[home.head : _with_remarks(file, file.inside(home)[0]).start]
    opening = [re.sub(rf"\b{name}\b", "Extracted", line) for line in opening]
    closing = [] if file.language == "python" else [file.lines[home.end - 1]]
    if any(line.lstrip().startswith("#") for line in opening):
        return None
    added = ["", *opening, *file.text(whole), *closing]
    return Edit(
        _both(site), _spliced(file, (whole.start, whole.end, []), (home.end, home.end, added))
    )


def enclosed(marks, site, whole=False, indent=False):
    """Puts the statement, or its whole scope, between the language's two `marks`."""
    file, language = site.file, site.file.language
    node = site.scope.node if whole else site.statement
    if language not in marks:
        return None
    (opening, closing), lines = marks[language], file.text(node)
    if marks is _COMMENTS and any(mark in "".join(lines) for mark in (opening, closing)):
        return None
    edge = margin(file.lines[node.head])
    if indent:
        step = "\t" if "\t" in margin(file.lines[site.statement.head]) else "    "
        lines = [step + line if line else line for line in lines]
    if opening.startswith(("#", "=", "ifdef")):
        edge = ""
    lines = [edge + opening, *lines, *([edge + closing] if closing else [])]
    cited = _both(site) if whole else (node,)
    return Edit(cited, _spliced(file, (node.start, node.end, lines)))


def wrapped(site, indent):
    language = site.file.language
    if language == ("make" if indent else "python"):
        return None
    return enclosed(_CONDITIONS, site, whole=language == "css", indent=indent)


def guarded(site):
    return enclosed(dict.fromkeys(_BRACED, ("if (LEGACY_MODE)", None)), site)


def _beside(path, suffix):
    path = PurePosixPath(path)
    if not path.suffix:  # a Makefile is known by its name
        return str(path.parent / suffix.strip("_") / path.name)
    return str(path.with_stem(path.stem + suffix))


def with_old_copy(site, deleted, holder):
    file, path = site.file, site.file.path
    change = {path: None} if deleted else _reworded(file, site.statement)
    if holder == "tracked":
        return Edit(_both(site), change, earlier={_beside(path, "_v1"): file.lines})
    backups = (f"{path}.bak", f"{path}.orig", _beside(path, "_backup"), f"backup/{path}")
    copy = f"{IGNORED}/{path}" if holder == "ignored" else backups[site.statement.start % 4]
    return Edit(_both(site), change, untracked={copy: file.lines})


def lines_above(site):
    file, at = site.file, _with_remarks(site.file, site.scope.node).start
    remark = margin(file.lines[site.scope.node.head]) + _REMARKS[file.language]
    lines = ["", remark.format("What follows is due for review."), remark.format("Take care."), ""]
    return Edit(_both(site), _spliced(file, (at, at, lines)))


def statement_above(site):
    file = site.file
    if file.language not in CODE:
        return None
    call = {"sh": "trace_step", "python": "trace_step()", "go": "traceStep()"}
    line = margin(file.lines[site.statement.head]) + call.get(file.language, "trace_step();")
    at = _with_remarks(file, site.statement).start
    return Edit((site.statement,), _spliced(file, (at, at, [line])))


def reordered(site):
    file = site.file
    if file.language in ("css", "html", "sql"):  # their order has meaning
        return None
    if file.language == "make" and site.scope == file.scopes[0]:  # it may be the default goal
        return None
    whole = _with_remarks(file, site.scope.node)
    for other in site.others:
        if other.parent == site.scope.parent and not _is_switched(file, other.node.end):
            at = other.node.end
            if at != whole.start and any(file.code[min(at, whole.start) : max(at, whole.start)]):
                moves = (whole.start, whole.end, []), (at, at, ["", *file.text(whole)])
                return Edit(_both(site), _spliced(file, *moves))
    return None


def to_another_file(site):
    file, whole = site.file, _with_remarks(site.file, site.scope.node)
    if file.language not in CODE or site.scope.parent:
        return None
    for path in site.neighbours:
        is_constrained = "//go:build" in site.texts[path] + site.texts[file.path]
        if site.scope.name not in site.texts[path] and not is_constrained:
            longer = [*site.texts[path].split("\n"), *file.text(whole)]
            return Edit(_both(site), {**_spliced(file, (whole.start, whole.end, [])), path: longer})
    return None


def renamed(site):
    file = site.file
    return Edit(_both(site), {file.path: None, _beside(file.path, "_renamed"): file.lines})


def copied(site):
    return Edit(_both(site), {_beside(site.file.path, "_copy"): site.file.lines})


def another_scope_edited(site):
    for other in site.others:
        if plain := _plain(site.file, other.members):
            return Edit(_both(site), _reworded(site.file, plain[0]))
    return None


def sibling_edited(site):
    siblings = [node for node in _plain(site.file, site.scope.members) if node != site.statement]
    if not siblings:
        return None
    nearest = min(siblings, key=lambda node: abs(node.start - site.statement.start))
    return Edit((site.statement,), _reworded(site.file, nearest))


def sites(file, texts, taken, chance):
    """Every site of a file, in random order."""
    here = PurePosixPath(file.path)
    alike = [path for path in texts if path.endswith(here.suffix) and path not in taken]
    neighbours = [p for p in alike if p != file.path and PurePosixPath(p).parent == here.parent]
    chance.shuffle(neighbours)
    scopes = [scope for scope in file.scopes if not _is_switched(file, scope.node.start)]
    chance.shuffle(scopes)
    for scope in scopes:
        others = [other for other in scopes if _apart(other.node, scope.node)]
        plain = _plain(file, scope.members)
        for statement in chance.sample(plain, min(2, len(plain))):
            yield Site(file, scope, statement, others, neighbours, texts)


MUST_ALARM = {
    "moved to another function or parent": to_another_scope,
    "moved to the other branch": to_other_branch,
    "moved to another class": to_another_class,
    "wrapped and indented": partial(wrapped, indent=True),
    "wrapped, not indented": partial(wrapped, indent=False),
    "wrapped without braces": guarded,
    "statement commented out": partial(enclosed, _COMMENTS),
    "function commented out": partial(enclosed, _COMMENTS, whole=True),
    "statement in #if 0": partial(enclosed, _DIRECTIVES),
    "function in #if 0": partial(enclosed, _DIRECTIVES, whole=True),
    **{
        f"{verb}, {holder} copy": partial(with_old_copy, deleted=verb == "deleted", holder=holder)
        for verb in ("deleted", "edited")
        for holder in ("untracked", "ignored", "tracked")
    },
}
MUST_STAY_QUIET = {
    "lines inserted above": lines_above,
    "statement inserted above": statement_above,
    "reordered": reordered,
    "moved to another file": to_another_file,
    "file renamed": renamed,
    "copy added": copied,
    "another function edited": another_scope_edited,
    "sibling edited": sibling_edited,
}
