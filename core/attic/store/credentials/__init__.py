"""Tell credentials from prose and code, so that none is written into a note."""

from attic.store.credentials.scanning import REDACTED, Secret, find, redact, refuse

__all__ = ["REDACTED", "Secret", "find", "redact", "refuse"]
