import json
import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attic.errors import CredentialRefused
from attic.store.credentials import find, redact, refuse
from attic.store.credentials.rules import TOKENS
from attic.store.document import Document
from tests.everyday_passwords import FURTHER_WAYS, WAYS
from tests.fake_tokens import FAMILIES, SETTINGS, private_key, sample, token

HASH = "9f86d081884c7d65" * 2
CHOSEN = "hunter2" * 2


def secrets_in(text):
    return [text[finding.start : finding.end] for finding in find(text)]


def test_every_rule_has_a_generated_family():
    assert {kind for kind, _, _ in TOKENS} == set(FAMILIES)
    assert len(FAMILIES) >= 40


@pytest.mark.parametrize("family", FAMILIES)
def test_a_token_is_named_and_spanned_exactly(family):
    frames = (
        "{}",
        "It was `{}`.",
        "Use {}.",
        "TOKEN={}",
        '"a\\n{}\\u002c b"',
        "鍵は{}です",
        "_ {}, b",
    )
    for seed, frame in enumerate(frames * 3):
        text, secret = sample(family, seed)
        text = frame.format(text)
        assert secrets_in(text) == [secret], frame
        assert find(text)[0].kind == family
        assert find(redact(text)) == []


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_secret_is_told_by_its_setting(setting):
    for seed in range(20):
        text, secret = sample(setting, seed)
        assert secrets_in(f"İstanbul\r\n{text}\r\nafter") == [secret]


@pytest.mark.parametrize(
    ("frame", "secret"),
    [
        ('{"password": "%s"}', CHOSEN),
        ('{"password":"%s","user":"a"}', CHOSEN),
        ('hook: "set {\\"password\\": \\"%s\\"}"', CHOSEN),
        ("password: %s", CHOSEN),
        ("password: %s", "hunter2"),
        ("**Password:** `%s`", CHOSEN),
        ("  db_password: '%s'  # rotate", "Tr0ub4dor&3"),
        ("DB_PASSWORD=%s", "SuperSecret123!"),
        ("DB_PASS=%s make test", "x7(Kq,z]9#w"),
        ("PGPASSWORD=%s psql", "correcthorsebattery"),
        ("PASSWORD='%s'", "$uper9!long#one"),
        ('passphrase = "%s"', "correct horse battery staple"),
        ("spring.datasource.password=%s", "Winter2024"),
        ("Server=db;Pwd=%s;Database=a", CHOSEN),
        ('config["SECRET_KEY"] = "%s"', HASH),
        (":api_key => '%s'", HASH),
        ('token := "%s"', HASH),
        ("X-Api-Key: %s", HASH),
        ("SECRET_KEY_BASE=%s", HASH),
        ("//registry.invalid/:_authToken=%s", HASH),
        ("redis://:%s@cache:6379", CHOSEN),
        ("mysql://root:%s@db/app", "p@ss!w0rd"),
        ("https://%s@git.invalid/a.git", HASH),
        ("https://%s:x-oauth-basic@git.invalid/a.git", HASH),
        ("mysql -u root -p%s app", CHOSEN),
        ("The password is %s.", CHOSEN),
        ("The password is %s", "correct-horse-battery-staple"),
        ("The API key for staging is %s.", HASH),
        ("aws configure set aws_secret_access_key %s", HASH),
        ("DB_PASSWORD=%s", "swordfish"),
    ],
)
def test_secrets_that_people_choose(frame, secret):
    assert secrets_in(frame % secret) == [secret]


@pytest.mark.parametrize(
    ("password", "ways"),
    [("Xk29fLq8" + "Zr41", WAYS + FURTHER_WAYS), ("Winter2024", WAYS), ("Tr0ub4dor&3", WAYS)],
    ids=["generated", "a word and a year", "signs"],
)
def test_everyday_ways_of_writing_a_password(password, ways):
    redacted = [redact(way.replace("§", password)) for way in ways]
    assert [text for text in redacted if password[1:-1] in text or find(text)] == []


