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
          # In Debian 12, since the installer needs a C library at least as new as its builder's. The check of the
          # .deb mounts a bare root, which takes privileges.
          - os: ubuntu-24.04
            image: python:3.11-bookworm
            backends: vulkan cuda
            scripts: bin
            installer: "*.tar.gz"
          - { os: windows-2022, backends: vulkan cuda, scripts: Scripts, installer: "*-setup.exe", key: WINDOWS }
          - { os: macos-15, backends: metal, scripts: bin, installer: "*.dmg", key: MACOS }
    runs-on: ${{ matrix.os }}
    container:
      image: ${{ matrix.image }} # none, where it is empty
      options: --privileged
    timeout-minutes: 300
    env:
      CMAKE_GENERATOR: Ninja
      PYTHON: .venv/${{ matrix.scripts }}/python
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v5
      - if: runner.os != 'Linux'
        uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        name: Install CUDA, what Qt links to, and what the checks need
        run: |
          curl -fsSLo /tmp/keyring.deb https://developer.download.nvidia.com/compute/cuda/repos/debian12/x86_64/cuda-keyring_1.1-1_all.deb
          dpkg --install /tmp/keyring.deb
          apt-get update
          apt-get install -y --no-install-recommends cmake ninja-build procps \
            cuda-nvcc-12-8 cuda-cudart-dev-12-8 cuda-nvml-dev-12-8 libcublas-dev-12-8 \
            bubblewrap debootstrap qemu-user-static xdotool xvfb
          apt-get satisfy -y --no-install-recommends "$(sed -n '/^Depends:/,/^Rec/{/^Rec/d;s/.*glibc),//;p}' packaging/linux/control | tr -d '\n')"
          apt-get install -y libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1
          sysctl kernel.apparmor_restrict_unprivileged_userns=0
          echo CUDA_PATH=/usr/local/cuda-12.8 >> "$GITHUB_ENV"
          echo /usr/local/cuda-12.8/bin >> "$GITHUB_PATH"
      - if: runner.os == 'Windows'
        run: choco install nsis --no-progress
      - if: runner.os == 'Windows'
        uses: ilammy/msvc-dev-cmd@v1
      - if: runner.os == 'Windows'
        uses: Jimver/cuda-toolkit@v0.2.23
        with:
          cuda: "12.8.1"
          use-github-cache: false
          use-local-cache: false
      - if: contains(matrix.backends, 'vulkan')
        uses: jakoch/install-vulkan-sdk-action@v1
      - run: python -m pip install --constraint constraints.txt uv
      - run: uv venv --python python
      - run: uv pip install --constraint constraints.txt --editable . --group dev --group installer
      - name: Make the installers, signed if the secrets are set
        run: ${{ env.PYTHON }} packaging/make.py ${{ matrix.backends }}
        env:
          SIGNING_CERTIFICATE: ${{ secrets[format('{0}_CERTIFICATE', matrix.key)] }}
          SIGNING_PASSWORD: ${{ secrets[format('{0}_CERTIFICATE_PASSWORD', matrix.key)] }}
          APPLE_ID: ${{ matrix.key == 'MACOS' && secrets.APPLE_ID || '' }}
          APPLE_APP_PASSWORD: ${{ matrix.key == 'MACOS' && secrets.APPLE_APP_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ matrix.key == 'MACOS' && secrets.APPLE_TEAM_ID || '' }}
      - name: Install it, run a tool turn and open the window
        shell: bash
        run: $PYTHON packaging/check_installer.py dist/${{ matrix.installer }}
      - if: runner.os == 'Linux'
        name: Use the package and the tarball on a bare Debian
        run: $PYTHON packaging/check_deb.py dist/lathe_*.deb dist/*.tar.gz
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
