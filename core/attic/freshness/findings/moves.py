"""From a path that leads nowhere to a finding: what it was, when it went, and where."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from posixpath import basename, dirname, join

from attic.freshness.citation import is_within
from attic.freshness.code.alignment import likeness
from attic.freshness.code.grounds import TREE, longest_word
from attic.freshness.code.worktree import FILE, CannotRead
from attic.freshness.finding import COMMAND, PATH, Breakage, Finding, Fix, mark_of
from attic.freshness.findings.claim import Breach
from attic.freshness.findings.code_files import is_sample
from attic.freshness.findings.paths import LOCK_FILES, Listing, PathSaid, Place, written_like
from attic.freshness.findings.seeking import Earlier
from attic.freshness.judging.relocating import doubt_about_move
from attic.freshness.judging.renames import trail_of
from attic.git.runner import GitFailed

_MOST_FOLLOWED = 12
_TOWARDS = re.compile(r"→|[-=]>|\b(?:to|now|from|into)\b")
_LEAST_TELLING = 20
"""Bytes. Git pairs up any two files that are next to empty."""
_SAME_FILE, _SAME_NAMESAKE = 0.8, 0.5


def path_finding(
    earlier: Earlier, said: PathSaid, line: str, folder: str, commits: Sequence[str]
) -> Finding | None:
    if not (held := _last_led_to(earlier, said, folder, commits)):
        return None
    commit, places = held
    workspace, was = earlier.workspace, places[0]
    workspace.tree.grounds.needs |= TREE
    workspace.tree.grounds.seek(words=[longest_word(basename(was.path))])
    with suppress(CannotRead, GitFailed):
        is_made = workspace.tree.kind(was.path) == FILE or workspace.tree.is_ignored(was.path)
        if is_made and said.form != "installer":
            return None  # a build makes it now, or each user has their own
    files = sorted(each for each in earlier.lost(commit).files if is_within(each, was.path))
    if said.form == "installer":
        breach = _other_installer(earlier, said, was)
    else:
        breach = _moved_or_gone(earlier, said, places, files, commit)
    if not breach:
        return None
    message, fix, now = breach.message, breach.fix, breach.now
    if now and now in line.replace(said.text, "") and _TOWARDS.search(line):
        return None  # the line itself tells of the move
    if fix and line[: said.column].endswith("/"):  # the address may be another repository's
        fix = fix._replace(certain=False)
    last = _removal(earlier, files[:_MOST_FOLLOWED], commit)
    rule = COMMAND if said.form == "installer" else PATH
    proof = (f"-{was.path}", *([f"+{now}"] if now else []))
    where = (said.line, said.column, rule, said.text)
    return Finding(*where, message, fix, last, was.path, proof, mark_of(rule, line, said.text, now))


def _removal(earlier: Earlier, files: list[str], since: str) -> Breakage | None:
    """The commit that took the last of those files away; None while HEAD has one."""
    past = earlier.workspace.past
    if any(past.entry(past.head, path) for path in files):
        return None
    steps = {s.commit: path for path in files for s in past.steps(path, since)[:1] if s.removed}
    found = [earlier.breakage(*each) for each in steps.items() or [(None, files[0])]]
    return max(filter(None, found), key=lambda each: each.time, default=None)


def _last_led_to(
    earlier: Earlier, said: PathSaid, folder: str, commits: Sequence[str]
) -> tuple[str, list[Place]] | None:
    """The first of those commits in which the words led to something now gone, and where."""
    if not earlier.ever_lost.places(said, folder):
        return None
    today = earlier.today.listing
    still_ends_one = bool(today.places(said, folder))
    for commit in commits:
        places = [p for p in earlier.lost(commit).places(said, folder) if p.path not in today]
        places = [
            p for p in places if p.base is not None or not is_sample(p.path.removesuffix(said.path))
        ]
        if places and not (still_ends_one and places[0].base is None):
            return commit, places
    return None


def _other_installer(earlier: Earlier, said: PathSaid, was: Place) -> Breach | None:
    listing = earlier.today.listing
    if listing.named(said.path) or listing.named(f"{said.path}b"):  # bun has had two
        return None
    rivals = next(each for each in LOCK_FILES if said.text in each)
    earlier.today.rest_on(locks := [join(dirname(was.path), lock) for lock in rivals.values()])
    for name, lock in zip(rivals, locks, strict=True):
        if lock in listing:
            return Breach(f"The project uses {name} now, not {said.text}: it has {lock}.", now=lock)
    return None


def _moved_or_gone(
    earlier: Earlier, said: PathSaid, places: list[Place], files: list[str], commit: str
) -> Breach | None:
    was = places[0]
    now, certain = _where_it_went(earlier, was, files, commit)
    today, is_drawn = earlier.today.listing, said.form == "drawn"
    if said.form == "module" and (now or _is_still_a_module(today, said.text)):
        return None
    if not now:
        gone = f"{'' if files == [was.path] else 'The folder '}{was.path} no longer exists."
        others = today.named(basename(was.path)) if files == [was.path] else []
        if len(others) != 1:
            return Breach(gone)
        fix = None if is_drawn else Fix(written_like(said, was, others[0]))
        return Breach(f"{gone} There is {others[0]} now.", fix, others[0])
    if (words := written_like(said, was, now)) == said.text:
        return None
    # A name from a stranger's repository could end a code span, or add a word to a command.
    is_plain = re.fullmatch(r"[\w./\\@+\[\]%-]+", words) is not None
    # Words that only end a path may have meant another, unless they name the very file.
    is_meant = len(places) == 1 and (was.base is not None or files == [was.path])
    is_sure = certain and is_plain and is_meant and not said.in_sample and not said.is_guess
    return Breach(f"{was.path} was moved to {now}.", None if is_drawn else Fix(words, is_sure), now)


def _is_still_a_module(today: Listing, name: str) -> bool:
    """As it is in a folder of packages, but not as a folder deep inside another."""
    return any(each.count("/") == 1 for each in today.named(name))


def _where_it_went(earlier: Earlier, was: Place, files: list[str], commit: str) -> tuple[str, bool]:
    """Certain for a file that is much as it was, and a folder all of whose files went one way."""
    workspace, today = earlier.workspace, earlier.today.listing

    def went_to(file: str) -> str | None:
        now, rest = trail_of(workspace, file, commit).path, file[len(was.path) :]
        if now in today.files and now.endswith(rest) and not doubt_about_move(workspace, file, now):
            return now.removesuffix(rest)
        return None

    sample = files[:: len(files) // _MOST_FOLLOWED + 1]
    votes = Counter(each for each in map(went_to, sample) if each is not None)
    if not votes or 2 * max(votes.values()) <= len(sample):
        return "", False
    now = votes.most_common(1)[0][0]
    if files != [was.path]:
        # A folder whose files were tipped into a larger one has no new name.
        is_its_own = basename(now) == basename(was.path) or not workspace.past.entry(commit, now)
        # The sample can miss a file that went another way. Too many to follow leave it in doubt.
        absent = [each for each in files if now + each[len(was.path) :] not in today.files]
        is_sure = len(votes) == 1 and is_its_own and len(absent) <= _MOST_FOLLOWED
        return now, is_sure and all(went_to(each) is None for each in absent)
    old, new = workspace.past.at(commit, was.path), workspace.tree.peek(now)
    if not old or not new or len(old.data or b"") < _LEAST_TELLING:
        return now, False
    least = _SAME_NAMESAKE if basename(now) == basename(was.path) else _SAME_FILE
    return now, old.blob == new.blob or (
        not old.binary and likeness(old.compact, new.compact) >= least
    )
