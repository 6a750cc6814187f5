"""Each real client in a scratch HOME and project, and how a script makes it use each tool."""

import json
import os
import subprocess
import time

from tests.support import Project

SECONDS = 180


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings(each)


class Client:
    name = ""
    instructions = "AGENTS.md"

    def __init__(self, folder, model):
        self.model, self.home, self.project = (
            model,
            Project(folder / "home"),
            Project(folder / "shop"),
        )
        (folder / "tmp").mkdir()
        os.environ.update(HOME=str(self.home.path), TMPDIR=str(folder / "tmp"))
        self.home.write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
        self.set_up()

    def set_up(self):
        """Points it at the scripted model, with updates and reporting off."""

    def converse_to_the_end(self, prompt, *steps):
        """With leave to write, and staying for whatever a hook asks as the turn ends."""
        return self.converse(prompt, *steps, flags=self.writing)

    def converse(self, prompt, *steps, flags=()):
        """All the text of each request that the model got."""
        self.model.play(steps)
        self.done = subprocess.run(
            self.command(prompt, list(flags)),
            cwd=self.project.path,
            env={**os.environ, "PWD": str(self.project.path)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=SECONDS,
        )
        assert self.model.requests, self.done.stdout + self.done.stderr
        return self._seen()

    def _seen(self):
        # Gemini CLI escapes what a hook gives it.
        texts = ("\n".join(strings(body)) for body in self.model.requests)
        return [text.replace("&lt;", "<").replace("&gt;", ">") for text in texts]

    def path(self, name):
        return str(self.project.path / name)


class Claude(Client):
    name, instructions = "claude", "CLAUDE.md"
    writing = ("--allowedTools", "Bash", "Edit", "EnterWorktree", "mcp__attic")

    def command(self, prompt, flags):
        asking = ["--permission-mode", "manual", "--output-format", "json"]
        return ["claude", "-p", prompt, *asking, *flags]

    @property
    def denials(self):
        """Each is a question that the user would have been asked."""
        return json.loads(self.done.stdout)["permission_denials"]

    def shell(self, command):
        return {"tool": "Bash", "input": {"command": command}}

    def read(self, name, first, last):
        given = {"file_path": self.path(name), "offset": first, "limit": last - first + 1}
        return {"tool": "Read", "input": given}

    def edit(self, name, old, new):
        given = {"file_path": self.path(name), "old_string": old, "new_string": new}
        return {"tool": "Edit", "input": given}

    def mcp(self, tool, **given):
        found = {"tool": "ToolSearch", "input": {"query": f"select:mcp__attic__{tool}"}}
        return [found, {"tool": f"mcp__attic__{tool}", "input": given}]


class Codex(Client):
    name = "codex"
    writing = ()

    def set_up(self):
        self.home.write(".profile", f"export PATH={os.environ['PATH']}\n")  # for its login shell
        config = f"""\
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = {{plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false}}
sandbox_workspace_write.exclude_slash_tmp = true  # a real HOME is not writable in the sandbox

[model_providers.scripted]
name = "scripted"
base_url = "{self.model.url}/v1"
env_key = "SCRIPTED_API_KEY"
wire_api = "responses"
"""
        self.home.write(".codex/config.toml", config)

    def command(self, prompt, flags):
        return ["codex", "exec", "-s", "workspace-write", *flags, prompt]

    def trust_hooks(self):
        """As /hooks would, with the hashes that Codex itself gives."""
        hello = {"clientInfo": {"name": "test", "version": "1"}}
        asked = [("initialize", hello), ("hooks/list", {"cwds": [str(self.project.path)]})]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(["codex", "app-server"], text=True, **pipes) as server:
            for id, (method, given) in enumerate(asked):
                request = {"id": id, "method": method, "params": given}
                print(json.dumps(request), file=server.stdin, flush=True)
                reply = next(e for e in map(json.loads, server.stdout) if e.get("id") == id)
        with open(self.home.path / ".codex/config.toml", "a") as config:
            for hook in reply["result"]["data"][0]["hooks"]:
                table = f"[hooks.state.{json.dumps(hook['key'])}]"
                config.write(f'\n{table}\ntrusted_hash = "{hook["currentHash"]}"\n')

    def _script(self, tool, given):
        code = f"text(await tools.{tool}({json.dumps(given)}))"
        return {"tool": "exec", "namespace": "functions", "input": code}

    def shell(self, command):
        return self._script("exec_command", {"cmd": command})

    def read(self, name, first, last):
        return self.shell(f"sed -n '{first},{last}p' {name}")

    def edit(self, name, old, new):
        patch = f"*** Begin Patch\n*** Update File: {name}\n@@\n-{old}\n+{new}\n*** End Patch"
        return self._script("apply_patch", patch)

    def mcp(self, tool, **given):
        return [self._script(f"mcp__attic__{tool}", given)]


class Gemini(Client):
    name, instructions = "gemini", "GEMINI.md"
    writing = ("--yolo",)

    def set_up(self):
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
        }
        self.home.write(".gemini/settings.json", json.dumps(settings))
        trusted = {str(self.project.path): "TRUST_FOLDER"}
        self.home.write(".gemini/trustedFolders.json", json.dumps(trusted))

    def command(self, prompt, flags):
        return ["gemini", "-m", "gemini-2.5-pro", *flags, "-p", prompt]

    def shell(self, command):
        return {"tool": "run_shell_command", "input": {"command": command}}

    def read(self, name, first, last):
        given = {"file_path": name, "start_line": first, "end_line": last}
        return {"tool": "read_file", "input": given}

    def edit(self, name, old, new):
        given = {"file_path": name, "old_string": old, "new_string": new, "instruction": "Change."}
        return {"tool": "replace", "input": given}

    def mcp(self, tool, **given):
        return [{"tool": f"mcp_attic_{tool}", "input": given}]


class OpenCode(Client):
    name = "opencode"

    def set_up(self):
        provider = {"anthropic": {"options": {"baseURL": f"{self.model.url}/v1"}}}
        config = {"autoupdate": False, "share": "disabled", "provider": provider}
        config["model"] = "anthropic/claude-sonnet-4-5"
        self.home.write(".config/opencode/opencode.json", json.dumps(config))

    def command(self, prompt, flags):
        return ["opencode", "run", *flags, prompt]

    def converse_to_the_end(self, prompt, *steps):
        """`run` by itself ends with the turn. A server stays, as the full-screen client does."""
        how = {"cwd": self.project.path, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(["opencode", "serve", "--hostname", "127.0.0.1"], **how) as server:
            try:
                address = next(line for line in server.stdout if "http://" in line).split()[-1]
                self.converse(prompt, *steps, flags=["--attach", address])
                deadline = time.monotonic() + 20
                while len(self.model.requests) < len(steps) + 2 and time.monotonic() < deadline:
                    time.sleep(0.1)
            finally:
                server.kill()
        return self._seen()

    def shell(self, command):
        return {"tool": "bash", "input": {"command": command, "description": "Run"}}

    def read(self, name, first, last):
        given = {"filePath": self.path(name), "offset": first, "limit": last - first + 1}
        return {"tool": "read", "input": given}

    def edit(self, name, old, new):
        given = {"filePath": self.path(name), "oldString": old, "newString": new}
        return {"tool": "edit", "input": given}

    def mcp(self, tool, **given):
        return [{"tool": f"attic_{tool}", "input": given}]


CLIENTS = {each.name: each for each in (Claude, Codex, Gemini, OpenCode)}
