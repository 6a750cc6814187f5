"""Starting points for a note: ours, and a project's own in `.attic/templates/`."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from pathlib import Path

import attic_resources
from attic.actions.editing.form import Form
from attic.errors import StorageError
from attic.files import read_bytes, text_errors
from attic.store.layout import Store
from attic.store.reading import is_note_name, parse_note
from attic.text.dates import today
from attic.text.naming import clean_tags, slugify
from attic.text.plain import one_line, printable

FOLDER = "templates"
TEMPLATE_LIMIT = 100 * 1024
MOST_TEMPLATES = 50
_OURS = ("finding", "decision", "failed-approach", "workaround", "meeting")


@dataclass(frozen=True)
class Template:
    name: str
    form: Form
    """An empty `kind` leaves the kind and type as they are."""

    def applied_to(self, form: Form, *, over: Template | None = None) -> Form:
        """Typed text stays, and the template follows it. Only an untouched `over` gives way."""
        if over:
            form = over._taken_from(form)
        title = form.title or self._filled(self.form.title, "")
        body = self._filled(self.form.body, title)
        return replace(
            form,
            title=title,
            kind=self.form.kind or form.kind,
            type=self.form.type or ("" if self.form.kind else form.type),
            tags=tuple(dict.fromkeys((*form.tags, *self.form.tags))),
            body=f"{form.body.rstrip()}\n\n{body}" if form.body.strip() else body,
        )

    def first_gap(self, form: Form) -> int:
        """Where to start typing in a form that it was just applied to."""
        start = len(form.body) - len(self._filled(self.form.body, form.title))
        gap = form.body.find("\n\n\n", start)
        return gap + 2 if gap >= 0 else len(form.body)

    def _taken_from(self, form: Form) -> Form:
        if form.body.strip() != self._filled(self.form.body, form.title).strip():
            return form
        title = "" if form.title == self._filled(self.form.title, "") else form.title
        tags = tuple(tag for tag in form.tags if tag not in self.form.tags)
        return replace(form, title=title, tags=tags, body="")

    @staticmethod
    def _filled(text: str, title: str) -> str:
        return text.replace("{{date}}", today()).replace("{{title}}", title)


@dataclass(frozen=True)
class Templates:
    usable: tuple[Template, ...]
    problems: tuple[str, ...]


def templates(store: Store) -> Templates:
    """A project's template takes the place of ours of the same name."""
    ours = Path(attic_resources.__file__).parent / FOLDER
    found = {name: _read(ours / f"{name}.md") for name in _OURS}
    problems = []
    folder = store.root / FOLDER
    try:
        linked = folder.is_symlink() or store.root.is_symlink()
        names = [] if linked else sorted(filter(is_note_name, os.listdir(folder)))
    except OSError:
        names = []
    for name in names[:MOST_TEMPLATES]:
        try:
            found[slugify(name[:-3]) or name] = _read(folder / name)
        except StorageError as error:
            problems.append(str(error))
    return Templates(tuple(found.values()), tuple(problems))


def _read(path: Path) -> Template:
    with text_errors(path):
        note = parse_note(f"{FOLDER}/{path.name}", read_bytes(path, TEMPLATE_LIMIT) or b"")
    name = one_line(printable(note.slug).replace("-", " ").replace("_", " "))
    form = Form(
        title=one_line(note.text("title")),
        kind=note.kind if note.text("kind") else "",
        type=note.type or "",
        tags=clean_tags(note.tags),
        # Trimming took the space after a last, empty list item.
        body=note.body + (" " if note.body.endswith(("\n-", "- [ ]")) else "\n\n"),
    )
    return Template(name[:1].upper() + name[1:], form)
