"""Export the selected notes, or the whole list, to one file."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from attic import Attic, replies
from attic.actions.browsing.api import Entry
from attic.text.plain import counted
from attic_app.desktop.model.workspace import name_of
from attic_app.desktop.pages.page import Context, file_dialog
from attic_app.desktop.runtime.services import named
from attic_app.desktop.widgets.picker import Choice, by_name

_FORMATS = {".md": "Markdown", ".jsonl": "JSON lines"}


def export(context: Context, selected: Sequence[Entry], listed: Sequence[Entry]) -> None:
    """A file holds the notes of one project, since links and citations are that project's."""
    choices, projects = [], context.workspace.projects
    for entries in (selected, listed) if len(listed) > len(selected) else (selected,):
        for folder, project in projects.items():
            own = [e for e in entries if e.project == folder and e.key in project.snapshot.entries]
            what = named(own) if entries is selected else f"The list of {counted(len(own), 'note')}"
            where = f" in {name_of(folder)}" if len(projects) > 1 else ""
            choices += [
                Choice(
                    f"{what}{where}, as {form}",
                    "export",
                    partial(_ask_file, context, project.attic, own, suffix),
                )
                for suffix, form in _FORMATS.items()
                if own
            ]
    context.picker.open("Export…", by_name(choices), hint="There is no note here to export.")


def _ask_file(context: Context, attic: Attic, entries: Sequence[Entry], suffix: str) -> None:
    services, keys = context.services, list(dict.fromkeys(entry.key for entry in entries))

    def written(path: Path, warnings: Sequence[str]) -> None:
        said = " ".join([f"Exported {counted(len(keys), 'note')} to {path}.", *warnings])
        services.toast(said, "warning" if warnings else "good")

    def chosen(name: str) -> None:
        services.background.write(
            partial(_write, attic, keys, Path(name)), partial(written, Path(name))
        )

    stem = entries[0].name if len(keys) == 1 else f"{attic.project.name}-notes"
    dialog = file_dialog(context.picker.window(), "Export", str(Path.home() / f"{stem}{suffix}"))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(f"{_FORMATS[suffix]} (*{suffix})")
    dialog.setDefaultSuffix(suffix)
    dialog.fileSelected.connect(chosen)
    dialog.open()


def _write(attic: Attic, keys: list[str], path: Path) -> Sequence[str]:
    """The dialog has asked before it names a file that exists."""
    exports = attic.exports
    found = exports.of(keys)
    if exports.format_for(path) == "markdown":
        exports.write_markdown(path, found, replace=True)
    else:
        records = (replies.exported(*each) for each in found.notes)
        exports.write(path, replies.json_lines(records), replace=True)
    return found.warnings
