# The conformance suite on real Windows and macOS. This workflow has never run: only actionlint has checked it.
name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  conformance:
    strategy:
      fail-fast: false
      matrix:
        # `select` picks the platform's own desktop, and for Windows also tests/conformance/windows.
        include:
          - {os: windows-2022, select: windows}
          - {os: windows-2025, select: windows}
          - {os: macos-14, select: macos}
          - {os: macos-15, select: macos}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install
        run: python -m pip install --constraint requirements.lock --editable . pytest pytest-timeout
      # On macOS it fails if the runner's image has not allowed Screen Recording and Accessibility.
      - name: Check the machine
        run: tercet doctor
      - name: Run the conformance suite
        if: ${{ !cancelled() }}
        run: python -m pytest tests/conformance -k "${{ matrix.select }} or [desk]" --verbose
