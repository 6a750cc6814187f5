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
        include:
          - os: macos-15-intel
            python: "3.13"
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          # The whole history, without which dev.py skips `attic check` on our own documents.
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Test
        shell: bash
        run: python packaging/dev.py test

  oldest:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install uv and the oldest git
        run: |
          pipx install uv
          "$CONDA/bin/conda" create --yes --quiet --prefix "$RUNNER_TEMP/git" \
            --override-channels --channel conda-forge git=2.31.0
      - name: Check that the locks resolve to wheels on each platform
        run: python packaging/dev.py wheels
      - name: Test the lowest versions
        run: PATH="$RUNNER_TEMP/git/bin:$PATH" python packaging/dev.py lowest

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
      - name: Run the main job with it
        if: runner.os == 'Linux'
        run: ATTIC_PROGRAMS=dist/attic-desktop python packaging/dev.py test tests/packaging
      - name: Pack
        # An artifact's own zip would lose the permissions and links.
        run: tar -czf attic-desktop.tar.gz -C dist attic-desktop
      - uses: actions/upload-artifact@v4
        with:
          name: attic-desktop-${{ matrix.os }}
          path: attic-desktop.tar.gz
