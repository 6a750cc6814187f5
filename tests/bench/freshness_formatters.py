"""Cites random functions, and runs real formatters over them in two styles. None may alarm.

Formatters are taken from PATH. A citation is left out if the formatter changed its words (sorted
imports, rewritten numbers) or, in Python, its syntax tree (white space in a docstring).
"""

import ast
import os
import random
import re
import shlex
import shutil
import subprocess

from tests.bench.freshness_oracle import trimmed
from tests.bench.freshness_outline import SCRIPTS, Node, language_of, outline, sources
from tests.bench.freshness_trial import Case, Tally, clone_of, commit, notes_citing, span, write
from tests.bench.measure import git

_PRETTIER = "--write --no-config --no-editorconfig --embedded-language-formatting=off"
_CLANG = (
    "ReflowComments: false, BreakStringLiterals: false, FixNamespaceComments: false, "
    "SortIncludes: false"
)
# Each with its languages and two styles, of which at most one can be a repository's own.
FORMATTERS = {
    "black": (
        ("python",),
        [f"--quiet --workers=1 --config={os.devnull} {style}" for style in ("-l60", "-l130 -C")],
    ),
    "prettier": (
        SCRIPTS,
        [
            f"{_PRETTIER} --print-width=120 --tab-width=4 --trailing-comma=none "
            "--arrow-parens=avoid",
            f"{_PRETTIER} --print-width=55 --single-quote --jsx-single-quote --no-semi --use-tabs",
        ],
    ),
    "rustfmt": (
        ("rust",),
        [
            "--edition=2024 --config=max_width=60,tab_spaces=2,use_small_heuristics=Default",
            "--edition=2024 --config=max_width=130,hard_tabs=true,use_small_heuristics=Max,"
            "match_block_trailing_comma=true",
        ],
    ),
    "clang-format": (
        ("c", "cpp"),
        [f"-i '--style={{BasedOnStyle: {style}, {_CLANG}}}'" for style in ("Microsoft", "GNU")],
    ),
    "gofmt": (("go",), ["-w", "-w -s"]),
}


def untidy(file):
    """Go that gofmt has work to do on, since it has no settings."""
    return [
        re.sub(r"(?<=\S) +", " ", line).replace("\t", "  ").replace(", ", ",")
        if line == code and '"' not in code
        else line
        for line, code in zip(file.lines, file.code, strict=True)
    ]


def sample(files, count, chance):
    """(kind, citation, file, its lines, the function) for random functions and some whole files."""
    functions = [(file, scope) for file in files for scope in file.scopes]
    for file, scope in chance.sample(functions, min(count, len(functions))):
        whole = scope.node
        opening = whole._replace(end=min(whole.end, whole.start + chance.randint(3, 12)))
        first = chance.randrange(len(scope.members))
        run = scope.members[first : first + chance.randint(1, 3)]
        statements = run[0]._replace(end=run[-1].end)
        yield "symbols", f"{file.path}::{scope.name}", file, whole, scope.name
        yield "first lines", span(file.path, opening), file, opening, scope.name
        yield "statements", span(file.path, statements), file, statements, scope.name
    for file in files[: count // 4]:
        yield "files", file.path, file, Node(0, 0, len(file.lines)), None


def _words(lines):
    return " " + " ".join(re.findall(r"\w+", "\n".join(lines))) + " "


def _trees(lines, name):
    tree = ast.parse("\n".join(lines))
    named = [node for node in ast.walk(tree) if getattr(node, "name", "") == name]
    return [ast.dump(node) for node in (named if name else [tree])]


def fate(file, node, name, after):
    if file.language == "python" and _trees(file.lines, name) != _trees(after, name):
        return "unclear"
    cited = _words(file.text(node))
    return "intact" if _words(after).count(cited) == _words(file.lines).count(cited) else "unclear"


def try_formatter(program, source, folder, options, tally):
    languages, styles = FORMATTERS[program]
    names = git(source, "ls-files", "-z").decode().split("\0")
    if not any(language_of(name) in languages for name in names):
        return
    chance = random.Random(f"{options.seed} {source.name} {program}")
    clone = clone_of(source, folder / f"{source.name}-{program}")
    texts = sources(clone)
    paths = [path for path in texts if language_of(path) in languages]
    paths = chance.sample(paths, min(len(paths), options.functions))
    if program == "gofmt":
        write(clone, {path: untidy(outline(path, texts[path])) for path in paths})
        commit(clone, "Undo the formatting")
        texts = sources(clone)
    files = [file for path in paths if (file := outline(path, texts[path])).scopes]
    if not files:
        return
    cited = list(sample(files, options.functions, chance))
    notes = notes_citing(clone, (citation for _, citation, *_ in cited))
    paths = sorted({file.path for _, _, file, _, _ in cited})
    for number, style in enumerate(styles, 1):
        styled = clone_of(clone, folder / f"{clone.name}-{number}")
        command = [shutil.which(program), *shlex.split(style), *paths]
        done = subprocess.run(command, cwd=styled, capture_output=True, text=True)
        if done.returncode:
            print(f"  {program} failed in {styled.name}: {done.stderr.strip()[:200]}")
        commit(styled, f"{program} {style}")
        cases = []
        for kind, citation, file, node, name in cited:
            after = (styled / file.path).read_text(encoding="utf-8-sig").split("\n")
            # Code that the formatter left as it was would only flatter the figures.
            if trimmed(file.text(node)) not in trimmed(after):
                rows = (f"{program}, {kind}",)
                cases.append(Case(citation, fate(file, node, name, after), rows, program))
        tally.judge(styled, notes, cases)


def run(folder, options):
    tally = Tally(options.verbose)
    for program in FORMATTERS:
        if not shutil.which(program):
            print(f"{program} is not on PATH: skipped")
            continue
        for source in options.repositories:
            try_formatter(program, source, folder, options, tally)
    tally.report("formatters")
