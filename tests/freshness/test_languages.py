"""The table of languages, and what C#, Ruby, PHP, Kotlin and Swift ask of it."""

# ruff: noqa: E501 - one case to a line
import re
from dataclasses import fields

import pytest

from attic.freshness.anchor import citations_of
from attic.freshness.anchors.completion import Completer
from attic.freshness.anchors.following import follow
from attic.freshness.anchors.locating import Fate, take_anchor
from attic.freshness.anchors.mentions import mentions_in
from attic.freshness.anchors.resolving import checked_in
from attic.freshness.citation import parse_citation
from attic.freshness.code.languages import GRAMMARS, grammar_for, load_language
from attic.freshness.code.source import Source
from tests.freshness.test_meaning import cases, fates

SHARP = """namespace App.Models;
[Serializable]
public partial class Pool
{
    public static readonly List<int> Ports = new() { 80 };
    [Key]
    public int Size
    {
        get
        {
            return size;
        }
        set
        {
        }
    }
    void Open(int a)
    {
        Dial('a', "b c");
    }
    void Open(string a)
    {
    }
#if DEBUG
    int Wait() => 1;
#else
    int Wait() => 30;
#endif
    enum Level
    {
        Low,
        High,
    }
    record Slot(int Age);
}
"""
RUBY = """module App
  class User < Base
    ROLES = ['admin']
    QUERY = <<~SQL
      select 1
        from users
    SQL
    attr_reader :name, :age
    scope :active, -> { where(:on => true) }
    def self.find(id)
      lookup id, 'users'
    end
    class << self
      def build
      end
    end
    def valid?
      if ready
        check
      else
        skip
      end
      items.each do |item|
        save item
      end
    end
  end
  class User
    def name=(to)
    end
  end
end
"""
PHP = """<?php
namespace App\\Models;
define('LIMIT', 3);
#[Entity]
class User
{
    const MAX = 3;
    /** @ORM\\Column(length=9) */
    protected static $table = ['a' => 'it\\'s'];
    public function __construct(private int $id) {}
    public function table()
    {
        if ($a) {
            log(new Entry, 'a');
        } elseif ($b) {
            stop();
        }
    }
}
enum Suit: string {
    case Hearts = 'h';
}
"""
KOTLIN = """package app.db
class Empty { val n = 1 }
@Singleton
class Pool(val size: Int, wait: Int) {
    companion object {
        const val MAX = 3
    }
    fun open(a: Int) {
        if (ready) {
            dial('a', a)
        } else {
            wait()
        }
        when (a) {
            1 -> {
                one()
            }
            else -> {
            }
        }
    }
}
fun String.slug() = trim()
enum class Level {
    LOW,
    HIGH;
    fun next() = 1
}
"""
SWIFT = """@MainActor
struct Pool {
    static var ports = [80]
    var size: Int {
        let hidden = 1
        return hidden
    }
    init(size: Int) {}
    func open(_ a: Int, with b: Int) {
        if ready {
            dial([a, b])
        } else {
            wait()
        }
    }
}
extension Pool {
    func close() {}
}
enum Level: Int {
    case none, low
    case high
}
"""
RAKE = "namespace :db do\n  desc 'Fills it'\n  task seed: :environment do\n    fill\n  end\nend\n"
COMPOSE = '@Preview(a = 1)\n@Composable\nprivate fun A() {\n  x()\n}\n\n@B("x") @C fun D.e() {}\n@Preview\nfun F() {}\n'
TWO_SPACES = "namespace A\n{\n    class Pool { }\n}\nnamespace B\n{\n    class Pool { }\n}\n"
TEXTS = {
    "a.cs": SHARP,
    "b.cs": TWO_SPACES,
    "a.rb": RUBY,
    "a.php": PHP,
    "a.kts": KOTLIN,
    "b.kt": COMPOSE,
    "a.swift": SWIFT,
    "Rakefile": RAKE,
}


def test_the_table_names_only_nodes_that_its_grammars_have():
    for grammar in GRAMMARS:
        family = [load_language(each) for each in GRAMMARS if each.kinds is grammar.kinds]
        known = {each.node_kind_for_id(n) for each in family for n in range(each.node_kind_count)}
        known |= {each.field_name_for_id(n + 1) for each in family for n in range(each.field_count)}
        roles = [getattr(grammar, field.name) for field in fields(grammar)]
        listed = set(grammar.kinds).union(*(role for role in roles if isinstance(role, frozenset)))
        assert listed - known == set(), grammar.name


def test_a_file_is_known_by_its_ending_or_its_name():
    paths = ("lib/tasks/db.rake", "api/Rakefile", "build.gradle.kts", "a.blade.php", "a.rb/README")
    assert [g and g.name for g in map(grammar_for, paths)] == ["Ruby", "Ruby", "Kotlin", None, None]