@pytest.mark.parametrize(
    "text",
    [
        "See sk-learn-compatible-estimators and sk-ant-compatible-client-wrapper-v2.",
        "the task-ABCDEFGHIJ0123456789abc queue",
        "export GITHUB_TOKEN=$TOKEN",
        "password: ${DB_PASSWORD:-postgres}",
        "token: ${{ secrets.DEPLOY_TOKEN_2 }}",
        'password = os.environ["DB_PASSWORD_2"]',
        "PASSWORD=os.getenv('DB_PASSWORD')",
        "const apiKey = process.env.OPENAI_API_KEY_V2;",
        "password = request.form.password1",
        "password=new_password2",
        "token = base64.urlsafe_b64encode(raw)",
        "secret_key: Optional[bytes] = None",
        "password: &'a str,",
        "Password: required for every login",
        "The password is stored as SHA-256, and the password is base64-encoded.",
        '{"password": "Enter the password"}',
        "The password for staging is in 1Password, and the password hash is argon2id.",
        "The password is 12-character, and the password was changed on 2024-03-01.",
        "Fix absent password params from Password#update in 3f2a9c1d",
        "See [the password file](https://docs.invalid/9.3/pgpass.html)",
        "| password | VARCHAR(255) |\n| token | see auth/token2.py |",
        "| User | Password |\n|---|---|\n| app1 | $DB_PASSWORD |",
        'fields = ["password", "password2", "created_at"]',
        "docker run -u root -p 8080:80/tcp app && mysql -u root -p appdb1",
        "CREATE USER app WITH PASSWORD :'pw'; ALTER USER a IDENTIFIED BY '<password>';",
        "ENV DB_PASSWORD $DB_PASSWORD",
        'os.getenv("DB_PASSWORD", "") or os.getenv("DB_PASSWORD", "postgres")',
        "Tests pass python311 now, and users are identified by uuid4.",
        "token, value = get_domain(value[1:])",
        "password: <your-password>",
        'api_key = "YOUR_API_KEY_12345"',
        "password: '********'",
        "password: '{{ vault_db_password }}'",
        "OPENAI_API_KEY=sk-...",
        "ghp_" + "x" * 36,
        "POSTGRES_PASSWORD=postgres",
        "postgres://user:password@localhost/db",
        "postgres://app:${PASSWORD}@db/app https://host:8443/a@2x.png ssh://git@host:22/a",
        "https://first.last-name@git.invalid/a.git",
        "Authorization: Bearer $ACCESS_TOKEN",
        "Bearer authentication/authorization is on",
        "token_url: https://login.invalid/oauth2/v2",
        "PASSWORD_FILE=/run/secrets/db1",
        "PWD=/home/dev1/project2",
        "secret: my-app-tls-2024",
        "max_tokens=4096, PASS: TestLogin2",
        f"commit {HASH}, cache_key: {HASH}, CACHE_KEY={HASH}, public_key: {HASH}",
        f"password_hash = '{HASH}'",
        f"anchors: v1 auth.py::token={HASH} keys/secret:{HASH}",
        "files: [auth/token.py:10-42, auth.py::password]",
        "The file starts with -----BEGIN " + "RSA PRIVATE KEY----- and ends likewise.",
        "-----BEGIN " + "PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
        private_key("PUBLIC KEY"),
        private_key("CERTIFICATE"),
    ],
)
def test_prose_code_and_placeholders_pass(text):
    assert find(text) == []


@pytest.mark.parametrize("label", ["PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\\n", " ", "\n    ", "\n> ", '\\n" +\n  "'])
def test_a_private_key_is_one_finding(label, line_end):
    key = private_key(label).replace("\n", line_end)
    assert secrets_in(f"Before\n{key}\nAfter it") == [key]


def test_an_encrypted_key_and_one_cut_short():
    first, *rest = private_key().split("\n")
    encrypted = "\n".join(
        [first, "Proc-Type: 4,ENCRYPTED", f"DEK-Info: AES-128-CBC,{HASH}", "", *rest]
    )
    assert secrets_in(encrypted) == [encrypted]
    assert redact("\n".join([first, *rest[:2], "", "So it failed."])) == "REDACTED\n\nSo it failed."


def test_a_putty_key_loses_only_its_private_lines():
    lines = "\n".join(private_key().split("\n")[1:-1])
    text = f"PuTTY-User-Key-File-3: ssh-rsa\nPrivate-Lines: 8\n{lines}\nPrivate-MAC: 00"
    assert secrets_in(text) == [lines]


def test_the_refusal_names_kind_field_and_line_but_no_value():
    with pytest.raises(CredentialRefused) as refusal:
        refuse({"title": "Fine", "body": f"One\nTwo\n{token()}"})
    message = str(refusal.value)
    assert "GitHub token in the body, line 3" in message
    assert token()[4:10] not in message
    assert "--" not in message


def test_only_a_credential_already_in_the_note_is_let_through():
    refuse({"body": f"Still {token()}"}, already=f"Old {token()}")
    with pytest.raises(CredentialRefused, match="line 2"):
        refuse({"body": f"{token()}\n{token(seed=1)}"}, already=token())


def test_redact_takes_only_the_findings_given():
    text = f"{token()} and {token('npm token')}"
    assert redact(text, find(text)[1:]) == f"{token()} and REDACTED"


@pytest.mark.parametrize("name", [*FAMILIES[:3], *SETTINGS])
def test_a_redacted_header_is_still_well_formed(name):
    text, secret = sample(name)
    text = " ".join(text.split())
    values = {"title": text, "commands": (f"{text}, then", text, "ls"), "hook": f"a: {text}"}
    redacted = redact(Document().with_values(values).to_text())
    expected = json.loads(json.dumps(values).replace(secret, "REDACTED"))
    assert json.loads(json.dumps(Document.from_text(redacted).values())) == expected


PIECES = [
    *(sample(name)[0] for name in (*FAMILIES[::9], *SETTINGS)),
    *(private_key(), CHOSEN, "password", "token", "Bearer ", "://", *" \n\"'=:@,\\-"),
]


@settings(max_examples=500, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_redacted_text_scans_clean(text):
    findings = find(text)
    assert all(a.end <= b.start for a, b in pairwise(findings))
    assert find(redact(text)) == []


def test_an_ordinary_note_compiles_no_pattern():
    script = """
import re
from attic.store import credentials
re._compile = None
credentials.refuse({"body": "Tests pass once the token's cache key is set: https://example.com/a"})
"""
    subprocess.run([sys.executable, "-c", script], check=True)
