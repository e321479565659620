name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13", "3.14", "3.15"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run
        env:
          NEWSCRAWL_TEST_NO_FORK: ${{ matrix.python == '3.13' && 1 || 0 }}

  platform:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-latest
            scripts: .venv/bin
          - os: windows-latest
            scripts: .venv/Scripts
    defaults:
      run:
        shell: bash
    env:
      SCRIPTS: ${{ matrix.scripts }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.14"
      # In a venv, as users have it: on Windows that puts a launcher between each process and its children.
      - name: Install, and run the demo
        run: |
          python -m venv .venv
          "$SCRIPTS/pip" install -q .
          "$SCRIPTS/newscrawl" demo
      - name: Install what the tests need
        run: |
          "$SCRIPTS/pip" install -q -e '.[test]'
      - name: Test the commands and their processes
        run: |
          "$SCRIPTS/pytest" tests/end_to_end/test_platform.py tests/processes
      - name: Test parsing and settings
        run: >-
          "$SCRIPTS/pytest" -n auto tests/test_urls.py tests/discovery tests/extraction
          tests/config/test_settings.py tests/config/test_site_list.py
          --ignore tests/extraction/test_training.py --ignore tests/extraction/test_trees.py
