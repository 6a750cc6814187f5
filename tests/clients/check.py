"""Installs pinned coding agents, and checks what Attic gets to their model, which is scripted.

python -m tests.clients.check [claude|codex|gemini|opencode]... [--folder DIR] [--keep DIR]

The clients run with a scratch HOME, an empty environment and no network but loopback. That needs
Linux, with `unshare`, `ip`, and Node 20 or later with npm.
"""

import argparse
import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.clients.behaviours import BEHAVIOURS
from tests.clients.driving import CLIENTS
from tests.clients.scripted_model import ScriptedModel
from tests.support import ATTIC

ROOT = Path(__file__).parents[2]
PINS = Path(__file__).with_name("package.json")
PROGRAMS = {
    "claude": "@anthropic-ai/claude-code-linux-*/claude",
    "codex": ".bin/codex",
    "gemini": ".bin/gemini",
    "opencode": "opencode-linux-*/bin/opencode",
    "rg": "@openai/codex-linux-*/vendor/*/codex-path/rg",
}
SWITCHED_ON = """
CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC DISABLE_TELEMETRY DISABLE_AUTOUPDATER
OPENCODE_DISABLE_AUTOUPDATE OPENCODE_DISABLE_MODELS_FETCH OPENCODE_DISABLE_DEFAULT_PLUGINS
OPENCODE_DISABLE_LSP_DOWNLOAD
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="CLIENT")
    parser.add_argument("--folder", type=Path, default=ROOT / "build/clients", help="to install in")
    parser.add_argument("--keep", type=Path, help="a new folder for the homes and the requests")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.names) - CLIENTS.keys():
        parser.error(f"there is no client {unknown.pop()}; choose from {', '.join(CLIENTS)}")
    if options.inside:
        return check(options.names or list(CLIENTS), options.keep)
    if missing := [name for name in ("unshare", "ip", "node", "npm") if not shutil.which(name)]:
        parser.error(f"this needs Linux with {', '.join(missing)}")
    programs = install(options.folder.resolve())
    for source in ("core", "app"):
        compileall.compile_dir(ROOT / source, quiet=1)  # as an installer does
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        env = {"PATH": f"{programs}:/usr/sbin:/usr/bin:/sbin:/bin", "HOME": scratch}
        env |= {"LANG": "C.UTF-8", "TERM": "xterm-256color", "npm_config_offline": "true"}
        env |= dict.fromkeys(SWITCHED_ON.split(), "1")
        cut_off = ["unshare", "--net", *(["--map-root-user"] if os.getuid() else [])]
        again = [sys.executable, "-m", __spec__.name, *options.names, "--inside"]
        keep = ["--keep", (options.keep or Path(scratch)).resolve()]
        return subprocess.call([*cut_off, *again, *keep], cwd=ROOT, env=env)


def install(folder):
    """Returns a folder of links to the clients, and to no other copy of them."""
    programs, installed = folder / "bin", folder / "installed.json"
    if not installed.exists() or installed.read_bytes() != PINS.read_bytes():
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(PINS, folder)
        quietly = ("--ignore-scripts", "--no-audit", "--no-fund")
        subprocess.run(["npm", "install", *quietly], cwd=folder, check=True)
        shutil.copy(PINS, installed)
    modules = folder / "node_modules"
    links = {n: min(modules.glob(path), key=lambda p: len(str(p))) for n, path in PROGRAMS.items()}
    programs.mkdir(exist_ok=True)
    for name, target in {**links, "node": shutil.which("node"), "attic": ATTIC}.items():
        (programs / name).unlink(missing_ok=True)
        (programs / name).symlink_to(target)
    return programs


def check(names, folder):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    model, outcomes = ScriptedModel(), []
    os.environ.update(dict.fromkeys(("ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"), model.url))
    os.environ.update({f"{each}_API_KEY": "dummy" for each in ("ANTHROPIC", "GEMINI", "SCRIPTED")})
    for name in names:
        client = CLIENTS[name](folder / name, model)
        for what, holds in (each for part in BEHAVIOURS[name] for each in part(client)):
            print(f"{'ok  ' if holds else 'FAIL'}  {name}: {what}", flush=True)
            outcomes.append(holds)
            if not holds:
                (folder / name / f"{what}.json").write_text(json.dumps(model.requests, indent=1))
    print(f"{sum(outcomes)} of {len(outcomes)} checks hold.")
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
