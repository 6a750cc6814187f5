# Written by `attic git setup --workflow`.
# Marks the lines of notes and project documents that a pull request makes outdated, and the code
# that puts a note in doubt. It never fails the pull request: to make it do so, add --check to the
# last step and remove each continue-on-error.
name: Attic notes

on: pull_request

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    env:
      ATTIC_SOURCE: "@SOURCE@"
      ATTIC_PROJECT: "@PROJECT@"
    steps:
      - uses: actions/checkout@v5
        with:
          # The branch itself, so that line numbers match the diff, with the history to compare.
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install Attic
        continue-on-error: true
        # The package carries a lock of what its commands need, with no Qt and no model runtime.
        run: |
          venv="$RUNNER_TEMP/attic"
          python -P -m venv "$venv"
          "$venv/bin/pip" install --quiet --no-deps "$ATTIC_SOURCE"
          "$venv/bin/pip" install --quiet --no-deps --requirement "$venv/share/attic-desktop/cli.lock"
          echo "$venv/bin" >> "$GITHUB_PATH"
      - name: Find the lines that this branch makes outdated
        continue-on-error: true
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: attic check --cwd "$ATTIC_PROJECT" --since "$BASE" --format github
      - name: Review the notes this branch touches
        continue-on-error: true
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: attic review --cwd "$ATTIC_PROJECT" --since "$BASE" --format github
