name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  everything:
    runs-on: ubuntu-24.04
    container: rust:1-bookworm
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      - run: apt-get update -qq && apt-get install -y -qq python3-dev python3-pip python3-venv
      - run: rustup component add clippy rustfmt && rustup toolchain install nightly
      - run: .ci/run

  systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: ubuntu-24.04-arm
            doctest: sudo apt-get update -qq && sudo apt-get install -y doctest-dev
          - system: macos-15
            doctest: brew install doctest
          - system: windows-2022
            doctest: vcpkg install doctest:x64-windows
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - run: rustup update stable
      - run: ${{ matrix.doctest }}
      - run: |
          for artifact in junit:junit:4.13.2 org.hamcrest:hamcrest:2.2; do
              mvn --quiet dependency:copy -Dartifact="$artifact" -DoutputDirectory=target
          done
      - run: |
          .ci/any-system -DJUNIT_JAR="$PWD/target/junit-4.13.2.jar" -DHAMCREST_JAR="$PWD/target/hamcrest-2.2.jar" \
              -DCMAKE_PREFIX_PATH="${VCPKG_INSTALLATION_ROOT-}/installed/x64-windows"

  miri:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install nightly --component miri,rust-src
      - run: .ci/miri
