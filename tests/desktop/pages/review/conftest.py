import shlex
import sys

import pytest

from attic.freshness.judging.judge import judge
from attic.store.reading import get_note

POOL = '''\
"""Connections."""

LIMIT = 10


def acquire(pool):
    if len(pool) < LIMIT:
        return connect()
    return pool.pop()


def release(pool, connection):
    pool.append(connection)


def drain(pool):
    pool.clear()
'''


class Code:
    """A repository with one file of code, and short ways to change it and to note it."""

    def __init__(self, repo):
        self.repo, self.store, self.attic = repo, repo.store, repo.attic
        repo.commit("Add the pool", {"src/pool.py": POOL})

    def stash(self, slug, *files, body="It holds.", **more):
        self.repo.attic.stash(slug=slug, title=slug.capitalize(), body=body, files=files, **more)

    def change(self, old, new, commit=None, path="src/pool.py"):
        text = self.repo.read(path)
        assert old in text
        self.repo.write(path, text.replace(old, new))
        return self.repo.commit(commit) if commit else None

    def note(self, slug):
        return get_note(self.store, slug)

    def verdict(self, slug):
        return judge(self.store, [self.note(slug)])[0]

    def file(self, slug):
        return self.repo.read(self.note(slug).file)


@pytest.fixture
def code(repo):
    return Code(repo)


@pytest.fixture
def opened(services, tmp_path, qtbot):
    """Makes a real program the user's editor. Call it for the file and line that it was given."""
    record, script = tmp_path / "opened.txt", tmp_path / "editor.py"
    script.write_text("import sys\nopen(sys.argv[1], 'w').write('|'.join(sys.argv[2:]))\n")
    command = shlex.join([sys.executable, str(script), str(record)])
    services.set_preferences(editor=command + " {file} {line}")

    def given():
        qtbot.waitUntil(lambda: record.exists() and record.stat().st_size > 0)
        file, line = record.read_text().split("|")
        record.unlink()
        return file, int(line)

    return given
