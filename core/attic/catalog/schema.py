"""The catalog's file and tables. Light enough for a hook to import."""

FILE = "catalog.sqlite"
VERSION = 11
"""Raise it whenever a table or a rule of judging changes. An older file is then built anew."""
AMONG = "IN (SELECT value FROM json_each(?))"
"""Takes a JSON list, of which there is no limit as there is to parameters."""
TABLES = """
CREATE TABLE state (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- The columns of an Entry, then what only the catalog needs. `status` is empty while unchecked.
CREATE TABLE notes (
    key TEXT PRIMARY KEY, slug, name, title, hook, kind, type, date, modified, tags, pinned,
    archived, files, links, why, version, source, status, cause, seen, moved_to,
    title_name, former_slugs, successor, open_tasks, aliases,
    stamp, listed_hook, hook_is_given, revision, has_trust_keys, urgency, needs_attention, serial
);
CREATE INDEX stamps ON notes (key, stamp);
CREATE INDEX standing ON notes (status, cause, archived, needs_attention, has_trust_keys);
CREATE INDEX newest ON notes (date, modified) WHERE NOT archived;
CREATE INDEX pins ON notes (date, modified) WHERE pinned AND NOT archived;
CREATE INDEX alarms ON notes (urgency, key) WHERE needs_attention;
CREATE INDEX changes ON notes (serial);
CREATE INDEX kinds ON notes (archived, kind);

-- Each citation under its own path, and under the path to which its code was last seen to move.
-- `part` and `anchor` are those of a span or symbol, and empty for a whole file or folder.
-- `first` and `last` are the lines at which the note's verdict found it.
CREATE TABLE citations (
    path TEXT, key TEXT, citation TEXT, moved, part, anchor, first, last,
    PRIMARY KEY (key, citation, path)
) WITHOUT ROWID;
CREATE INDEX citers ON citations (path);

-- A verdict holds while its note's version, the stamps of its paths and what it `needs` stay.
-- `details` is the rest of the verdict as JSON, and `findings` is what a hook tells of it.
CREATE TABLE verdicts (key TEXT PRIMARY KEY, needs, reason, details, findings, has_findings);
CREATE INDEX verdicts_by_needs ON verdicts (needs);
CREATE TABLE paths (path TEXT PRIMARY KEY, stamp) WITHOUT ROWID;
CREATE TABLE grounds (key TEXT, path TEXT, PRIMARY KEY (key, path)) WITHOUT ROWID;
CREATE INDEX resting_on ON grounds (path);

-- Hashes of text that a verdict looked for in vain. A changed file that holds one ends the verdict.
CREATE TABLE sought (key TEXT, clue INTEGER, PRIMARY KEY (key, clue)) WITHOUT ROWID;

-- Evidence that took a diff or a parse, by the content it is about. It outlasts a checkout.
CREATE TABLE evidence (question TEXT PRIMARY KEY, answer);
"""
