"""Code to cite, and short ways to cite and judge it."""

POOL = """\
import os

LIMIT = 10


def connect(address):
    handle = open_socket(address)
    if handle.ready:
        handle.greet("hello there")
        handle.flush()
    return handle


class Pool:
    @cached
    def size(self):
        # at most ten
        return min(LIMIT, self.wanted)

    def drain(self):
        for each in self.open:
            each.close()
        self.open = []
"""
CONNECT = POOL[POOL.index("def connect") : POOL.index("class Pool")]
BOTH = ("pool.py:6-11", "pool.py::connect")


def stash(project, *files, body="A claim.", slug="note", **more):
    return project.attic.stash(body, slug=slug, files=files, **more)


def verdict(project, slug="note"):
    return project.attic.judge([project.attic.note(slug)])[0]


def ruling(project, slug="note"):
    found = verdict(project, slug)
    return found.status, found.cause


def status(project, slug="note"):
    return verdict(project, slug).status


def place(project, slug="note"):
    return str(verdict(project, slug).evidence[0].place)


def change(project, path, old, new):
    text = project.read(path)
    assert old in text
    project.write(path, text.replace(old, new, 1))


def write_old_note(project, slug="note", body="A claim.", **header):
    """As Attic 1.6 writes one: with no anchors."""
    lines = "".join(f"{key}: {value}\n" for key, value in header.items())
    start = f"---\ntitle: {slug}\nkind: finding\ndate: 2026-01-01\ntags: []\n"
    project.write(f".attic/items/{slug}.md", f"{start}{lines}---\n\n{body}\n")


def set_header(project, slug="note", **values):
    """Change header lines as another tool would, leaving `anchors` alone."""
    path = f".attic/items/{slug}.md"
    head, _, rest = project.read(path)[4:].partition("---\n")
    kept = [line for line in head.splitlines() if line.partition(":")[0] not in values]
    lines = [*kept, *(f"{key}: {value}" for key, value in values.items())]
    project.write(path, "---\n" + "\n".join(lines) + "\n---\n" + rest)


def clone(project, name, *options):
    project.git("clone", "--quiet", *options, project.path.as_uri(), project.path.parent / name)
    return type(project)(project.path.parent / name)
