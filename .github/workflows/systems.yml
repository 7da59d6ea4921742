# The tests and this site's numbers on Windows and macOS. Linux has its turn in pages.yml.
name: Systems

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install --editable ".[test]"
      - run: python -m sitegen check
      - run: python -m sitegen build
      - run: python -m pytest -n auto -rs
        env:
          PYTHONUTF8: "1" # the tests read their own files without naming an encoding
