# pre-commit appends additional_dependencies to `pip install .`, in its clone of this repository.
# Ours swap the package's dependencies for a lock that has no Qt and no model runtime.
- id: attic
  name: Check staged Attic notes
  description: Stops a commit that adds a credential, a broken note or a mismatched index to .attic/.
  entry: attic git check
  language: python
  additional_dependencies: [--no-deps, --requirement=packaging/cli.lock]
  # A deleted note matches no file filter, yet can leave a dangling index line.
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
- id: attic-check
  name: Find lines that this commit makes outdated
  description: Stops a commit that makes a line of CLAUDE.md, a rule, a README or a note untrue.
  entry: attic check --since HEAD
  language: python
  additional_dependencies: [--no-deps, --requirement=packaging/cli.lock]
  # A change to any file can outdate a document.
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
