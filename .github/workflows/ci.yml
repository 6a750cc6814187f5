name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  ATTIC_INSTALL_PACKAGES: "yes"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Test
        shell: bash
        run: python packaging/dev.py test

  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs a C library at least as new as the one it was built with.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Build
        run: python packaging/dev.py bundle
      - name: Try it
        run: |
          dist/attic-desktop/attic demo "$RUNNER_TEMP/demo"
          dist/attic-desktop/attic review --cwd "$RUNNER_TEMP/demo" | grep should_retry
          dist/attic-desktop/attic search retry --cwd "$RUNNER_TEMP/demo" | grep jitter
      - name: Pack
        # An artifact's own zip would lose the permissions and links.
        run: tar -czf attic-desktop.tar.gz -C dist attic-desktop
      - uses: actions/upload-artifact@v4
        with:
          name: attic-desktop-${{ matrix.os }}
          path: attic-desktop.tar.gz
