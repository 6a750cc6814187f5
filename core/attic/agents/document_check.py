"""Checks documents for a hook, in a process that may outlast it."""

from __future__ import annotations

import json
import sys

from attic.catalog.document_reader import DocumentReader

if __name__ == "__main__":
    *folders, keys = json.load(sys.stdin)
    print(json.dumps(DocumentReader(*folders).findings(keys)))
