"""Sweeps real repositories with scripted edits, and judges what was cited before them.

A round is one commit that holds many edits, each in files of its own. A last round moves folders.
"""

import ast
import random
import tomllib
from collections import Counter
from pathlib import PurePosixPath

import yaml

from tests.bench.freshness_oracle import squeezed
from tests.bench.freshness_outline import WITH_SYMBOLS, language_of, outline, sources
from tests.bench.freshness_scripts import IGNORED, MUST_ALARM, MUST_STAY_QUIET, sites
from tests.bench.freshness_trial import Case, Tally, clone_of, commit, notes_citing, span, write
from tests.bench.measure import git

SCRIPTS = MUST_ALARM | MUST_STAY_QUIET
FILES_PER_LANGUAGE = 20
_PARSERS = {"python": ast.parse, "yaml": yaml.safe_load, "toml": tomllib.loads}


def parses(files):
    try:
        for path, lines in files.items():
            if lines and (parse := _PARSERS.get(language_of(path))):
                parse("\n".join(lines))
    except (SyntaxError, ValueError, yaml.YAMLError):
        return False
    return True


def _share(kind):
    """Edits of whole files are alike in every language, so the few files of some go to the rest."""
    if "copy" in kind or kind == "file renamed":
        return 1
    return 4 if kind.startswith("moved to") else 2


def cases_for(kind, site, nodes):
    file, fate = site.file, "changed" if kind in MUST_ALARM else "intact"
    citations = [span(file.path, node) for node in nodes]
    if site.scope.node in nodes and file.language in WITH_SYMBOLS:
        citations.append(f"{file.path}::{site.scope.name}")
    rows = (f"{'alarm' if fate == 'changed' else 'quiet'}: {kind}", f"language: {file.language}")
    return [Case(citation, fate, rows, kind) for citation in citations]


class Sweep:
    def __init__(self, source, folder, seed, tally):
        self.folder, self.tally = folder, tally
        self.base = clone_of(source, folder / f"{source.name}-edits")
        self.texts, self.chance = sources(self.base), random.Random(f"{seed} {source.name}")
        # Otherwise each edit would change a file's line ends and byte-order mark too.
        write(self.base, {path: text.split("\n")[:-1] for path, text in self.texts.items()})
        commit(self.base, "Use plain line ends")
        self.squeezed = {path: squeezed([text]) for path, text in self.texts.items()}
        self.everything, self.used = "\0".join(self.squeezed.values()), Counter()

    def _is_clear(self, kind, site, edit):
        """With a twin, it is a matter of opinion which of the two was moved or deleted."""
        leaves = kind.startswith(("deleted", "moved to another file"))
        within = self.everything if leaves else self.squeezed[site.file.path]
        texts = [squeezed(site.file.text(node)) for node in edit.cited]
        return all(within.count(text) == 1 for text in texts) and parses(edit.committed)

    def _choose(self, path, taken):
        """The kind of edit that suits the file and has been tried least in its language."""
        file = outline(path, self.texts[path])
        found = list(sites(file, self.texts, taken, self.chance))
        kinds = self.chance.sample(list(SCRIPTS), len(SCRIPTS))
        kinds.sort(key=lambda kind: (self.used[file.language, kind] + 1) / _share(kind))
        for kind in kinds:
            for site in found:
                if (edit := SCRIPTS[kind](site)) and self._is_clear(kind, site, edit):
                    self.used[file.language, kind] += 1
                    return kind, site, edit
        return None

    def plan(self):
        taken, languages = set(), Counter()
        for path in self.chance.sample(list(self.texts), len(self.texts)):
            if path in taken or languages[language_of(path)] >= FILES_PER_LANGUAGE:
                continue
            if chosen := self._choose(path, taken):
                taken |= {path, *chosen[2].committed}
                languages[language_of(path)] += 1
                yield chosen

    def edit(self, number):
        clone = clone_of(self.base, self.folder / f"{self.base.name}-{number}")
        plan, untracked = list(self.plan()), {}
        with (clone / ".gitignore").open("a", encoding="utf-8") as ignore:
            ignore.write(f"\n/{IGNORED}/\n")
        for _, _, edit in plan:
            write(clone, edit.earlier or {})
        commit(clone, "Add older copies")
        cases = [case for kind, site, edit in plan for case in cases_for(kind, site, edit.cited)]
        notes = notes_citing(clone, (case.citation for case in cases))
        for _, _, edit in plan:
            write(clone, edit.committed)
            untracked |= edit.untracked or {}
        commit(clone, "Edit\n\n" + "\n".join(f"{site.file.path}: {kind}" for kind, site, _ in plan))
        self.tally.judge(clone, notes, cases, untracked)

    def move_folders(self):
        clone = clone_of(self.base, self.folder / f"{self.base.name}-folders")
        nested, cases, tops = [path for path in self.texts if "/" in path], [], set()
        for path in self.chance.sample(nested, min(len(nested), FILES_PER_LANGUAGE)):
            if site := next(sites(outline(path, self.texts[path]), self.texts, (), self.chance), 0):
                cases += cases_for("folder moved", site, (site.scope.node, site.statement))
                tops.add(PurePosixPath(path).parts[0])
        if not cases:
            return
        notes = notes_citing(clone, (case.citation for case in cases))
        (clone / "monorepo-part").mkdir()
        git(clone, "mv", *sorted(tops), "monorepo-part")
        commit(clone, "Move folders")
        self.tally.judge(clone, notes, cases)


def run(folder, options):
    tally = Tally(options.verbose)
    for source in options.repositories:
        sweep = Sweep(source, folder, options.seed, tally)
        for number in range(1, options.rounds + 1):
            sweep.edit(number)
        sweep.move_folders()
    tally.report("edits")
