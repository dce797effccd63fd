# Tests on each platform, and builds its release binary. A tag such as v1.2.3 also drafts a release with the binaries.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest image, so that the binary needs no recent glibc.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu, binary: gridspec }
          - { os: macos-latest, target: aarch64-apple-darwin, binary: gridspec }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, binary: gridspec.exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      TARGET: ${{ matrix.target }}
      BINARY: ${{ matrix.binary }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Rust
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET" --no-self-update
          rustup default stable
      - name: Test
        run: cargo test --locked
      - name: Build
        run: cargo build --locked --release --target "$TARGET"
      - name: Try the binary, and pack it
        run: |
          cp "target/$TARGET/release/$BINARY" .
          "./$BINARY" test snaky-walk examples/snaky-walk
          tar -czf "gridspec-$TARGET.tar.gz" "$BINARY" LICENSE README.md
      - uses: actions/upload-artifact@v4
        with:
          name: gridspec-${{ matrix.target }}
          path: gridspec-${{ matrix.target }}.tar.gz

  extension:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm --prefix docs/editors/vscode run package
      - uses: actions/upload-artifact@v4
        with:
          name: vscode
          path: docs/editors/vscode/gridspec.vsix

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [build, extension]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
