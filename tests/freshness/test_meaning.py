"""The same text can mean something else, and other text the same.

Each case is judged with its old text, without it, and from an anchor as Attic 2.0 wrote them.
"""

# ruff: noqa: E501 - one case to a line
import pytest

from attic.freshness.anchor import read_anchors, write_anchors
from attic.freshness.anchors.following import follow
from attic.freshness.anchors.locating import Fate, take_anchor
from attic.freshness.citation import Citation, parse_citation
from attic.freshness.code.meaning import meaning_of_file
from attic.freshness.code.source import Source


def fates(cited, before, after):
    place = parse_citation(cited) or Citation(cited)
    old, new = (
        Source(place.path, before.encode(), "aaaa"),
        Source(place.path, after.encode(), "bbbb"),
    )
    anchor = take_anchor(old, place, "")
    if place.whole:
        anchor = anchor._replace(meaning=meaning_of_file(old))
    (anchor,) = read_anchors(write_anchors([anchor], "", "")).anchors
    released = anchor._replace(meaning=None)
    assert follow(released, None, Source(place.path, old.data + b"\n", "cccc")).fate is Fate.SAME
    ways = ((anchor, old), (anchor, None), (released, old))
    return [follow(each, baseline, new).fate is Fate.SAME for each, baseline in ways]


def cases(*rows):
    """Each is a citation, the text, and a replacement in it."""
    return pytest.mark.parametrize(
        ("cited", "before", "after"),
        [
            (cited, text, text.replace(old, new, 1) if old else new)
            for cited, text, old, new in rows
        ],
        ids=[f"{number}-{row[0]}" for number, row in enumerate(rows)],
    )


PAY = "function pay(u) {\n  log(u);\n  check(u);\n  charge(u);\n}\nfunction refund(u) {\n  undo(u);\n}\n"
BRANCHES = (
    "def f(u):\n    if u.admin:\n        grant(u)\n        log(1)\n    else:\n        log(2)\n"
)
CLASSES = "class Dev:\n    n = 1\n    DEBUG = True\n\nclass Prod:\n    n = 2\n"
C = "int open(void) {\n  lock();\n  return 1;\n}\n"
RUST = "fn run() {\n    start();\n    check();\n}\n"
JOBS = (
    "jobs:\n  test:\n    steps:\n    - name: One\n      run: make\n    - name: Two\n      run: ls\n"
)
SHELL = "set -e\nprepare\nmigrate --all\nfinish\n"
RUBY = (
    "class Pool\n  def open\n    check\n    dial\n  end\n\n  def close\n    hang_up\n  end\nend\n"
)
SHARP = "class A\n{\n    void F()\n    {\n        Check();\n    }\n    void G()\n    {\n        Go();\n    }\n}\n"


