import pytest

from attic.freshness.code.source import Source


def source(path, text):
    return Source(path, text.encode(), "")


SYMBOLS = {
    "a.py": (
        "LIMIT = 3\n@one\n@two(1)\nasync def run():\n    local = 1\n"
        "    def inner():\n        pass\n"
        "class A:\n    size: int = 2\n    @property\n    def x(self): ...\n"
        "    @x.setter\n    def x(self, v): ...\n",
        "LIMIT:1-1 run:2-7 run.inner:6-7 A:8-13 A.size:9-9 A.x:10-11,12-13",
    ),
    "a.js": (
        "export default function main() {\n  const n = 1;\n}\nconst add = (a) =>\n  a + 1;\n"
        "class A {\n  @log\n  go() {}\n  #n = 1;\n}\nA.prototype.stop = function stop() {};\n"
        "module.exports = {\n  start() {},\n  end: () => 1,\n};\n",
        "main:1-3 add:4-5 A:6-10 A.go:7-8 A.#n:9-9 A.stop:11-11 "
        "module.exports:12-15 module.exports.start:13-13 module.exports.end:14-14",
    ),
    "a.ts": (
        "@Component({})\nexport class A {\n  @Input()\n  name = '';\n  @Log()\n  go(): void {}\n}\n"
        "interface B { run(): void }\ntype C = string;\nenum D { X }\n"
        "namespace N { export function f() {} }\n",
        "A:1-7 A.name:3-4 A.go:5-6 B:8-8 B.run:8-8 C:9-9 D:10-10 D.X:10-10 N:11-11 N.f:11-11",
    ),
    "a.tsx": ("export const View = () => (\n  <p>Hi</p>\n);\n", "View:1-3"),
    "a.go": (
        "package a\nconst Max = 1\ntype Pool[T any] struct{}\nfunc (p *Pool[T]) Get() {\n}\n"
        "func New() {}\n",
        "Max:2-2 Pool:3-3 Pool.Get:4-5 New:6-6",
    ),
    "a.rs": (
        "#[derive(Debug)]\n/// A pool.\nstruct Pool<T>(T);\nimpl<T> Pool<T> {\n    #[inline]\n"
        "    fn get(&self) {}\n}\nimpl<T> Drop for Pool<T> { fn drop(&mut self) {} }\n"
        "mod tests { fn t() {} }\n",
        "Pool:1-3 Pool.get:5-6 Pool.drop:8-8 tests:9-9 tests.t:9-9",
    ),
    "A.java": (
        "class A {\n  int n = 1;\n  A() {}\n  @Override\n  void go() {}\n  void go(int n) {}\n}\n",
        "A:1-7 A.n:2-2 A.A:3-3 A.go:4-5,6-6",
    ),
    "a.c": (
        "#define MAX 3\ntypedef struct { int n; } pool;\nstatic char *name(void);\n"
        "static char *\nname(void) {\n  int local;\n}\nint count = 0;\n",
        "MAX:1-1 pool:2-2 pool.n:2-2 name:4-7 count:8-8",
    ),
    "a.cpp": (
        "namespace db {\nclass Pool {\n  void get();\n};\ntemplate <class T>\nT &make() {}\n"
        "void Pool::get() {}\nPool::~Pool() {}\n}\n",
        "db:1-9 db.Pool:2-4 db.make:5-6 db.Pool.get:7-7 db.Pool.~Pool:8-8",
    ),
    "several.py": ("A, B = 1, 2\nA += 1\n", "A:1-1,2-2 B:1-1"),
    "several.ts": ("export const { a, b: c } = make()\n", "a:1-1 c:1-1"),
    "counted.go": (
        "package a\nconst (\n\tA = iota\n\tB\n\tC = 9\n)\n//go:embed a\nvar x, y T\n",
        "A:2-3 B:2-4 C:5-5 x:7-8 y:7-8",
    ),
    "branches.c": (
        "int f(int a) {\n#ifdef A\n  if (a) {\n#else\n  if (!a) {\n#endif\n  }\n}\n"
        "#if A\nint g() {}\n#else\nint g() {}\n#endif\n"
        "#define M(a) do { /* one */ \\\n  a; \\\n} while (0)\n"
        "TEST(g) {}\nenum e {\n  X,\n  Y };\n",
        "f:1-8 g:10-10,12-12 M:14-16 TEST.g:17-17 e:18-20 e.X:18-19 e.Y:18-20",
    ),
    "macros.cc": (
        "class EXPORT A {\n  int n GUARDED_BY(mu);\n  void f() LOCKS_EXCLUDED(mu) {\n  }\n};\n"
        "void g() {\n  MY_TRY {\n    if (a) { b(); }\n  }\n  MY_CATCH(...) {}\n  c('}');\n}\n"
        "TEST_F(A, Runs) {\n}\n",
        "A:1-5 A.n:2-2 A.f:3-4 g:6-12 TEST_F.A.Runs:13-14",
    ),
}


