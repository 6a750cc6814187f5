"""An executable that plays the agent from a script, and notes down what it was sent."""

import json
import sys

_PROGRAM = """#!{python}
import json, os, sys, time
from pathlib import Path

here = Path(__file__).parent
calls = list(here.glob("call-*"))
call = dict(arguments=sys.argv[1:], prompt=sys.stdin.read(), folder=os.getcwd(), pid=os.getpid())
(here / "call.tmp").write_text(json.dumps(call))
(here / "call.tmp").rename(here / f"call-{{len(calls):03}}")
script = json.loads((here / "script.json").read_text())
step = script[min(len(calls), len(script) - 1)]
if step == "hang":
    time.sleep(200)
elif step == "fail":
    sys.exit("Not logged in")
elif "ends_with" in step:
    print(json.dumps(step["ends_with"]))
    sys.exit("A warning about something else")
elif "-o" in sys.argv:
    Path(sys.argv[sys.argv.index("-o") + 1]).write_text(json.dumps(step))
    print(json.dumps(dict(type="turn.completed")))
elif "-p" in sys.argv:
    print(json.dumps(dict(type="result", structured_output=step, total_cost_usd=0.4)))
else:
    print("Here is my {{answer}}:\\n```json\\n" + json.dumps(step) + "\\n```")
"""


class StandIn:
    def __init__(self, folder, name="agent"):
        folder.mkdir()
        self.path = folder / name
        self.path.write_text(_PROGRAM.format(python=sys.executable))
        self.path.chmod(0o755)

    def plays(self, *script):
        """One step for each call; the last repeats."""
        self.path.with_name("script.json").write_text(json.dumps(script))
        return str(self.path)

    @property
    def calls(self):
        return [json.loads(path.read_text()) for path in sorted(self.path.parent.glob("call-*"))]