@cases(
    ("a.js:3", PAY, "  check(u);\n", "  if (DEV) {\n  check(u);\n  }\n"),
    ("a.js:3", PAY, "  check(u);\n", "  if (DEV)\n  check(u);\n"),
    ("a.js:3", PAY, "  check(u);\n", "  DEV &&\n  check(u);\n"),
    ("a.js:3", PAY, "  check(u);\n", "  later(() => {\n  check(u);\n  });\n"),
    ("a.js:3", PAY, "  check(u);\n", "  try {\n  check(u);\n  } catch {}\n"),
    ("a.js:3", PAY, "  check(u);\n", "/*\n  check(u);\n*/\n"),
    ("a.js:3", PAY, "  check(u);\n", "  // check(u);\n"),
    ("a.js:3", PAY, "", PAY.replace("  check(u);\n", "").replace("  undo", "  check(u);\n  undo")),
    ("a.js:3", "x = {\n  prod: {\n    ssl: 1,\n  },\n  dev: {\n  },\n}\n", "", "x = {\n  prod: {\n  },\n  dev: {\n    ssl: 1,\n  },\n}\n"),
    ("a.js:3", "switch (a) {\ncase 1:\n  go();\ncase 2:\n  no();\n}\n", "", "switch (a) {\ncase 1:\ncase 2:\n  go();\n  no();\n}\n"),
    ("a.py:3", BRANCHES, "", BRANCHES.replace("        grant(u)\n", "") + "        grant(u)\n"),
    ("a.py:3", BRANCHES, "u.admin", "not u.admin"),
    ("a.py::Dev.DEBUG", CLASSES, "", CLASSES.replace("    DEBUG = True\n", "") + "    DEBUG = True\n"),
    ("a.py::f", "def f():\n    go()\n", "", "if DEV:\n    def f():\n        go()\n"),
    ("a.c::open", C, "", f"#if 0\n{C}#endif\n"),
    ("a.c::open", C, "", f"/*\n{C}*/\n"),
    ("a.c:2", C, "  lock();\n", "#ifdef THREADS\n  lock();\n#endif\n"),
    ("a.c:2", "#if A\nint a;\n#else\n#endif\n", "", "#if A\n#else\nint a;\n#endif\n"),
    ("a.c:2", "void f() {\n  MY_CHECK(a);\n}\n", "  MY", "  if (OLD)\n  MY"),
    ("a.rs:3", RUST, "    check", "    #[cfg(test)]\n    check"),
    ("a.rs:3", RUST, "fn run", "#[cfg(windows)]\nfn run"),
    ("a.go::F", "package a\n\nfunc F() {}\n", "package", "//go:build ignore\n\npackage"),
    ("a.yml:3", "prod:\n  db:\n    ssl: 1\ndev:\n  db:\n    n: 1\n", "", "prod:\n  db:\ndev:\n  db:\n    ssl: 1\n    n: 1\n"),
    ("a.yml:5", JOBS, "", JOBS.replace("      run: make\n", "").replace("run: ls", "run: make")),
    ("a.yml:5", JOBS, "    steps", "    if: false\n    steps"),
    ("a.toml:2", "[prod]\nssl = 1\n[dev]\nn = 1\n", "", "[prod]\n[dev]\nssl = 1\nn = 1\n"),
    ("a.json:3", '{\n "a": {\n  "n": 1\n },\n "b": {\n }\n}\n', "", '{\n "a": {\n },\n "b": {\n  "n": 1\n }\n}\n'),
    ("a.css:5", "a,\nb {\n}\nb {\n  top: 0;\n}\n", "", "a,\nb {\n  top: 0;\n}\nb {\n}\n"),
    ("a.md:2", "# Do\nPush to main.\n# Never\nForce.\n", "", "# Do\nTest.\n# Never\nPush to main.\nForce.\n"),
    ("a.md:2", "# Do\nPush to main.\n", "Push to main.\n", "<!--\nPush to main.\n-->\n"),
    ("Dockerfile:2", "FROM a AS build\nUSER app\nFROM b\nRUN x\n", "", "FROM a AS build\nFROM b\nUSER app\nRUN x\n"),
    ("a.sh:3", SHELL, "migrate --all\n", "if [ -n \"$CI\" ]; then\nmigrate --all\nfi\n"),
    ("a.sh:3", SHELL, "migrate --all\n", "if false; then\n  migrate --all\nfi\n"),
    ("a.sh:3", SHELL, "migrate --all\n", ": <<'OFF'\nmigrate --all\nOFF\n"),
    ("a.rb:3", RUBY, "    check\n", "    if dev?\n    check\n    end\n"),
    ("a.rb:3", RUBY, "    check\n", "=begin\n    check\n=end\n"),
    ("a.rb:3", RUBY, "", RUBY.replace("    check\n", "").replace("    hang", "    check\n    hang")),
    ("a.cs:5", SHARP, "        Check();\n", "#if DEBUG\n        Check();\n#endif\n"),
    ("a.cs:5", SHARP, "        Check();\n", "        if (dev)\n        {\n        Check();\n        }\n"),
    ("a.cs:5", SHARP, "        Check();\n", "        if (dev)\n        Check();\n"),
    ("a.cs:5", SHARP, "        Check();\n", "/*\n        Check();\n*/\n"),
    ("a.cs:5", SHARP, "", SHARP.replace("        Check();\n", "").replace("Go();", "Check();")),
    ("a.sql:2", "SELECT 1;\nDROP TABLE u;\n", "DROP TABLE u;\n", "/*\nDROP TABLE u;\n*/\n"),
    ("a.html:2", "<p>a</p>\n<img src=b>\n", "<img src=b>\n", "<!--\n<img src=b>\n-->\n"),
    ("a.html:2", "<p>a</p>\n<img src=b>\n", "<img src=b>\n", "{% if a %}\n<img src=b>\n{% endif %}\n"),
    ("a.tf:2", "x = 1\ny = 2\n", "y = 2\n", "/*\ny = 2\n*/\n"),
    ("a.lua:2", "a()\nb()\n", "b()\n", "--[[\nb()\n]]\n"),
    ("a.hs:2", "a = 1\nb = 2\n", "b = 2\n", "{-\nb = 2\n-}\n"),
    ("Makefile:2", "A = 1\nB = 2\n", "B = 2\n", "ifdef CI\nB = 2\nendif\n"),
)  # fmt: skip
def test_the_same_text_in_another_place_changed(cited, before, after):
    assert fates(cited, before, after) == [False] * 3


