import subprocess
import sys

SCRIPT = """
import sys, attic.search.once
print("whoosh.codec.whoosh3" in sys.modules, "ssl" in sys.modules)
import urllib.request
print(callable(urllib.request.urlopen))
"""


def test_search_loads_no_network_code_and_leaves_urllib_whole():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("True False\nTrue\n", "")
