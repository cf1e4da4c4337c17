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
  tests:
    uses: ./.github/workflows/tests.yml

  binaries:
    strategy:
      matrix:
        system: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: |
            3.10
            3.11
            3.12
            3.13
            3.14t
            3.14
            3.15
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - run: rustup update stable
      - run: .ci/release wheels c jar
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/dist
      - run: .ci/release join-jars try

  publish:
    needs: [tests, binaries]
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
          path: target/dist
      - run: rustup update stable
      - run: .ci/release crates sdist join-jars try
      - run: cargo publish --workspace --locked
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}
      - run: mkdir target/pypi && cp target/dist/*.whl "target/dist/soonest-${GITHUB_REF_NAME#v}.tar.gz" target/pypi
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: target/pypi
      - run: gh release create "$GITHUB_REF_NAME" --notes-file CHANGELOG.md target/dist/*
        env:
          GH_TOKEN: ${{ github.token }}
