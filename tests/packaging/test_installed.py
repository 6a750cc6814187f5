"""Installed outside the checkout, both commands do the main job with all their resources."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from uuid import uuid4

import pytest
from Xlib import X

from attic.sharing.blocks import template
from tests.desktop.real.session import Session
from tests.support import Project, wait_for

ROOT = Path(__file__).parents[2]
SOURCES = ("core", "app", "resources", "pyproject.toml", "README.md", "LICENSE", ".gitignore")
SOURCES += ("packaging",)
GIVEN = os.environ.get("ATTIC_PROGRAMS")
"""The folder of a bundle or of another installation, to be tried in place of our own two."""
CODE = {
    **{f"pool.{ending}": "class Pool {}\n" for ending in ("cs", "kt", "swift")},
    "pool.rb": "class Pool\nend\n",
    "pool.php": "<?php\nclass Pool {}\n",
}
GERMAN = "Die Häuser und die Straßen werden nicht mit dem Geld für die Brücken gepflegt.\n"
COLOURS = ("fe01a2", "01fe53", "a300fe")
SVG = f"""<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20">
<rect width="20" height="20" fill="#{COLOURS[0]}"/></svg>"""
DRAWN = f"""![[dot.svg]] $\\color{{#{COLOURS[1]}}}{{\\blacksquare}}$

```mermaid
graph LR
A-->B
style A fill:#{COLOURS[2]}
```"""


def checked(*command, status=0, **how):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **how)
    assert done.returncode == status, done.stdout + done.stderr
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


@pytest.fixture(params=["given"] if GIVEN else ["wheel", "git URL"])
def programs(request, tmp_path):
    """A folder with `attic` and `attic-desktop`."""
    if GIVEN:
        return Path(GIVEN).resolve()
    repository = source_repository(tmp_path / "source")
    source = f"git+{repository.path.as_uri()}"
    if request.param == "wheel":
        build = (sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path)
        checked(*build, cwd=repository.path)
        (source,) = tmp_path.glob("*.whl")
    packages = install(venv := tmp_path / "venv", source)
    shipped = repository.git("ls-files", "core", "app", "resources").split("\n")
    assert [name for name in shipped if not (packages / name.partition("/")[2]).exists()] == []
    (lock,) = re.findall(r'--requirement "\$venv/(.+)"', template("workflow.yml"))
    assert not re.search("pyside|onnx|mmdr|resvg|ziamath|xlib", (venv / lock).read_text())
    shutil.rmtree(repository.path)
    where = checked(venv / "bin/python", "-P", "-c", "import attic; print(attic.__file__)")
    assert where.startswith(str(packages))
    return venv / "bin"


def test_the_main_job_runs_from_an_installation(programs, tmp_path, home, request):
    """Each step needs a resource, a worker, or a package that is imported by name or late."""
    checked(programs / "attic", "demo", tmp_path / "demo")
    demo = Project(tmp_path / "demo")

    def attic(*arguments, **how):
        return checked(programs / "attic", *arguments, cwd=demo.path, **how)

    def best(query):
        return json.loads(attic("search", query, "--json"))["results"][0]["slug"]

    assert best("429") == "client-errors-are-never-retried"
    assert "should_retry changed" in attic("review")
    assert "scripts/replay.py was moved" in attic("check", status=3)
    attic("connect", "claude")
    assert len(list(home.glob(".claude/skills/*/SKILL.md"))) == 13
    attic("git", "setup")

    demo.commit(files=CODE)
    symbols = ",".join(f"{name}::Pool" for name in CODE)
    attic("stash", "--title", "Pools", "--body", "One in each language.", "--files", symbols)
    demo.write("vault/wartung.md", f"---\ntitle: Wartung\n---\n{GERMAN}".encode("cp1252"))
    attic("import", "vault")
    assert "Häuser" in attic("recall", "wartung")
    assert best("haus") == "wartung"

    def hook():
        session = json.dumps({"cwd": str(demo.path), "session_id": str(uuid4())})
        return attic("hook", "session-start", input=session)

    wait_for(lambda: "CLAUDE.md:3" in hook())
    assert "serverInfo" in first_answer(programs / "attic", demo.path)

    demo.write("dot.svg", SVG)
    attic("stash", "--title", "Drawn", "--body", DRAWN)
    use_the_window(programs / "attic-desktop", demo)

    attic("stash", "--title", "Van", "--body", "The car has an engine and four wheels.")
    attic("model", "install", "--from", request.getfixturevalue("model_files"))
    assert best("automobile") == "van"
    assert json.loads(attic("model", "status", "--json"))["waiting"] == 0


def first_answer(attic, folder):
    """Of the MCP server."""
    client = {"protocolVersion": "2025-06-18", "capabilities": {}}
    client["clientInfo"] = {"name": "test", "version": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([attic, "mcp"], cwd=folder, **pipes) as server:
        call = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}
        print(json.dumps(call), file=server.stdin, flush=True)
        return server.stdout.readline()


def use_the_window(program, demo):
    with Session() as desktop:
        desktop.start_x11()
        desktop.start(program, demo.path, "--open", "attic:drawn")
        wait_for(lambda: "Attic" in (desktop.focused() or ""))

        def shows_the_drawings():
            pixels = desktop.root.get_image(0, 0, 1400, 900, X.ZPixmap, 0xFFFFFF).data
            return all(bytes.fromhex(colour)[::-1] in pixels for colour in COLOURS)

        wait_for(shows_the_drawings, pause=0.3)
        desktop.keys("ctrl+n")
        desktop.type("From the window")
        desktop.keys("Return")
        desktop.type("Typed here.")
        desktop.keys("ctrl+Return")
        note = demo.path / ".attic/items/from-the-window.md"
        wait_for(note.exists)
        assert note.read_text().endswith("Typed here.\n")
        assert "Traceback" not in desktop.log()
