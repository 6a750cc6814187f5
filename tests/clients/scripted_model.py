"""A stand-in for a model, on loopback: Anthropic Messages, OpenAI Responses and Gemini.

A script has one step for each request that offers tools:
    {"text": "..."}
    {"tool": "Read", "input": {...}}     an input that is a string makes a Codex custom call
    {"status": 400}                      an HTTP error, for every request from then on
"""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"input": 100, "cache_write": 20, "cache_read": 1000, "output": 7}


def new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:20]}"


def anthropic(step, usage, body):
    if "tool" in step:
        block = {"type": "tool_use", "id": new_id("toolu"), "name": step["tool"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step["text"]}
    counts = {
        "input_tokens": usage["input"],
        "cache_creation_input_tokens": usage["cache_write"],
        "cache_read_input_tokens": usage["cache_read"],
        "output_tokens": 1,
    }
    message = {"id": new_id("msg"), "type": "message", "role": "assistant", "content": []}
    stop = {"stop_reason": "tool_use" if "tool" in step else "end_turn"}
    return [
        {"type": "message_start", "message": {**message, "model": body["model"], "usage": counts}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": {"output_tokens": usage["output"]}},
        {"type": "message_stop"},
    ]


def responses(step, usage, body):
    if "tool" in step:
        item = {"id": new_id("fc"), "call_id": new_id("call"), "name": step["tool"]}
        item |= {"namespace": step["namespace"]} if "namespace" in step else {}
        if isinstance(step["input"], str):
            item |= {"type": "custom_tool_call", "input": step["input"]}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(step["input"])}
    else:
        content = [{"type": "output_text", "text": step["text"]}]
        item = {"id": new_id("msg"), "type": "message", "role": "assistant", "content": content}
    given = usage["input"] + usage["cache_write"] + usage["cache_read"]
    counts = {
        "input_tokens": given,
        "input_tokens_details": {
            "cached_tokens": usage["cache_read"],
            "cache_write_tokens": usage["cache_write"],
        },
        "output_tokens": usage["output"],
        "total_tokens": given + usage["output"],
    }
    response = {"id": new_id("resp")}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": {**response, "usage": counts}},
    ]


def gemini(step, usage, body):
    call = {"functionCall": {"name": step.get("tool"), "args": step.get("input")}}
    parts = [call if "tool" in step else {"text": step["text"]}]
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
    counts = {"promptTokenCount": usage["input"], "candidatesTokenCount": usage["output"]}
    return [{"candidates": [candidate], "usageMetadata": counts}]


APIS = {"/messages": anthropic, "/responses": responses, ":streamGenerateContent": gemini}


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.play([])
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def play(self, steps):
        self.steps = list(steps)
        self.requests = []
        """The bodies of those that took a step."""

    def step_for(self, body):
        items = body.get("input") if isinstance(body.get("input"), list) else []
        fails = self.steps and "status" in self.steps[0]
        if not (fails or body.get("tools") or any("tools" in item for item in items)):
            return {"text": "ok"}  # a title or a summary
        self.requests.append(body)
        return self.steps[0] if fails else self.steps.pop(0) if self.steps else {"text": "Done."}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        if not (api := next((api for end, api in APIS.items() if path.endswith(end)), None)):
            return self.do_GET()
        if "status" in (step := self.server.step_for(body)):
            error = {"type": "error", "error": {"type": "error", "message": "scripted failure"}}
            return self.answer(step["status"], "application/json", json.dumps(error))
        lines = (
            (f"event: {each['type']}\n" if "type" in each else "") + f"data: {json.dumps(each)}\n\n"
            for each in api(step, USAGE, body)
        )
        return self.answer(200, "text/event-stream", "".join(lines))

    def do_GET(self):
        self.answer(404, "application/json", "{}")

    def answer(self, status, kind, text):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass
