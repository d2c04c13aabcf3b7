# A tag builds the program once per platform, and ships it three ways: alone, in a wheel and in a .vsix.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, rust: x86_64-unknown-linux-gnu, platform: linux-x64 }
          - { runner: ubuntu-24.04-arm, rust: aarch64-unknown-linux-gnu, platform: linux-arm64 }
          - { runner: macos-15-intel, rust: x86_64-apple-darwin, platform: darwin-x64 }
          - { runner: macos-15, rust: aarch64-apple-darwin, platform: darwin-arm64 }
          - { runner: windows-2025, rust: x86_64-pc-windows-msvc, platform: win32-x64 }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
      PROGRAM: ${{ matrix.platform == 'win32-x64' && 'gpuasm.exe' || 'gpuasm' }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # On Linux this builds against an old glibc, so the program also runs on clusters.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.rust }}
          manylinux: 2_28
          args: --release --out wheels
      - name: Take the program out of the wheel, and try it
        run: |
          mkdir bin out
          cp wheels/*.whl out
          python -m zipfile -e wheels/*.whl unpacked
          cp unpacked/*.data/scripts/"$PROGRAM" LICEN* bin
          chmod +x "bin/$PROGRAM"
          "bin/$PROGRAM" fix - < tests/editors/files/sum.s | grep 'lgkmcnt(1)'
          tar -czf "out/gpuasm-$PLATFORM.tar.gz" -C bin .
      - name: Package the extension
        run: |
          npm ci --workspace editors/vscode
          node editors/vscode/package.mjs --server "bin/$PROGRAM" --target "$PLATFORM" --out "out/gpuasm-$PLATFORM.vsix"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: out

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: out
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" out/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
