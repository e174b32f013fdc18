name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Linux on offer, since the installer needs a C library at least as new as its builder's.
          - { os: ubuntu-22.04, backends: vulkan cuda, scripts: bin }
          - { os: windows-2022, backends: vulkan cuda, scripts: Scripts }
          - { os: macos-14, backends: metal, scripts: bin }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 300
    env:
      CMAKE_GENERATOR: Ninja
      PYTHON: .venv/${{ matrix.scripts }}/python
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: astral-sh/setup-uv@v6
        with:
          enable-cache: false
      - if: runner.os == 'Linux'
        name: Install what Qt links to, and what the check needs
        run: >
          sudo apt-get update && sudo apt-get install -y libegl1 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1
          libxcb-shape0 libxkbcommon-x11-0 debootstrap debian-archive-keyring qemu-user-static xdotool xvfb
      - if: runner.os == 'Windows'
        uses: ilammy/msvc-dev-cmd@v1
      - if: contains(matrix.backends, 'vulkan')
        uses: jakoch/install-vulkan-sdk-action@v1
      - if: contains(matrix.backends, 'cuda')
        uses: Jimver/cuda-toolkit@v0.2.23
        with:
          cuda: "12.8.1"
          use-github-cache: false
          use-local-cache: false
      - run: uv venv --python python
      - run: uv pip install --constraint constraints.txt --editable . --group dev --group installer
      - run: ${{ env.PYTHON }} packaging/make.py ${{ matrix.backends }}
      - name: Run Python in the frozen program
        shell: bash
        run: |
          dist/lathe/lathe doctor
          dist/lathe/lathe tools run run_python '{"code": "import sqlite3; 6 * 7"}' --yes
      - if: runner.os == 'Linux'
        name: Use the package on a bare Debian
        run: sudo "$PYTHON" packaging/check_deb.py dist/lathe_*.deb
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          if-no-files-found: error
          compression-level: 0
          path: |
            dist/*.deb
            dist/*.tar.gz
            dist/*-setup.exe
            dist/*.dmg

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- * > "$RUNNER_TEMP/SHA256SUMS"
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./* "$RUNNER_TEMP/SHA256SUMS"
