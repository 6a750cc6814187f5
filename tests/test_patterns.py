import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,{}]+\})\+")


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, as in Debian 12, mismatches `(?:x)*+`. `(?>(?:x)*)` means the same."""
    files = [*ROOT.glob("core/**/*.py"), *ROOT.glob("app/**/*.py")]
    assert files
    assert [path for path in files if POSSESSIVE_GROUP.search(path.read_text("utf-8"))] == []
