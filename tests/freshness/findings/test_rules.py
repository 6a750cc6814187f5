"""Each kind of finding, and what must be left alone. The cases share one history, for speed."""
# ruff: noqa: E501

import pytest

BODY = "".join(f"step_{n} = compute({n})\n" for n in range(8))
PASTED = "def charge(order):\n    total = order.price * order.count\n    return ledger.add(total)\n"
GONE = None

# The text, the files before, the files after, and each (rule, words, fix); `!` marks a certain fix.
CASES = {
    "moved": ("In `@/a.py`.", {"a.py": BODY}, {"a.py": GONE, "b/a.py": BODY}, [("path", "@/a.py", "@/b/a.py!")]),
    "deleted": ("See @/old_x.py:3 too.", {"old_x.py": "x = 1\n", ".gitignore": "a\r\n\r\nb\r\n"}, {"old_x.py": GONE}, [("path", "@/old_x.py", None)]),
    "link": ("[it](<c d.sh>) [it](c%20d.sh#L2)", {"c d.sh": "echo link\n" * 5}, {"c d.sh": GONE, "e/c d.sh": "echo link\n" * 5}, [("path", "c%20d.sh", "e/c%20d.sh!")]),
    "folder": ("All of `@/f/`.", {"f/g.c": "int g;\n" * 9}, {"f/g.c": GONE, "h/g.c": "int g;\n" * 9}, [("path", "@/f/", "@/h/!")]),
    "drawn": ("```\n@/\n├── web/\n│   └── ui.js\n└── kept.js\n```", {"web/ui.js": "ui()", "web/w.js": "", "kept.js": ""}, {"web/ui.js": GONE}, [("path", "ui.js", None)]),
    "built": ("Read `@/out.js`.", {"out.js": "out()"}, {"out.js": GONE, ".gitignore": "out.js\n"}, []),
    "half_fixed": ("[@/m.c](@/n/m.c)", {"m.c": "int m;\n" * 9, "n/k": ""}, {"m.c": GONE, "n/m.c": "int m;\n" * 9}, [("path", "@/m.c", "@/n/m.c!")]),
    "marked": ("**@/Views/** and `/@/x.css`", {"Views/v": "v", "x.css": "x{}"}, {"Views/v": GONE, "x.css": GONE}, [("path", "@/Views/", None), ("path", "/@/x.css", None)]),
    "dotted": ("`python -m shop.cart`, `shop.till`", {"shop/cart.py": "cart = 1\n" * 9, "shop/till.py": ""}, {"shop/cart.py": GONE, "shop/basket.py": "cart = 1\n" * 9, "shop/till.py": GONE, "shop/till/__init__.py": "\n"}, [("path", "shop.cart", "shop.basket")]),
    "unusual": ("`@/設計 書.md`", {"設計 書.md": "x"}, {"設計 書.md": GONE}, [("path", "@/設計 書.md", None)]),
    "checklist": ("## When a task is completed\n\nBefore you commit:\n\n- [ ] Run `@/smoke.sh`", {"smoke.sh": "x"}, {"smoke.sh": GONE}, [("path", "@/smoke.sh", None)]),
    "script_name": ("Run `make-pool`.", {"bin/make-pool": "true"}, {"bin/make-pool": GONE}, [("path", "make-pool", None)]),
    "told": ("`@/p.rb` is now `@/q.rb`.", {"p.rb": "puts 1\n" * 9}, {"p.rb": GONE, "q.rb": "puts 1\n" * 9}, []),
    "name": ("Use `RetryQueue`.", {"q.py": "class RetryQueue:\n    pass\n"}, {"q.py": "class Backlog:\n    pass\n"}, [("name", "RetryQueue", "Backlog")]),
    "lexed": ("Call `flush_all`.", {"a.lua": "function flush_all()\nend\n"}, {"a.lua": "-- flush_all was here\n", "x.lock": "flush_all"}, [("name", "flush_all", None)]),
    "shifted": ("Call `warm_cache`.", {"a.go": "func warm_cache() {}\n"}, {"a.go": "", "b.go": "func warm_cache() {}\n"}, []),
    "rehomed": ("`cool_cache` is in `hot.go`.", {"hot.go": "func cool_cache() {}\n"}, {"hot.go": "\n", "b.go": "func cool_cache() {}\n"}, [("name", "cool_cache", None)]),
    "foreign": ("We call `useEffect`.", {"a.js": "useEffect(go)\n"}, {"a.js": "go()\n"}, []),
    "route": ("GET /api/invoices lists them.", {"r.js": "app.get('/invoices', list)\n"}, {"r.js": "\n"}, [("name", "invoices", None)]),
    "library": ("State is kept by Zustand.", {"package.json": '{"zustand": "^4.1.0"}'}, {"package.json": "{}"}, [("name", "Zustand", None)]),
    "value": ("`MAX_TRIES` is 12.", {"c.py": "MAX_TRIES = 12\n"}, {"c.py": "MAX_TRIES = 5\n"}, [("value", "12", "5")]),
    "table": ("| `pool_mode` | `session` |", {"c.toml": 'pool_mode = "session"\n'}, {"c.toml": 'pool_mode = "statement"\n'}, [("value", "session", "statement")]),
    "amount": ("The maximum undo depth is 44.", {"m.h": "#define MAX_UNDO 44\n"}, {"m.h": "#define MAX_UNDO 100\n"}, [("value", "44", "100")]),
    "version beside a package of that name": ("- Go 1.21 or later", {".envrc": "GO_VERSION=1.21\n"}, {".envrc": "", "go.mod": "go 1.24.0\n" + "example.com/acme/go-sdk v1.7.0\n" * 3}, [("value", "1.21", "1.24")]),
    "version that only the types still have": ("- React 18", {"package.json": '{"react": "18.2.0",\n"@types/react": "18.2.1"}'}, {"package.json": '{"react": "19.0.0",\n"@types/react": "18.2.1"}'}, [("value", "18", "19")]),
    "version": ("- Go 1.21 or later", {".envrc": "GO_VERSION=1.21\n"}, {".envrc": "", "go.mod": "go 1.24.0\n" + "go.uber.org/zap v1.44.0\n" * 2}, [("value", "1.21", "1.24")]),
    "port": ("Open localhost:3717.", {"s.js": "const port = 3717\n"}, {"s.js": "const port = 4717\n"}, [("value", "3717", "4717")]),
    "script": ("`npm run test:unit`", {"package.json": '{"scripts": {\n"test:unit": "jest"\n}}'}, {"package.json": '{"scripts": {\n"unit": "jest"\n}}'}, [("command", "test:unit", "unit")]),
    "target": ("```sh\nmake deploy\n```", {"Makefile": "deploy: all\n\tship\n"}, {"Makefile": "all:\n"}, [("command", "deploy", None)]),
    "flag": ("`tool --skip-slow`", {"t.py": 'p.add_argument("--skip-slow")\n'}, {"t.py": "\n"}, [("command", "--skip-slow", None)]),
    "installer": ("`yarn install`", {"yarn.lock": "a"}, {"yarn.lock": GONE, "pnpm-lock.yaml": "b"}, [("command", "yarn", None)]),
    "snippet": (f"```python\n{PASTED}```", {"b.py": PASTED}, {"b.py": PASTED.replace("count", "amount")}, [("snippet", "total = order.price * order.count", "total = order.price * order.amount")]),
    "formatted": ("```js\nconst mode = 'strictly on';\nstart(mode, 'early on');\n```", {"f.js": "const mode = 'strictly on';\nstart(mode, 'early on');\n"}, {"f.js": 'const mode = "strictly on"\nstart(\n  mode,\n  "early on",\n)\n'}, []),
    "signature": ("`send_mail(to, body)`", {"m.py": "def send_mail(to, body):\n    pass\n"}, {"m.py": "def send_mail(message):\n    pass\n"}, [("signature", "send_mail(to, body)", None)]),
    "optional": ("`post_mail(to)`", {"m.py": "def post_mail(to):\n    pass\n"}, {"m.py": "def post_mail(to, cc=None):\n    pass\n"}, []),
    "past": ("We removed `one_x`.\n\n- [x] Wire `one_x`\n\nUse this instead of `one_x`.\n\n## History\n\n`one_x` ran.", {"o.py": "def one_x():\n    pass\n"}, {"o.py": "\n"}, []),
    "present": ("Jobs are removed by `two_x`. It was slow.", {"o.py": "def two_x():\n    pass\n"}, {"o.py": "\n"}, [("name", "two_x", None)]),
    "examples": ("Use switch/case, and name it `path/to/your_test.py` or `dist/app.js`.", {}, {}, []),
}  # fmt: skip


