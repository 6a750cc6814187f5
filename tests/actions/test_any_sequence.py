"""Whatever is done, in whatever order, every body is kept and the store stays valid."""

import itertools
import tempfile
from contextlib import suppress
from pathlib import Path
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from attic import Attic, NotFound, Settings, StaleEdit
from attic.actions.health.doctor import repair
from attic.actions.health.validate import validate
from attic.actions.history import versions
from attic.actions.rebuild import rebuild
from attic.actions.undo import undo

OPERATIONS = {
    "stash": lambda attic, name, text: attic.stash(text, slug=name, cite=False),
    "stash by title": lambda attic, name, text: attic.stash(text, title=name, why=text),
    "edit": lambda attic, name, text: attic.edit(name, body=text),
    "retitle": lambda attic, name, text: attic.edit(name, title=text, hook=text),
    "verify": lambda attic, name, text: attic.verify(name, note=text),
    "flag": lambda attic, name, text: attic.verify(name, stale=True),
    "pin": lambda attic, name, text: attic.pin(name),
    "archive": lambda attic, name, text: attic.archive(name),
    "restore": lambda attic, name, text: attic.restore(name),
    "undo": lambda attic, name, text: undo(attic._store),
    "rebuild": lambda attic, name, text: rebuild(attic._store),
    "repair": lambda attic, name, text: repair(attic._store),
}
WRITES_BODY = {"stash", "stash by title", "edit", "verify"}
REPLACES_BODY = {"edit", "undo"}
names = st.sampled_from(["a", "C++", "C#", "缓存"])
noise = st.sampled_from(["", "\n---\nkind: x\n---\n", " · [x](y)", '": #', "\r\n", "\u2028"])
steps = st.tuples(st.sampled_from(["stash", *OPERATIONS]), names, noise)


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(st.lists(steps, min_size=5, max_size=25))
def test_any_sequence_keeps_every_body_and_a_valid_store(sequence):
    with tempfile.TemporaryDirectory() as folder, mock.patch("os.fsync"):
        attic = Attic(folder, Settings(data_dir=Path(folder, "data"), cache_dir=Path(folder, "c")))
        attic.init()
        written, standing, numbers = set(), set(), itertools.count()
        for operation, name, extra in sequence:
            mark = f"<{next(numbers)}>"
            with suppress(NotFound, StaleEdit):
                OPERATIONS[operation](attic, name, f"{mark}{extra} end")
                standing = set() if operation in REPLACES_BODY else standing
                if operation in WRITES_BODY:
                    written.add(mark)
                    standing.add(mark)
            bodies = "".join(note.body for note in attic.notes().notes)
            assert all(mark in bodies for mark in standing)
            assert validate(attic._store) == []
        slugs = [note.slug for note in attic.notes().notes]
        kept = "".join(each.text for slug in slugs for each in versions(attic._store, slug))
        assert all(mark in kept for mark in written)