@pytest.mark.parametrize(
    ("path", "written", "name", "lines"),
    [
        ("a.cs", "App.Models.Pool", "Pool", [(2, 35)]),
        ("a.cs", "Size", "Pool.Size", [(6, 16)]),
        ("a.cs", "Pool.Open(int)", "Pool.Open", [(17, 20), (21, 23)]),
        ("a.cs", "Wait", "Pool.Wait", [(25, 25), (27, 27)]),
        ("a.cs", "Level.High", "Pool.Level.High", [(32, 32)]),
        ("a.cs", "Slot.Age", "Pool.Slot.Age", [(34, 34)]),
        ("b.cs", "B.Pool", "B.Pool", [(7, 7)]),
        ("a.rb", "::App::User", "App.User", [(2, 27), (28, 31)]),
        ("a.rb", "User::QUERY", "App.User.QUERY", [(4, 7)]),
        ("a.rb", "User#age", "App.User.age", [(8, 8)]),
        ("a.rb", "User.active", "App.User.active", [(9, 9)]),
        ("a.rb", "User.find", "App.User.find", [(10, 12)]),
        ("a.rb", "User.build", "App.User.build", [(14, 15)]),
        ("a.rb", "#valid?", "App.User.valid?", [(17, 26)]),
        ("a.rb", "name=", "App.User.name=", [(29, 30)]),
        ("Rakefile", "db:seed", "db.seed", [(2, 5)]),
        ("a.php", "\\App\\Models\\User", "User", [(4, 19)]),
        ("a.php", "LIMIT", "LIMIT", [(3, 3)]),
        ("a.php", "User::$table", "User.$table", [(8, 9)]),
        ("a.php", "User::table()", "User.table", [(11, 18)]),
        ("a.php", "User->id", "User.$id", [(10, 10)]),
        ("a.php", "Suit::Hearts", "Suit.Hearts", [(21, 21)]),
        ("a.kts", "app.db.Pool", "Pool", [(3, 22)]),
        ("a.kts", "size", "Pool.size", [(4, 4)]),
        ("a.kts", "Pool.Companion.MAX", "Pool.MAX", [(6, 6)]),
        ("a.kts", "slug()", "String.slug", [(23, 23)]),
        ("b.kt", "A", "A", [(1, 5)]),
        ("b.kt", "e", "D.e", [(7, 7)]),
        ("a.swift", "Pool", "Pool", [(1, 16), (17, 19)]),
        ("a.swift", "open(_:with:)", "Pool.open", [(9, 15)]),
        ("a.swift", "init(size:)", "Pool.init", [(8, 8)]),
        ("a.swift", "Pool.close", "Pool.close", [(18, 18)]),
        ("a.swift", ".low", "Level.low", [(21, 21)]),
    ],
)
def test_a_symbol_is_found_as_people_write_it(path, written, name, lines):
    source = Source(path, TEXTS[path].encode(), "aaaa")
    assert checked_in(source, parse_citation(f"{path}::{written}")).symbol == name
    assert list(source.names[name]) == lines
    assert not source.names_ending("hidden") + source.names_ending("wait")


def test_a_note_names_code_in_the_way_of_its_language():
    written = {
        "User#valid?": "User.valid?",
        "@user&.save!": "user.save!",
        "App\\Models\\User": "App.Models.User",
        "$user?->save()": "user.save",
        "$this->table": "table",
        "self::MAX": "MAX",
        "open(_:with:)": "open",
        "Store<User>.Find(id)": "Store.Find",
        "bin/rails db:seed": "db.seed",
    }
    assert mentions_in(" ".join(f"`{each}`" for each in written)).names == tuple(written.values())


def test_what_a_note_names_is_cited_where_it_is_defined(repo):
    users = {f"ui/Page{n}.cs": f"class Page{n} {{\n  Pool pool;\n}}\n" for n in range(14)}
    files = {
        "db/Pool.cs": SHARP,
        "db/Pool.Drain.cs": "namespace App.Models;\npartial class Pool : IPool {\n  public void Drain() {}\n}\n",
        "db/IPool.cs": "interface IPool {\n  void Drain();\n}\n",
        "User.php": PHP,
        "Post.php": "<?php\nclass Post {\n  function table() {}\n}\n",
        "user.rb": RUBY,
        "Colour+Hex.swift": "extension Colour {\n  func hex() {}\n}\n",
    }
    repo.commit("Add code", files | users)
    body = (
        "`Pool`, `Drain()`, `$user->table()`, `App\\Models\\User`, `#valid?`, `Colour` and `hex()`."
    )
    note = repo.attic.stash(body, slug="note").note
    assert set(citations_of(note)) == {
        *("db/Pool.cs::Pool", "db/Pool.Drain.cs::Pool", "db/Pool.Drain.cs::Pool.Drain"),
        *("User.php::User.table", "User.php::User", "user.rb::App.User.valid?"),
        "Colour+Hex.swift::Colour.hex",
    }
    offered = Completer(repo.store).complete("User.php::Models\\User::ta")
    assert [each.text for each in offered] == ["User.php::User.table"]


