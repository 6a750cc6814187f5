"""Run or test Attic from a checkout, with nothing installed but Python 3.11+ and git.

python3 packaging/dev.py run [PROJECT]     open the window
python3 packaging/dev.py test [PYTEST…]    lint, type-check and test
python3 packaging/dev.py bench REPO… […]   run every benchmark (see docs/benchmarks.md)
python3 packaging/dev.py clients [NAME…]   check real coding agents against a scripted model
python3 packaging/dev.py bundle            build the standalone programs in dist/
python3 packaging/dev.py lock [--upgrade]  pin the dependencies anew (needs uv)
python3 packaging/dev.py lowest [PYTEST…]  test with each dependency at its lower bound (needs uv)
python3 packaging/dev.py wheels            check that no platform needs a compiler (needs uv)
"""

from __future__ import annotations

import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from system_packages import DESKTOP_PROGRAMS, QT_LIBRARIES, VENV_MODULE, ensure

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
BIN = VENV / SCRIPTS
LOCKS = {name: ROOT / f"packaging/{name}.lock" for name in ("cli", "run", "test", "bundle")}
NOT_FOR_THE_COMMAND_LINE = (
    *("pyside6-essentials", "python-xlib", "mmdr", "resvg-py", "ziamath"),
    *("huggingface-hub", "numpy", "onnxruntime", "tokenizers", "tqdm"),
)
# The oldest systems that Qt's wheels run on, as uv names them.
PLATFORMS = (
    *("x86_64-manylinux_2_34", "aarch64-manylinux_2_39"),
    *("x86_64-apple-darwin", "aarch64-apple-darwin"),
    *("x86_64-pc-windows-msvc", "aarch64-pc-windows-msvc"),
)
OLDEST_MACOS = "14.0"
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
# Between them, these use every dependency, git among them. Paths start at tests/.
TESTS_OF_DEPENDENCIES = """
    agents/test_connect.py agents/test_mcp.py catalog/test_watcher.py cli/test_main.py
    companion/test_protocol.py companion/test_tokens.py desktop/note/reader/test_rich_notes.py
    desktop/real/test_wayland.py desktop/runtime desktop/shell/test_views.py
    freshness/test_languages.py freshness/test_syntax.py importing/test_encodings.py
    importing/test_front_matter.py packaging search/test_languages.py search/test_meaning.py
    store/test_header.py text/markdown text/test_plain.py
    git freshness/findings/test_dating.py freshness/test_past.py freshness/test_repositories.py
    sharing/test_clones.py store/test_layout.py
"""


def call(*command: str | Path, cwd: Path = ROOT) -> None:
    """Run a step, and stop with its status if it fails."""
    if status := subprocess.call([str(part) for part in command], cwd=cwd):
        sys.exit(status)


def require_uv() -> None:
    if not shutil.which("uv"):
        sys.exit("This needs uv on the PATH. `pipx install uv` is one way to get it.")


def prepare(purpose: str, venv: Path = VENV) -> None:
    """Bring the virtual environment up to the lock file, unless it is there already."""
    inputs = LOCKS[purpose].read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    wanted = hashlib.sha256(inputs + os.fsencode(ROOT)).hexdigest()
    stamp = venv / f"{purpose}.stamp"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Setting up {venv.name}; the first time takes a minute.", flush=True)
    if not any((venv / SCRIPTS).glob("pip*")):
        if importlib.util.find_spec("ensurepip") is None and not ensure([VENV_MODULE]):
            sys.exit(1)
        call(sys.executable, "-m", "venv", venv)
    pip = (venv / SCRIPTS / "python", "-m", "pip", "--disable-pip-version-check")
    install = (*pip, "install", "--quiet")
    call(*install, "--no-deps", "--requirement", LOCKS[purpose])
    call(*install, "--no-deps", "--no-build-isolation", "--editable", ROOT)
    stamp.write_text(wanted)


def has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform != "linux" or any(os.environ.get(name) for name in names)


def run(arguments: list[str]) -> None:
    libraries_ready = ensure(QT_LIBRARIES)
    prepare("run")
    if not has_display():
        print("There is no display for the window, so here is the command line on a demo.")
        show_command_line()
    elif libraries_ready:
        call(BIN / "attic-desktop", *arguments, cwd=Path.cwd())
    else:
        sys.exit(1)


def show_command_line() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        call(BIN / "attic", "demo", "demo", cwd=Path(scratch))
        for command in (["list"], ["search", "retry"], ["review"]):
            print(f"\n$ attic {shlex.join(command)}", flush=True)
            call(BIN / "attic", *command, cwd=Path(scratch, "demo"))
    print(f"\nThat demo is gone again. To go on: {BIN / 'attic'} --help")