@cases(
    ("a.rs::E.B", "enum E {\n    A,\n    B,\n}\n", "    A,", "    Z,\n    A,"),
    ("a.ts::E.B", "enum E {\n  A = 4,\n  B,\n}\n", "4", "5"),
    ("A.java::E.B", "enum E {\n  A,\n  B,\n}\n", "  A,\n", ""),
    ("a.c:3", "enum e {\n  A,\n  B,\n};\n", "  A,", "  Z,\n  A,"),
    ("a.go:4", "package a\nconst (\n\tA = iota\n\tB\n)\n", "iota", "iota + 1"),
    ("a.py::E.B", "class E(Enum):\n    A = auto()\n    B = auto()\n", "    A = auto()\n", ""),
    ("a.cc::P.open", "class P {\n  int open(int t = 5);\n};\nint P::open(int t) { return t; }\n", "5", "500"),
    ("a.py::CFG", "CFG = {}\nCFG['t'] = 30\n", "30", "0"),
    ("a.py::CFG", "CFG = {}\nx = 1\n", "x = 1", "CFG.update(t=1)"),
    ("a.py::N", "N = 1\ndef f():\n    pass\n", "pass", "global N\n    N = 2"),
    ("a.py::A.N", "class A:\n    N = 1\nA.N += 1\n", "+= 1", "+= 2"),
    ("a.js::cfg", "const cfg = {};\ncfg.t = 30;\n", "30", "0"),
    ("a.js::cfg", "const cfg = {};\nObject.assign(cfg, { t: 30 });\n", "30", "0"),
    ("a.go::m", "package a\nvar m = M{}\nfunc init() {\n\tm[1] = 2\n}\n", "2", "3"),
    ("A.java::A.M", "class A {\n  static Map M = make();\n  static {\n    M.put(1, 2);\n  }\n}\n", "2", "3"),
    ("a.c::N", "#define N 1\nint x;\n", "int x;", "#undef N"),
    ("a.py::m", 'def m():\n    return """Host: x\n\nbody"""\n', "\n\n", "\n"),
    ("a.py:2-3", 'def m():\n    return """Host: x\nbody"""\n', "x\n", "x \n"),
    ("a.py", 'X = """a\n\nb"""\n', "\n\n", "\n"),
    ("a.js:2", "x = `\n  a\n`\n", "  a", "    a"),
    ("a.go::s", "package a\nvar s = `a\n\nb`\n", "\n\n", "\n"),
    ("a.sh:1-2", "run \\\n  --all\n", "\\\n", "\\ \n"),
    ("a.sh:1-2", "run \\\n  --all\n", "\\\n", "\\\n\n"),
    ("a.sh:1-5", "cat <<E\na\n\nb\nE\n", "\n\n", "\n"),
    ("Makefile:2", "all:\n\tcc a.c\n", "\t", "    "),
    ("a.yml:1-4", "text: >\n  a\n\n  b\n", "\n\n", "\n"),
    ("a.yml", "text: |\n  a\n  b\n", "  a", "  a "),
)  # fmt: skip
def test_a_definition_is_more_than_its_lines(cited, before, after):
    assert fates(cited, before, after) == [False] * 3


@cases(
    ("a.py::f", "def f():\n    return (a,)\n", "(a,)", "(a)"),
    ("a.py::f", "def f():\n    return x[a,]\n", "a,", "a"),
    ("a.py::f", "def f():\n    return (a + b) * c\n", "(a + b)", "a + b"),
    ("a.py::f", "def f():\n    return g((a, b))\n", "(a, b)", "a, b"),
    ("a.py::f", "def f():\n    return b'a'\n", "b'", "'"),
    ("a.py::f", "def f():\n    return {'a': 1}\n", "'a'", "a"),
    ("a.py::f", "def f():\n    return 1.0\n", "1.0", "1"),
    ("a.py:3", "f(\n    a,\n    b,\n)\n", "b,", "b + 1,"),
    ("a.py:3", "f(\n    a,\n    b,\n)\n", "b,", "-b,"),
    ("a.py:2", "def f():\n    return\n", "return", "return 1"),
    ("a.py:2", "def f():\n    go()  # twice\n", "twice", "once"),
    ("a.js::f", "function f() { return [a, , b] }\n", ", ,", ","),
    ("a.js::f", "function f() { if (a); b() }\n", ";", ""),
    ("a.js::f", "function f() { return (a?.b).c }\n", "(a?.b)", "a?.b"),
    ("a.js::f", "function f() {\n  a;\n  (b)\n}\n", ";", ""),
    ("a.js::f", "function f() { return '${a}' }\n", "'${a}'", "`${a}`"),
    ("a.jsx::F", "const F = <p>a <b /></p>\n", "a <", "a<"),
    ("a.rs::f", "fn f() -> u8 { g() }\n", "g()", "g();"),
    ("a.rs::f", "fn f() { g((a,)); }\n", "a,", "a"),
    ("a.rs::f", "fn f() { m!((a,)); }\n", "a,", "a"),
)  # fmt: skip
def test_punctuation_that_alters_the_tree_is_a_change(cited, before, after):
    assert fates(cited, before, after) == [False] * 3


