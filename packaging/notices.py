"""Writes the licences of everything that the standalone bundle carries."""

from __future__ import annotations

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

HERE = Path(__file__).resolve().parent
_BUILD_TOOLS = {"editables", "hatchling", "pathspec", "pluggy", "trove-classifiers"}
_LICENCE_FILE = re.compile(r"(?i)licen[cs]e|copying|notice")
_PREFACE = """\
Attic Desktop is under the MIT licence, in LICENSE. This bundle also carries the software below,
each under its own licence.

Qt and PySide6 are used under the GNU Lesser General Public License, version 3
(https://www.gnu.org/licenses/lgpl-3.0.txt). They are unmodified shared libraries in _internal,
which you may replace. Their source is at https://code.qt.io, and the licences of what Qt itself
contains are at https://doc.qt.io/qt-6/licenses-used-in-qt.html. The programs are started by
PyInstaller's bootloader, which is under the GPL with an exception for bundles such as this.
"""


def write_notices(bundle: Path, binaries: Sequence[str]) -> None:
    sections = [_python(), *_distributions(), *_system_libraries(binaries)]
    rule = "=" * 100
    text = "".join(f"\n{rule}\n{title}\n{rule}\n\n{terms.strip()}\n" for title, terms in sections)
    (bundle / "NOTICES.txt").write_text(_PREFACE + text, encoding="utf-8")
    shutil.copy(HERE.parent / "LICENSE", bundle)


def _python() -> tuple[str, str]:
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    files = [folder / "LICENSE.txt" for folder in folders if (folder / "LICENSE.txt").exists()]
    terms = _read(files[0]) if files else "https://docs.python.org/3/license.html"
    return f"Python {platform.python_version()}", terms


def _distributions() -> Iterator[tuple[str, str]]:
    locked = re.findall(r"^[\w.-]+(?===)", (HERE / "run.lock").read_text(), re.MULTILINE)
    for name in sorted(set(locked) - _BUILD_TOOLS):
        try:
            found = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            continue  # for another platform or Python
        facts = found.metadata
        named = [*facts.get_all("License-Expression", []), *facts.get_all("License", [])]
        files = [
            Path(str(file.locate()))
            for file in found.files or ()
            if ".dist-info" in str(file) and _LICENCE_FILE.search(str(file))
        ]
        yield f"{found.name} {found.version}", "\n\n".join([*named, *map(_read, files)])


def _system_libraries(binaries: Sequence[str]) -> Iterator[tuple[str, str]]:
    """PyInstaller copies in the libraries that Python and Qt link to."""
    system = sorted({path for path in binaries if path.startswith(("/lib", "/usr/lib"))})
    owners: dict[str, list[str]] = {}
    for path in system:
        owners.setdefault(_debian_package(Path(path)), []).append(Path(path).name)
    common: set[str] = set()
    for package, names in sorted(owners.items()):
        terms = "From the system that built the bundle. See that system's packages for the terms."
        if package and (file := Path("/usr/share/doc", package, "copyright")).exists():
            terms = _read(file)
        common.update(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", terms))
        yield f"{package or 'System libraries'}: {', '.join(names)}", terms
    common.update(f"/usr/share/common-licenses/{name}" for name in ("LGPL-3", "GPL-3"))
    for file in map(Path, sorted(common)):
        if file.is_file():
            yield f"The text of {file.name}", _read(file)


def _debian_package(library: Path) -> str:
    if not shutil.which("dpkg"):
        return ""
    found = subprocess.run(["dpkg", "-S", f"*/{library.name}"], capture_output=True, text=True)
    return found.stdout.partition(":")[0]


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace")
