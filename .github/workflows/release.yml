# Builds the `toolcat` command for each system, and attaches it to a draft release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      matrix:
        include:
          # A program needs the glibc that it was built with, or a later one.
          - {os: ubuntu-22.04, target: x86_64-unknown-linux-gnu}
          - {os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu}
          - {os: macos-latest, target: aarch64-apple-darwin}
          - {os: macos-15-intel, target: x86_64-apple-darwin}
          - {os: windows-latest, target: x86_64-pc-windows-msvc}
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - name: Build
        env:
          # `toolcat init` cannot point a user's project at the runner's folders.
          TOOLCAT_RELEASE_SOURCE: ${{ github.server_url }}/${{ github.repository }}#${{ github.sha }}
        run: cargo build --release --locked --package toolcat-cli --target "$TARGET"
      - name: Check that the tag is the program's version
        run: test "$("target/$TARGET/release/toolcat" --version)" = "toolcat ${GITHUB_REF_NAME#v}"
      - name: Pack
        run: |
          name=toolcat-$GITHUB_REF_NAME-$TARGET
          mkdir dist "$name"
          cp README.md CHANGELOG.md LICENSE-APACHE LICENSE-MIT "$name"
          if [[ $RUNNER_OS == Windows ]]; then
            cp "target/$TARGET/release/toolcat.exe" "$name"
            7z a "dist/$name.zip" "$name"
          else
            cp "target/$TARGET/release/toolcat" "$name"
            tar -czf "dist/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  draft:
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum toolcat-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "CHANGELOG.md lists the changes." toolcat-* SHA256SUMS
