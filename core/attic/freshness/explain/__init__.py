"""Why a verdict is what it is: diffs, commits and places to annotate."""
