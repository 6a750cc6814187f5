"""Passwords that only their place gives away: in a command, a statement, a call or a login."""

from __future__ import annotations

import re
from collections.abc import Iterator

_WORD = r"[^\s|;]{1,100}+"
_USER = r"[\w.@\\$-]{1,64}+"
_TEXT = r"[\"'][^\"'\n]{1,100}+[\"']"
_QUOTED = r"(?=[\"'])"
_PIPED = r"\b(?:echo(?: -n)?|printf(?: [\"']?%s[\\n\"']{0,3})?) "
_OPTIONS = r"(?:-\w{1,8}+ ){0,4}"
# The keywords of places where a host follows the password in the same word
_ORACLE, _GO_ADDRESS = "sqlplus oracle: expdp impdp", "@tcp("


def _option(program: str, flag: str) -> str:
    """`flag` among the arguments of `program`, which may go on after a backslash."""
    return rf"\b(?:{program})\b(?:(?!\b(?:{program})\b)[^\n|;&]|(?<=\\)\n){{0,300}}? (?:{flag})"


# (keywords, what precedes the password, what follows it, whether nothing else can stand there)
# In a keyword, `+` stands for a space.
_PLACES: tuple[tuple[str, str, str, bool], ...] = (
    ("curl", _option("curl", r"-[uU] ?|--(?:proxy-)?user[ =]") + rf"[\"']?{_USER}:", "", True),
    (
        "http+ https+ xh+",
        _option("https?(?= )|xh", "-a |--auth[ =]") + rf"[\"']?{_USER}:",
        "",
        True,
    ),
    ("mysql mariadb 7z rar+", _option(r"mysql\w{0,6}|mariadb|7z[az]?|(?:un)?rar", "-p"), "", True),
    ("lftp", _option("lftp", rf"-u [\"']?{_USER},"), "", True),
    ("freerdp", _option(r"\w{0,4}freerdp\d?", "/p:"), "", True),
    ("-keychain", _option("(?:create|unlock)-keychain", "-p "), "", True),
    ("setuser", _option("(?i:setuser)", ">"), "", True),
    ("auth+", rf"(?m:^|> )AUTH (?:{_USER} )?", "(?! \\w)", False),
    ("+p:", rf"(?i:\bu: ?{_WORD} p: ?)", "", False),
    ("crypt hashpw", r"(?:crypt\.hash\w{0,8}|\bcrypt|hashpw)\((?=b?[\"'])", "", False),
    ("useradd usermod", _option("useradd|usermod", "-p "), "", False),
    ("psql", _option("psql", r"-W (?![a-z_-]{1,64}+\d*+\b)"), "", False),
    ("vault+login", "vault login ", "", False),
    ("sshpass", "sshpass -p ?", "", True),
    ("login mongo", _option(r"login|mongo\w{0,7}", "-p[ =]"), "", False),
    ("redis-cli valkey-cli", _option("(?:redis|valkey)-cli", "-a |--pass |(?i:auth) "), "", True),
    ("sqlcmd bcp zip ipmitool", _option("sqlcmd|bcp|(?:un)?zip|ipmitool", "-P ?"), "", True),
    ("mosquitto_", _option("mosquitto_[ps]ub", "-P "), "", True),
    ("ldap", _option(r"ldap[a-z]{3,6}", "-w ?"), "", True),
    ("ssh-keygen", _option("ssh-keygen", "-[NP] "), "", True),
    ("openssl", _option("openssl", r"-k |-pass\w{0,4} [\"']?pass:"), "", True),
    ("smbclient rpcclient", _option("(?:smb|rpc)client", rf"-U ?[\"']?{_USER}%"), "", True),
    ("htpasswd", rf"htpasswd (?=[-\w ]{{0,12}}b){_OPTIONS}(?:{_WORD} ){{1,2}}", "(?! \\w)", False),
    ("rabbitmqctl", rf"rabbitmqctl (?:add_user|change_password) {_WORD} ", "", True),
    ("/add /domain", rf"(?i:net user) {_WORD} ", "", False),
    ("securestring", r"(?i:ConvertTo-SecureString (?:-String )?)", "", False),
    ("chpasswd", rf"{_PIPED}[\"']?{_USER}:", r"[\"']? ?\| ?(?:sudo )?chpasswd", True),
    ("stdin sudo kinit", _PIPED, r" ?\| ?(?:sudo -S|kinit|[^\n|]{0,200}?-stdin)", True),
    ("-stdin", r"password-stdin[^\n<]{0,100}+<<< ?", "", True),
    (_ORACLE, rf"(?:(?:sqlplus|..pdp) {_OPTIONS}|:thin:){_USER}/", "", True),
    ("identified", r"(?i:identified (?:with \w{1,40}+ )?by )", "", False),
    ("identified", rf"(?i:identified (?:with \w{{1,40}}+ )?by ){_QUOTED}", "", True),
    (_GO_ADDRESS, rf"(?<![\w.@\\$-]){_USER}:", "", True),
    (
        ":5432: :*:",
        rf"(?m:^)[\w.*-]{{1,100}}+:(?:5432|\*):[A-Za-z*][\w-]{{0,64}}+:{_USER}:",
        "",
        True,
    ),
    (
        "auth( auth= auth+= authenticate( login( credential( credentials("
        " connect( connection( user(",
        r"(?i:auth\w{0,16}+|login|credentials?|connect(?:ion)?|create_\w{0,5}user)(?: ?= ?)?"
        rf"\((?:[^,()\n]{{1,100}}+, ?)?{_TEXT}, ?{_QUOTED}",
        "",
        False,
    ),
    (
        "login log+in logged+in signin sign+in signed+in"
        " creds credentials account /pass :pass d+pass",
        r"(?i:\b(?:logins?|cred(?:ential)?s|account|user(?:name)? ?(?:[/:]|and) ?pass(?:word)?"
        r"|(?:log|sign)(?:ged|ed)? ?in)(?: (?:for|to|on)(?: [^\s:]{1,40}+){1,4}?)?"
        rf"(?:\*{{0,2}}:\*{{0,2}}| is| are| as| with)) [`\"']?{_USER}[`\"']?(?: / |[/:](?!/))",
        "",
        False,
    ),
    # `mysql -u root -p app1` names a database.
    ("+-p+", rf" (?:-[uU]|--user(?:name)?)[ =]{_WORD} -[pP] (?![a-z_-]{{1,64}}+\d*+\b)", "", False),
)


def commands(text: str, lowered: str) -> Iterator[tuple[int, int, str]]:
    for own, before, after, certain in _PLACES:
        if not any(keyword.replace("+", " ") in lowered for keyword in own.split()):
            continue
        from attic.store.credentials.values import VALUE, is_secret, value_in

        for place in re.finditer(before, text):
            match = re.compile(VALUE).match(text, place.end())
            if not match or not re.compile(after).match(text, match.end()):
                continue
            start, value = value_in(match)
            if own == _GO_ADDRESS:
                value = value.rpartition(_GO_ADDRESS)[0]
            elif own == _ORACLE:
                value = value.rpartition("@")[0] or value
            if is_secret("password", value, certain=certain):
                yield start, start + len(value), "password in a command"
