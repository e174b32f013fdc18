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
    # Later releases restrict the user namespaces that the sandbox tests need.
    runs-on: ubuntu-22.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # Not uv's cache: llama.cpp is compiled for one processor, and the next runner may have another.
      - name: Keep the test models
        uses: actions/cache@v4
        with:
          path: ~/.cache/lathe-tests
          key: checks-${{ hashFiles('pyproject.toml', 'constraints.txt') }}
      - run: .ci/run