def test(arguments: list[str]) -> None:
    if not ensure([*QT_LIBRARIES, *DESKTOP_PROGRAMS]):
        sys.exit(1)
    prepare("test")
    call(BIN / "ruff", "check", ".")
    call(BIN / "ruff", "format", "--check", ".")
    call(BIN / "mypy")
    call(BIN / "lint-imports")
    if (ROOT / ".git").exists() and not (ROOT / ".git/shallow").exists():
        call(BIN / "attic", "check", "--cwd", ROOT)
    call(BIN / "pytest", *(arguments or ["-q", "--numprocesses", "auto"]))


def bench(arguments: list[str]) -> None:
    if not ensure([*QT_LIBRARIES, *DESKTOP_PROGRAMS]):
        sys.exit(1)
    prepare("test")
    os.environ["PYTHONPATH"] = str(ROOT)
    call(BIN / "python", "-P", "-m", "tests.bench.everything", *arguments, cwd=Path.cwd())


def clients(arguments: list[str]) -> None:
    prepare("test")
    call(BIN / "python", "-m", "tests.clients.check", *arguments)


def bundle(arguments: list[str]) -> None:
    if not ensure(QT_LIBRARIES):
        sys.exit(1)
    # An environment of its own, so that no test tool ends up inside.
    prepare("bundle", venv := ROOT / ".venv-bundle")
    options = ("--noconfirm", "--log-level", "WARN", *arguments)
    call(venv / SCRIPTS / "pyinstaller", *options, "packaging/attic.spec")
    print(f"Built {ROOT / 'dist/attic-desktop'}")


def lock(arguments: list[str]) -> None:
    require_uv()
    pin = ("uv", "pip", "compile", "--quiet", "--universal", "--python-version", "3.11")
    plain = ("--no-header", "--no-annotate", "pyproject.toml", *arguments)
    call(*pin, *plain, "--group", "dev", "--group", "build", "--output-file", LOCKS["test"])
    with tempfile.TemporaryDirectory() as scratch:
        (left_out := Path(scratch, "excludes.txt")).write_text("\n".join(NOT_FOR_THE_COMMAND_LINE))
        others = {
            "run": ("--group", "build"),
            "bundle": ("--group", "build", "--group", "bundle"),
            "cli": ("--excludes", str(left_out)),
        }
        for name, choice in others.items():
            call(*pin, *plain, "--constraint", LOCKS["test"], *choice, "--output-file", LOCKS[name])


def lowest(arguments: list[str]) -> None:
    import tomllib  # here, so that an old Python gets as far as being told that it is old

    require_uv()
    if not ensure([*QT_LIBRARIES, *DESKTOP_PROGRAMS]):
        sys.exit(1)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    # Exactly the bound, so that one which can never be installed is an error too.
    bounds = [each.replace(">=", "==", 1) for each in project["dependencies"]]
    venv = ROOT / ".venv-lowest"
    call("uv", "venv", "--quiet", "--seed", "--allow-existing", "--python", PYTHONS[0], venv)
    install = ("uv", "pip", "install", "--quiet", "--python", venv)
    call(*install, "--group", "dev", "--group", "build", *bounds, "--editable", ROOT)
    chosen = [f"tests/{each}" for each in TESTS_OF_DEPENDENCIES.split()]
    call(venv / SCRIPTS / "pytest", *(arguments or ["-q", *chosen]))


def wheels(arguments: list[str]) -> None:
    require_uv()
    os.environ["MACOSX_DEPLOYMENT_TARGET"] = OLDEST_MACOS
    failed = 0
    with tempfile.TemporaryDirectory() as nowhere:
        attempt = ("uv", "pip", "install", "--quiet", "--dry-run", "--target", nowhere)
        # The other two locks are parts of these.
        locks = [f"--requirement={LOCKS[name]}" for name in ("test", "bundle")]
        for platform in arguments or PLATFORMS:
            # PyYAML has no wheel for Python 3.11 on Windows for Arm.
            for python in PYTHONS[1:] if platform == "aarch64-pc-windows-msvc" else PYTHONS:
                target = ("--python-platform", platform, "--python-version", python)
                status = subprocess.call([*attempt, "--only-binary", ":all:", *target, *locks])
                print(platform, python, "FAILED" if status else "has every wheel", flush=True)
                failed |= status
    sys.exit(failed)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an old Python meets first
        sys.exit(f"Attic needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    commands = {
        "run": run,
        "test": test,
        "bench": bench,
        "clients": clients,
        "bundle": bundle,
        "lock": lock,
        "lowest": lowest,
        "wheels": wheels,
    }
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](sys.argv[2:])


if __name__ == "__main__":
    main()
