"""Installed outside the checkout, both commands do the main job with all their resources."""

import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.desktop.real.session import Session, wait_for
from tests.support import Project

ROOT = Path(__file__).parents[2]
SOURCES = ("core", "app", "resources", "pyproject.toml", "README.md", "LICENSE", ".gitignore")
SOURCES += ("packaging",)


def checked(*command, **how):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **how)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def source_repository(folder):
    project = Project(folder).init_git()
    for name in SOURCES:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("*.pyc"))
        else:
            shutil.copy(ROOT / name, folder)
    project.commit()
    return project


def install(venv, source):
    """With this environment's dependencies, but not its view of the checkout."""
    checked(sys.executable, "-m", "venv", "--without-pip", venv)
    (packages,) = venv.glob("lib/python*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    offline = ("--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed")
    checked(venv / "bin/python", "-m", "pip", "install", *offline, "--no-compile", source)
    return packages


@pytest.mark.parametrize("way", ["wheel", "git URL"])
def test_the_main_job_runs_from_an_installation(tmp_path, home, way):
    repository = source_repository(tmp_path / "source")
    source = f"git+{repository.path.as_uri()}"
    if way == "wheel":
        build = (sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path)
        checked(*build, cwd=repository.path)
        (source,) = tmp_path.glob("*.whl")
    packages = install(tmp_path / "venv", source)
    shipped = repository.git("ls-files", "core", "app", "resources").split("\n")
    assert [name for name in shipped if not (packages / name.partition("/")[2]).exists()] == []
    shutil.rmtree(repository.path)

    programs, demo = tmp_path / "venv/bin", tmp_path / "demo"
    where = checked(programs / "python", "-P", "-c", "import attic; print(attic.__file__)")
    assert where.startswith(str(packages))
    checked(programs / "attic", "demo", demo)
    found = json.loads(checked(programs / "attic", "search", "429", "--json", cwd=demo))
    assert found["results"][0]["slug"] == "client-errors-are-never-retried"
    assert "should_retry changed" in checked(programs / "attic", "review", cwd=demo)
    checked(programs / "attic", "connect", "claude", cwd=demo)
    assert len(list(home.glob(".claude/skills/*/SKILL.md"))) == 13

    with Session() as desktop:
        desktop.start_x11()
        desktop.start(programs / "attic-desktop", demo)
        wait_for(lambda: "Attic" in (desktop.focused() or ""))
        desktop.keys("ctrl+n")
        desktop.type("From the window")
        desktop.keys("Return")
        desktop.type("Typed here.")
        desktop.keys("ctrl+Return")
        note = demo / ".attic/items/from-the-window.md"
        wait_for(note.exists)
        assert note.read_text().endswith("Typed here.\n")
        assert "Traceback" not in desktop.log()
