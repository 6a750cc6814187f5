"""One of an agent's JSON files, to which entries are added and from which they are taken."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from attic.agents.connecting.jsonc import Jsonc, Pointer
from attic.agents.connecting.plan import ConfigPlan
from attic.errors import StorageError

_EMPTY = "{}\n"


class JsonConfig:
    def __init__(self, plan: ConfigPlan, path: Path) -> None:
        self.path = path
        self._plan = plan
        self._before = plan.read_text(path)
        self._blank = not (self._before or "").strip()
        try:
            self._json = Jsonc(_EMPTY if self._blank else self._before or "")
        except json.JSONDecodeError as error:
            raise self._broken(f"{error.msg.lower()} on line {error.lineno}") from None
        except (RecursionError, ValueError):
            raise self._broken("it is nested too deeply, or holds a number too long") from None
        if not isinstance(self._json.get(()), dict):
            raise self._broken("it is not a JSON object")
        self._changed = False

    def get(self, *pointer: str | int) -> Any:
        return self._json.get(pointer)

    def add(self, pointer: Pointer, key: str | None, value: Any) -> None:
        """Into the container at `pointer`, which is made if need be. No key means an array."""
        found, kind = self._json.get(pointer), list if key is None else dict
        around = self._json.get(pointer[:-1])
        if found is None and not (isinstance(around, dict) and pointer[-1] in around):
            self.add(pointer[:-1], str(pointer[-1]), [value] if key is None else {key: value})
            return
        if not isinstance(found, kind):
            name = ".".join(map(str, pointer))
            raise self._broken(f"{name} is not {'an array' if key is None else 'an object'}")
        if not found and self._before is not None:
            blank_file = self._blank and not pointer
            was = self._before if blank_file else self._json.source(pointer)
            self._plan.found_empty[self._name(pointer)] = was
        self._json.add(pointer, key, value)
        self._changed = True

    def replace(self, pointer: Pointer, value: Any) -> None:
        if self._json.get(pointer) != value:
            self._json.set_source(pointer, json.dumps(value, ensure_ascii=False))
            self._changed = True

    def remove(self, pointer: Pointer) -> None:
        """And then each container around it that held nothing else."""
        self._json.remove(pointer)
        self._changed = True
        box = pointer[:-1]
        if not box or not self._is_bare(box):
            return
        was = self._plan.found_empty.pop(self._name(box), None)
        if was is None:
            self.remove(box)
        else:
            self._json.set_source(box, was)

    def save(self) -> bool:
        """Returns whether anything changed."""
        if not self._changed:
            return False
        text: str | None = self._json.text
        if self._is_bare(()):
            was = self._plan.found_empty.pop(self._name(()), None)
            if was and was.strip():
                self._json.set_source((), was)
                text = self._json.text
            elif "/" not in self._json.text and not (was is None and self.path.is_symlink()):
                text = was
        Jsonc(self._json.text)  # never write what cannot be read back
        return self._plan.put_text(self.path, text)

    def _is_bare(self, pointer: Pointer) -> bool:
        """Empty, and without a comment."""
        return not self._json.source(pointer)[1:-1].strip()

    def _name(self, pointer: Pointer) -> str:
        return f"{self.path}#{'/'.join(map(str, pointer))}"

    def _broken(self, cause: str) -> StorageError:
        return StorageError(f"Cannot use {self.path}: {cause}. Mend it; nothing was changed.")