PYTHON = "def f(a,b):\n  '''Doc. '''\n  for (x,y) in (a): g(u'it\\'s',0XFF) #note\n  return (x,y)\n"
BLACK = 'def f(\n    a,\n    b,\n):\n    """Doc."""\n    for x, y in a:\n        g("it\'s", 0xFF)  # note\n    return x, y\n'
SCRIPT = (
    "function f(a) {\n  const o = {'k': 1.50, n: new A}\n  return a.map(x => x && 'y' || o)\n}\n"
)
PRETTIER = 'function f(a) {\n  const o = {\n    k: 1.5,\n    n: new A(),\n  };\n  return a.map((x) => (x && "y") || o);\n}\n'
ARMS = "fn f() {\n    match a { A => g(b, c), B => { return } }\n    h(|x| x + 1);\n}\n"
RUSTFMT = "fn f() {\n    match a {\n        A => {\n            g(\n                b, c,\n            )\n        }\n        B => return,\n    }\n    h(|x| {\n        x + 1\n    });\n}\n"


@cases(
    *[(cited, PYTHON, "", BLACK) for cited in ("a.py", "a.py::f", "a.py:1-3", "a.py:4")],
    *[(cited, BLACK, "", PYTHON) for cited in ("a.py:2", "a.py:7")],
    *[(cited, SCRIPT, "", PRETTIER) for cited in ("a.ts", "a.js::f", "a.js:2", "a.ts:3")],
    ("a.js:4", PRETTIER, "", SCRIPT),
    *[(cited, ARMS, "", RUSTFMT) for cited in ("a.rs", "a.rs::f", "a.rs:2")],
    ("a.ts::I", "interface I { a: 'x' | 'y', b: 1 }\n", "", 'interface I {\n  a:\n    | "x"\n    | "y";\n  b: 1;\n}\n'),
    ("a.jsx::F", "const F = <p id='a'>b <i /></p>\n", "", 'const F = (\n  <p id="a">\n    b{" "}\n    <i />\n  </p>\n);\n'),
    ("a.c::f", 'int f() { /* a b */ g("ab"); }\n', "", 'int f() {\n  /* a\n   * b */\n  g("a"\n    "b");\n}\n'),
)  # fmt: skip
def test_a_formatter_changes_nothing(cited, before, after):
    assert fates(cited, before, after) == [True] * 3


@cases(
    ("a.js:3", PAY, "pay(u)", "settle(u, v)"),
    ("a.js:3", PAY, "  log(u);\n", "  if (DEV) {\n    log(u);\n  }\n"),
    ("a.py:3", BRANCHES, "    else:", "    elif u.guest:\n        pass\n    else:"),
    ("a.py::Dev.DEBUG", CLASSES, "Dev", "Local"),
    ("a.py::N", "N = 1\ndef f():\n    N = 2\n    return N\n", "2", "3"),
    ("a.py::app", "app = App()\napp.run(1)\n", "1", "2"),
    ("a.py::m", 'def m():\n    """A.\n\n    B.\n    """\n', "\n\n", "\n"),
    ("a.rs::E.A", "enum E {\n    A,\n    B,\n}\n", "    B,", "    Z,\n    B,"),
    ("a.rs::E.B", "enum E {\n    A,\n    B = 7,\n}\n", "    A,", "    Z,\n    A,"),
    ("a.h:3", "#ifndef A_H\n#define A_H\nint a;\n#endif\n", "", "#pragma once\nint a;\n"),
    ("a.c:2", C, "int open", "#ifdef A\nint b;\n#endif\nint open"),
    ("a.yml:5", JOBS, "One", "First"),
    ("a.yml:5", JOBS, "    - name: One", "    - run: true\n    - name: One"),
    ("a.yml:2", "a:\n  b: 1\n", "a:\n", "a:\n# note\n\n"),
    ("a.md:2", "# Do\nPush to main.\n", "Do", "Always"),
    ("a.sh:3", SHELL, "prepare\n", "if true; then\nprepare\nfi\n# if it fails\n"),
    ("a.rb:4", RUBY, "    check\n", "    if dev?\n      check\n    end\n"),
    ("a.rb:3", RUBY, "def open", "def open(wait)"),
    ("a.cs:9", SHARP, "        Check();\n", "/*\n        Check();\n*/\n"),
    ("Makefile:2", "all: a\n\tcc a.c\n", ": a", ": a b"),
)  # fmt: skip
def test_an_edit_beside_it_is_no_change(cited, before, after):
    assert fates(cited, before, after) == [True] * 3
