"""Everything that one connection changes, worked out before any of it is written."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from attic.errors import StorageError, storage_errors
from attic.files import INDEX_LIMIT, read_bytes, text_errors, write_atomic
from attic.text.plain import decode, encode
from attic.user.programs import own_program
from attic.user.settings import Settings, data_home
from attic.user.tables import read_state, write_json

_RECEIPT_FORMAT = 1


@dataclass(frozen=True, slots=True)
class ConfigStep:
    message: str
    path: Path


class ConfigPlan:
    def __init__(self, settings: Settings, project: Path | None, *, removing: bool) -> None:
        self.settings = settings
        self.project = project
        """None for the user's own configuration."""
        self.removing = removing
        self.steps: list[ConfigStep] = []
        self.notices: list[str] = []
        self.actions: list[Callable[[], object]] = []
        """Work that is no plain writing of files. A dry run skips it."""
        self._old: dict[Path, bytes | None] = {}
        self._new: dict[Path, bytes | None] = {}
        self._receipt = data_home(settings) / "connections.json"
        self.as_found = _read_receipt(self._receipt)
        """What was there before we connected, and so stays after a removal: files, folders and
        JSON containers that were empty, each with its text, and permissions that were listed
        already. It also marks the `version` key that we added to Cursor's file."""
        self._in_receipt = dict(self.as_found)

    @property
    def program(self) -> str:
        """A full path, since an agent started from a launcher has a short PATH. In a project's
        files, which other people use too, the bare name."""
        return "attic" if self.project else Path(own_program("attic")).as_posix()

    def read(self, path: Path) -> bytes | None:
        real = self._followed(path)
        if real not in self._old:
            self._old[real] = read_bytes(real, INDEX_LIMIT)
        return self._new.get(real, self._old[real])

    def put(self, path: Path, data: bytes | None) -> bool:
        """None removes the file. Returns whether that is a change."""
        if self.read(path) == data:
            return False
        self._new[self._followed(path)] = data
        return True

    def read_text(self, path: Path) -> str | None:
        data = self.read(path)
        with text_errors(path):
            return None if data is None else decode(data)[0]

    def put_text(self, path: Path, text: str | None) -> bool:
        encoding = decode(self.read(path) or b"")[1]
        return self.put(path, None if text is None else encode(text, encoding))

    def add_step(self, what: str, path: Path, *, was_there: bool, is_there: bool) -> None:
        verb = "Remove" if not is_there else "Update" if was_there else "Add"
        self.steps.append(ConfigStep(f"{verb} {what}", path))

    def carry_out(self) -> None:
        changed = {path: data for path, data in self._new.items() if data != self._old[path]}
        for path, data in changed.items():
            if data is not None:
                self._note_if_empty(next(filter(Path.exists, path.parents)))
        if not self.removing:
            self._keep_receipt()
        for path, data in changed.items():
            with storage_errors(f"write {path}"):
                self._write(path, data)
        self._keep_receipt()
        for action in self.actions:
            action()

    def _followed(self, path: Path) -> Path:
        """The user may link their own files anywhere. A project may be a stranger's."""
        real = Path(os.path.realpath(path))
        if self.project and (not real.is_relative_to(self.project) or _in_git(real, self.project)):
            raise StorageError(
                f"{path} is a link that leads out of the project's files, so nothing was changed. "
                "Replace it with the real thing."
            )
        return real

    def _write(self, path: Path, data: bytes | None) -> None:
        def check_untouched() -> None:
            if read_bytes(path, INDEX_LIMIT) != self._old[path]:
                raise StorageError(f"{path} changed meanwhile, so it was left as it is. Try again.")

        if data is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomic(path, data, before_rename=check_untouched)
            return
        check_untouched()
        path.unlink()
        with suppress(OSError):
            for folder in path.parents:
                if self._is_base(folder) or (
                    not os.listdir(folder) and self.as_found.pop(str(folder), None) is not None
                ):
                    break
                folder.rmdir()

    def _is_base(self, folder: Path) -> bool:
        return folder in (self.project, Path.home().resolve())

    def _note_if_empty(self, folder: Path) -> None:
        with suppress(OSError):
            if not self._is_base(folder) and not os.listdir(folder):
                self.as_found[str(folder)] = ""

    def _keep_receipt(self) -> None:
        if self.as_found == self._in_receipt:
            return
        with suppress(OSError):  # without it, removal is only less exact
            if self.as_found:
                receipt = {"format": _RECEIPT_FORMAT, "foundEmpty": self.as_found}
                write_json(self._receipt, receipt)
            else:
                self._receipt.unlink()
        self._in_receipt = dict(self.as_found)


def _in_git(path: Path, project: Path) -> bool:
    """In any case of letters, since macOS and Windows ignore that."""
    return ".git" in map(str.lower, path.relative_to(project).parts)


def _read_receipt(path: Path) -> dict[str, str]:
    with suppress(LookupError, AttributeError):
        entries = read_state(path, _RECEIPT_FORMAT)["foundEmpty"]
        return {name: text for name, text in entries.items() if isinstance(text, str)}
    return {}