def change(repo, side):
    for name, case in CASES.items():
        for path, text in case[side].items():
            if text is GONE:
                (repo.path / name / path).unlink()
            else:
                repo.write(f"{name}/{path}", text)


def found(repo):
    results = {name: [] for name in CASES}
    for note, each in repo.attic.check().findings:
        name = note.file.partition("/")[0]
        assert note.line(each.line).startswith(each.text, each.column)
        fix = each.fix and each.fix.replacement.replace(f"{name}/", "@/") + "!" * each.fix.certain
        results[name].append((each.rule, each.text.replace(f"{name}/", "@/"), fix))
    return results


@pytest.mark.parametrize("committed", [True, False])
def test_each_rule_finds_what_held_once_and_nothing_else(repo, committed):
    change(repo, 1)
    repo.commit(files={f"{n}/AGENTS.md": c[0].replace("@/", f"{n}/") for n, c in CASES.items()})
    assert repo.attic.check().is_clean
    change(repo, 2)
    broke = repo.commit("Break it") if committed else repo.git("add", "--all")
    assert found(repo) == {name: case[3] for name, case in CASES.items()}
    commits = {f.commit and f.commit.id[: len(broke)] for _, f in repo.attic.check().findings}
    assert commits == {broke or None}


def test_a_version_is_proved_by_the_manifest_and_not_by_a_script_that_lagged(repo):
    old = {"go.mod": "go 1.21.0\n", ".envrc": "GO_VERSION=1.21\n"}
    repo.commit(files={**old, "CLAUDE.md": "- Go 1.21 or later\n"})
    upgrade = repo.commit(files={"go.mod": "go 1.24.0\n"})
    repo.commit(files={".envrc": ""})
    ((_, finding),) = repo.attic.check().findings
    assert (finding.path, finding.proof) == ("go.mod", ("-go 1.21.0", "+go 1.24.0"))
    assert finding.commit.id.startswith(upgrade)


