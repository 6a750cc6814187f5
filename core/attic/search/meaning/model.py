"""The embedding model's files: which they are, where they live, and how they get there."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, NamedTuple

from attic.errors import AtticError, InvalidInput, StorageError, storage_errors
from attic.progress import Progress
from attic.user.settings import Settings, cache_home, data_home


class File(NamedTuple):
    path: str
    """In the model's repository."""
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


NAME = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
WEIGHTS, TOKENIZER = FILES = (
    File(
        "onnx/model_quantized.onnx",
        22_972_370,
        "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    ),
    File(
        "tokenizer.json",
        711_661,
        "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    ),
)
SIZE = sum(file.size for file in FILES)
VECTORS = "vectors.sqlite"
"""In each store's cache."""
_RUNTIME = ("onnxruntime", "tokenizers", "numpy")


class ModelUnusable(AtticError):
    """The model cannot be fetched or run. Search goes on by words."""


def folder(settings: Settings) -> Path:
    return data_home(settings) / "model"


def is_installed(settings: Settings) -> bool:
    """An install without the runtime may share its user's folders with one that has it."""
    home = folder(settings)
    return all(os.path.isfile(home / file.name) for file in FILES) and _has_runtime()


def read_checked(path: Path, file: File) -> bytes | None:
    """None unless it is the very file that is pinned."""
    from hashlib import sha256

    try:
        data = path.read_bytes() if path.stat().st_size == file.size else b""
    except OSError:
        return None
    return data if sha256(data).hexdigest() == file.sha256 else None


def install(
    settings: Settings, source: Path | None = None, progress: Progress | None = None
) -> bool:
    """From a folder, or else from the model hub. False if it was there already, and intact."""
    from tempfile import TemporaryDirectory

    from attic.files import write_atomic
    from attic.user.private import make_private_folder

    if not _has_runtime():
        raise ModelUnusable(
            "This installation has no runtime for the model, so it searches by words. "
            "Install Attic in full, or add onnxruntime and tokenizers to it."
        )
    home = folder(settings)
    if not source and all(read_checked(home / file.name, file) for file in FILES):
        return False
    with storage_errors("install the model"):
        make_private_folder(home.parent)
        with TemporaryDirectory(prefix="model-", dir=home.parent) as scratch:
            contents = _read_from(source) if source else _download(Path(scratch), progress)
        make_private_folder(home)
        for file, data in contents.items():
            write_atomic(home / file.name, data)
    return True


def remove(settings: Settings) -> bool:
    """With every project's vectors. False if it was not there."""
    from shutil import rmtree

    with storage_errors("remove the model"):
        if was_there := (home := folder(settings)).exists():
            rmtree(home)
        for path in list(cache_home(settings).rglob(f"{VECTORS}*")):
            path.unlink(missing_ok=True)
    return was_there


def _has_runtime() -> bool:
    from importlib.util import find_spec

    return all(map(find_spec, _RUNTIME))


def _read_from(source: Path) -> dict[File, bytes]:
    contents = {}
    for file in FILES:
        there = [path for path in (source / file.path, source / file.name) if path.is_file()]
        if not there:
            raise InvalidInput(f"{source} has no {file.name}. Give a folder that holds {NAME}.")
        if not (data := read_checked(there[0], file)):
            raise InvalidInput(
                f"{there[0]} is not the file that Attic was tested with: its checksum differs. "
                f"Use {file.path} of {NAME} at {REVISION}."
            )
        contents[file] = data
    return contents


def _download(scratch: Path, progress: Progress | None) -> dict[File, bytes]:
    """The one place where Attic uses the network."""
    import logging

    # As it comes, the client reports which coding agent runs it, and keeps a cache of its own.
    os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_XET="1")
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
    contents: dict[File, bytes] = {}
    done = 0

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, *_: object, **__: object) -> None:
            super().__init__(disable=True)

        def update(self, count: Any = 1) -> None:
            nonlocal done
            done += count
            if progress:
                progress(min(done, SIZE), SIZE)

    for file in FILES:
        how: dict[str, Any] = {"revision": REVISION, "token": False, "tqdm_class": Reporter}
        try:
            path = hf_hub_download(NAME, file.path, local_dir=scratch, cache_dir=scratch, **how)
        except Exception as error:  # the client raises its own, its HTTP library's and OSError
            cause = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
            raise ModelUnusable(
                f"Cannot download {NAME} from the model hub: {cause}. "
                "Try again, or install it from a folder. Search still works by words."
            ) from error
        if not (data := read_checked(Path(path), file)):
            raise StorageError(
                f"The {file.name} that arrived has the wrong checksum, so nothing was installed. "
                "Try again, or install the model from a folder."
            )
        contents[file] = data
    return contents