@pytest.mark.parametrize("path", SYMBOLS)
def test_symbols_with_their_decorators(path):
    text, expected = SYMBOLS[path]
    found = [
        f"{name}:{','.join(f'{start}-{end}' for start, end in spans)}"
        for name, spans in source(path, text).names.items()
    ]
    assert " ".join(found) == expected


@pytest.mark.parametrize(
    ("path", "one", "other", "same"),
    [
        ("a.js", "if(a){b(1,2)}\n", "if (a) {\n\tb(1, 2)\n}\n", True),
        ("a.js", "function f(){return x}\n", "function f(){return\nx}\n", False),
        ("a.js", "a + +b\n", "a ++b\n", False),
        ("a.js", "x = `a ${b}`\n", "x = `a${b}`\n", False),
        ("a.js", "// a\nb()\n", "// a b()\n", False),
        ("a.tsx", "x = <p>\n  a b\n</p>\n", "x = <p>\n    a\n    b\n</p>\n", True),
        ("a.go", "package a\nvar x   = 1\n", "package a\nvar x = 1\n", True),
        ("a.go", 'package a\nvar x = "a b"\n', 'package a\nvar x = "ab"\n', False),
        ("a.rs", "fn f() { a.b().c(); }\n", "fn f() {\n    a.b()\n        .c();\n}\n", True),
        ("a.rs", "const C: char = ' ';\n", "const C: char = '\t';\n", False),
        ("A.java", "class A { /* a\n * b */ }\n", "class A {\n  /* a\n   * b */\n}\n", True),
        ("a.c", "#define F(x) (x)\n", "#define F (x) (x)\n", False),
        ("a.cpp", "int *p;\n", "int* p;\n", True),
        ("a.py", "x = 1 + \\\n    2\n", "x = 1 + \\\n        2\n", True),
        ("a.py", "if a: b()\n", "if a:\n    b()\n", True),
        ("a.py", "x = [a for a in b if a]\n", "x = [\n  a\n  for a in b\n  if a\n]\n", True),
        (
            "a.py",
            "for a in b:\n  if a:\n    c\n  else:\n    d\n",
            "for a in b:\n  if a:\n    c\nelse:\n    d\n",
            False,
        ),
        ("a.py", 'x = """\na\n  b\n"""\n', 'x = """\na\nb\n"""\n', False),
        ("a.py", 'x = """a\n  b"""\n', 'x = """a\n    b"""\n', False),
        ("a.py", 'def f():\n  """a\n  b"""\n', 'def f():\n    """a\n    b"""\n', True),
        ("a.py", "class A:\n  x = 1\n  def f(): ...\n", "class A:\n  x = 1\ndef f(): ...\n", False),
    ],
)
def test_white_space_between_tokens_is_no_change_unless_it_means_something(path, one, other, same):
    assert Source(path, one.encode(), "1").same_as(Source(path, other.encode(), "2")) is same


def test_deep_nesting_does_not_overflow():
    deep = source("a.js", "x = " + "[\n" * 5000 + "]\n" * 5000 + "function last() {}\n")
    assert "last" in deep.names
    assert deep.tokens_of(deep.everything)