def moved(text, line, below):
    """With one line taken out and put in below another."""
    lines = text.splitlines(keepends=True)
    lines[below - 1] += lines[line - 1]
    lines[line - 1] = ""
    return "".join(lines)


VIEW = "<?php $n = 1; ?>\n<nav>\n  <a>Home</a>\n</nav>\n<footer>\n  <b>Us</b>\n</footer>\n"
SPEC = "context 'admin' do\n  allow\n  a\nend\ncontext 'guest' do\n  b\nend\n"
BUTTON = "func f() {\n    Button(a) {\n        go()\n        a()\n    } label: {\n        b()\n    }\n}\n"


@cases(
    ("a.cs:11", SHARP, "", moved(SHARP, 11, 14)),
    ("a.cs:19", SHARP, "", moved(SHARP, 19, 22)),
    ("a.cs::Pool.Wait", SHARP, "30", "31"),
    ("a.cs::Pool.Wait", SHARP, "#if DEBUG", "#if !DEBUG"),
    ("a.cs::Pool", SHARP, "", moved(SHARP, 26, 27)),
    ("a.cs::Pool.Level.High", SHARP, "        Low,\n", "        Low,\n        Mid,\n"),
    ("a.cs::Pool.Ports", SHARP, "        Dial(", "        Ports.Add(1);\n        Dial("),
    ("a.cs::Pool.Open", SHARP, '"b c"', '"b  c"'),
    ("a.rb:19", RUBY, "", moved(RUBY, 19, 21)),
    ("a.rb:28", RUBY, "class User\n", "class User < Base\n"),
    ("a.cs:3", SHARP, "class Pool", "class Pool : IPool"),
    ("a.rb:19", RUBY, "if ready", "unless ready"),
    ("a.rb:23", RUBY, "item\n      end", "item\n      end if dev"),
    ("a.rb:24", RUBY, "", moved(RUBY, 24, 22)),
    ("a.rb:2", SPEC, "", moved(SPEC, 2, 5)),
    (
        "a.rb::App.User.build",
        RUBY,
        "    class << self\n      def build\n      end\n    end\n",
        "      def build\n      end\n",
    ),
    ("a.rb::App.User.QUERY", RUBY, "select 1", "select 2"),
    ("a.rb::App.User.QUERY", RUBY, "  from", "from"),
    ("a.rb::App.User.ROLES", RUBY, "    attr_", "    ROLES << 'guest'\n    attr_"),
    ("a.rb::f", "def f\n  return 1\nend\n", "return 1", "return\n  1"),
    ("a.rb::f", "def f\n  a - 1\nend\n", "- 1", "-1"),
    ("a.rb::f", "def f\n  super()\nend\n", "()", ""),
    ("a.rb::f", "def f\n  '#{a}'\nend\n", "'#{a}'", '"#{a}"'),
    ("a.rb::f", "def f\n  each { |a,| a }\nend\n", ",", ""),
    ("a.php:14", PHP, "", moved(PHP, 14, 16)),
    ("a.php:16", PHP, "($b)", "(!$b)"),
    ("a.php::User.$table", PHP, "length=9", "length=8"),
    ("a.php::User.$table", PHP, "stop();", "self::$table['b'] = 1;"),
    ("a.php::f", "<?php\nfunction f() { return '$a'; }\n", "'$a'", '"$a"'),
    ("a.php::f", "<?php\nfunction f() { return '\\n'; }\n", "'\\n'", '"\\n"'),
    ("a.php:3", VIEW, "", moved(VIEW, 3, 6)),
    ("a.php:3", VIEW, "  <a>Home</a>\n", "<?php if ($a): ?>\n  <a>Home</a>\n<?php endif ?>\n"),
    ("a.kt:10", KOTLIN, "", moved(KOTLIN, 10, 12)),
    ("a.kt:10", KOTLIN, "(ready)", "(!ready)"),
    ("a.kt:16", KOTLIN, "", moved(KOTLIN, 16, 18)),
    (
        "a.kt:12",
        KOTLIN,
        "            wait()\n",
        "            a?.let {\n            wait()\n            }\n",
    ),
    ("a.kt::Pool.MAX", KOTLIN, "", moved(KOTLIN, 6, 7)),
    ("a.kt::Pool.open", KOTLIN, "'a'", "'1'"),
    ("a.kt::Level.HIGH", KOTLIN, "    LOW,\n", ""),
    ("a.kt::f", "fun f() = (a + b) * c\n", "(a + b)", "a + b"),
    ("a.swift:11", SWIFT, "", moved(SWIFT, 11, 13)),
    ("a.swift:3", BUTTON, "", moved(BUTTON, 3, 6)),
    ("a.swift::Pool.close", SWIFT, "extension Pool", "extension Pool where T == Int"),
    (
        "a.swift::Pool.close",
        SWIFT,
        "    func close() {}\n",
        "#if DEBUG\n    func close() {}\n#endif\n",
    ),
    ("a.swift::Level.high", SWIFT, "none, low", "low"),
    ("a.swift::Pool.ports", SWIFT, "wait()", "Pool.ports.append(1)"),
    ("a.swift::Pool.ports", SWIFT, "wait()", "ports[0] = 1"),
    ("a.swift::f", "func f() { a?.b() }\n", "?", "!"),
)
def test_what_alters_its_meaning_is_a_change(cited, before, after):
    assert fates(cited, before, after) == [False] * 3


