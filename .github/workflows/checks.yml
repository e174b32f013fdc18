name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: checks-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      LATHE_TEST_CACHE: ${{ github.workspace }}/build/test-cache
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # Not uv's cache: llama.cpp is compiled for one processor, and the next runner may have another.
      - name: Keep the test models
        uses: actions/cache@v5
        with:
          path: build/test-cache
          key: checks-${{ matrix.os }}-${{ hashFiles('pyproject.toml', 'constraints.txt') }}
      - if: runner.os == 'Linux'
        name: Run every check, with the user namespaces that the sandbox needs
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0 && .ci/run
      - if: runner.os != 'Linux'
        name: Run the tests
        shell: bash
        env:
          CMAKE_ARGS: -DGGML_METAL=OFF # a runner's GPU is virtual
        run: |
          python -m pip install --constraint constraints.txt uv
          uv venv --python python
          uv pip install --constraint constraints.txt --editable . --group dev
          uv run --no-sync pytest
