"""Writes transcripts in the shapes that Claude Code and Codex are reported to use."""

import json
import re
from itertools import count

_IDS = count(1)
_USAGE = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
TIME = "2026-03-02T10:00:00.000Z"


class _Log:
    def __init__(self, cwd):
        self.cwd, self.lines, self.id = str(cwd), [], f"{next(_IDS):08x}"

    def _write(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="utf-8") as file:
            for line in self.lines:
                file.write(json.dumps(line, ensure_ascii=False) + "\n")
        return path


class Claude(_Log):
    def add(self, kind, **fields):
        head = {"type": kind, "uuid": f"u{next(_IDS)}", "cwd": self.cwd, "timestamp": TIME}
        self.lines.append(head | fields)
        return self

    def respond(self, *blocks, usage=(10, 200, 3000, 40)):
        """One line for each block, each repeating the usage. Only the last has all the output."""
        id = f"msg_{next(_IDS)}"
        for block in blocks:
            so_far = (*usage[:3], usage[3] if block is blocks[-1] else 1)
            message = {
                "id": id,
                "content": [block],
                "usage": dict(zip(_USAGE, so_far, strict=True)),
            }
            self.add("assistant", message=message)
        return self

    def say(self, text, **how):
        thinking = {"type": "thinking", "thinking": "Hm."}
        return self.respond(thinking, {"type": "text", "text": text}, **how)

    def call(self, tool, given, output, failed=False):
        use = {"type": "tool_use", "id": f"toolu_{next(_IDS)}", "name": tool, "input": given}
        self.respond(use, {"type": "text", "text": "Looking."})
        result = {"type": "tool_result", "tool_use_id": use["id"], "content": output}
        message = {"role": "user", "content": [result | {"is_error": failed}]}
        return self.add("user", message=message, toolUseResult={"stdout": output})

    def read(self, path, output):
        return self.call("Read", {"file_path": f"{self.cwd}/{path}"}, output)

    def run(self, command, output, **how):
        given = {"command": command, "description": f"Step {next(_IDS)}"}
        return self.call("Bash", given, output, **how)

    def hook(self, text):
        added = {"type": "hook_additional_context", "content": [text]}
        return self.add("attachment", attachment=added)

    def save(self, root, parent=None):
        folder = root / "projects" / re.sub("[^A-Za-z0-9]", "-", self.cwd)
        if len(folder.name) > 200:
            folder = folder.with_name(f"{folder.name[:200]}-1a2b3c")
        name = f"{parent.id}/subagents/agent-{self.id}" if parent else self.id
        return self._write(folder / f"{name}.jsonl")


class Codex(_Log):
    def __init__(self, cwd, fork_of=None):
        super().__init__(cwd)
        self.total = fork_of.total if fork_of else (0, 0, 0)
        self.add("session_meta", id=self.id, cwd=self.cwd, forked_from_id=fork_of and fork_of.id)
        self.lines += fork_of.lines if fork_of else []
        self.add("event_msg", type="token_count", info=None)

    def add(self, kind, **payload):
        self.lines.append({"timestamp": TIME, "type": kind, "payload": payload})
        return self

    def spend(self, *last):
        """Input with the cached part, the cached part, and output. The event comes twice."""
        self.total = tuple(map(sum, zip(self.total, last, strict=True)))
        keys = ("input_tokens", "cached_input_tokens", "output_tokens")
        info = {"total_token_usage": dict(zip(keys, self.total, strict=True))}
        info["last_token_usage"] = dict(zip(keys, last, strict=True))
        for _ in range(2):
            self.add("event_msg", type="token_count", info=info)
        return self

    def say(self, text, role="assistant"):
        content = [{"type": "output_text", "text": text}]
        return self.add("response_item", type="message", role=role, content=content)

    def run(self, command, output):
        call = {"call_id": f"call_{next(_IDS)}"}
        arguments = json.dumps({"cmd": command, "workdir": self.cwd})
        self.add(
            "response_item", type="function_call", name="exec_command", arguments=arguments, **call
        )
        head = f"Wall time: 0.{next(_IDS)} seconds\nProcess exited with code 0\nOutput:\n"
        self.add("response_item", type="function_call_output", output=head + output, **call)
        return self.spend(1000, 800, 50)

    def script(self, *items):
        """As Codex 0.177 logs the calls that a model makes from JavaScript."""
        call = {"call_id": f"call_{next(_IDS)}", "name": "exec", "input": "tools.exec_command()"}
        self.add("response_item", type="custom_tool_call", **call)
        for item in items:
            done = {"id": f"exec-{next(_IDS)}", "status": "completed", **item}
            self.add("event_msg", type="item_completed", item=done)
        return self.spend(1000, 800, 50)

    def save(self, root):
        return self._write(root / f"sessions/2026/03/02/rollout-{self.id}.jsonl")