@cases(
    (
        "a.cs::Pool.Size",
        SHARP,
        "get\n        {\n            return size;\n        }",
        "get { return (size); }",
    ),
    ("a.cs::Pool.Level", SHARP, "High,", "High"),
    ("a.cs::Pool.Size", SHARP, "", SHARP.replace("Models;", "Models\n{") + "}\n"),
    ("a.cs:19", SHARP, "    void Open(int a)", "#region Ways in\n    void Open(int a, int b)"),
    (
        "a.rb::App.User.find",
        RUBY,
        "(id)\n      lookup id, 'users'",
        ' id\n      lookup(\n        id,\n        "users",\n      )',
    ),
    ("a.rb::A", "A = %w(a b)\n", "(a b)", "[\n  a\n  b\n]"),
    ("a.rb::App.User.active", RUBY, ":on => true", "on: true"),
    (
        "a.rb::App.User.QUERY",
        RUBY,
        "      select 1\n        from users\n    SQL",
        "        select 1\n          from users\n      SQL",
    ),
    ("a.rb:19", RUBY, "        check\n", "        check\n        more\n"),
    ("a.php::User.table", PHP, "log(new Entry, 'a');", 'log(\n new Entry(),\n "a",\n);'),
    ("a.php::User.$table", PHP, "'it\\'s'", '"it\'s",'),
    ("a.kt::Pool.open", KOTLIN, "dial('a', a)", "dial(\n'a',\na,\n);"),
    ("a.kt::Empty", KOTLIN, "{ val n = 1 }", "{\n    val n = 1\n}"),
    ("a.kt::Level", KOTLIN, "HIGH;", "HIGH,\n    ;"),
    ("a.kt::D.e", COMPOSE, '") @C ', '")\n@C\n'),
    (
        "a.php::f",
        "<?php function f() { unset($a['\\B'], $b[\"{$c['d']}\"]); }\n",
        "",
        '<?php function f() { unset($a["\\B"], $b["{$c["d"]}"],); }\n',
    ),
    ("a.kt::Level.next", KOTLIN, "    LOW,\n", ""),
    (
        "a.swift::Pool.open",
        SWIFT,
        "if ready {\n            dial([a, b])",
        "if (ready) {\n dial([\n a,\n b,\n ]);",
    ),
    ("a.swift::Pool.close", SWIFT, "}\nextension Pool {\n", ""),
    ("a.swift::Level.high", SWIFT.replace("Level: Int", "Level: String"), "none, low", "low"),
)
def test_style_and_edits_beside_it_are_no_change(cited, before, after):
    assert fates(cited, before, after) == [True] * 3


@pytest.mark.parametrize("path", TEXTS)
def test_an_anchor_taken_with_no_grammar_still_holds(path):
    text = TEXTS[path].encode()
    old, new = Source(path, text, "aaaa"), Source(path, text.replace(b"\n", b"\n\n", 1), "bbbb")
    for line in (row for row in old.rows if len(old.lines[row - 1].strip()) > 3):
        anchor = take_anchor(old.unparsed, parse_citation(f"{path}:{line}"), "")
        lines = list(old.lines)
        lines[line - 1] = re.sub(rb"\w+", b"other", lines[line - 1], count=1)
        edited = Source(path, b"\n".join(lines), "cccc")
        for baseline in (old, None):
            assert follow(anchor._replace(meaning=None), baseline, new).fate is Fate.SAME, line
            assert follow(anchor._replace(meaning=None), baseline, edited).fate is not Fate.SAME, (
                line
            )