def test_a_lost_name_is_traced_to_its_definition_and_not_to_an_export(repo):
    code = {"p/__init__.py": '__all__ = [\n    "is_cloud",\n]\n', "p/u.py": "def is_cloud(): ...\n"}
    repo.commit(files={**code, "CLAUDE.md": "Call `is_cloud`.\n"})
    repo.commit(files={path: text.replace("is_cloud", "is_hosted") for path, text in code.items()})
    ((_, finding),) = repo.attic.check().findings
    assert finding.path == "p/u.py"


def test_a_secret_is_never_offered_or_shown_as_the_new_value(repo):
    secret = "Vt7" + "qLm92xKd"
    text = '`db_password` is "changeme".\n'
    repo.commit(files={"c.py": 'db_password = "changeme"\n', "CLAUDE.md": text})
    repo.commit(files={"c.py": f'db_password = "{secret}"\n'})
    ((_, finding),) = repo.attic.check().findings
    assert secret not in repr(finding)


@pytest.mark.parametrize(("last_goes_to", "certain"), [("source", True), ("tools", False)])
def test_one_file_that_went_elsewhere_keeps_a_folders_move_from_being_certain(
    repo, last_goes_to, certain
):
    files = {f"lib/m{n:02}.py": f"def step_{n}():\n    return {n} * {n}\n" for n in range(30)}
    repo.commit(files={**files, "CLAUDE.md": "The steps are in `lib/`.\n"})
    repo.git("mv", "lib", "source")
    (repo.path / last_goes_to).mkdir(exist_ok=True)
    (repo.path / "source/m29.py").rename(repo.path / last_goes_to / "m29.py")
    repo.commit()
    [(_, finding)] = repo.attic.check().findings
    assert (finding.fix.replacement, finding.fix.certain) == ("source/", certain)
