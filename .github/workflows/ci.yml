name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: .ci/run
        env:
          # torch_npu refuses to load beside the CUDA build of PyTorch, which pip would otherwise take.
          PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu

  # The default tests with the oldest and newest versions, the other compiler and the other platforms.
  platforms:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.10", numpy: "numpy==1.26.*", cxx: clang++ }
          - { os: ubuntu-24.04-arm, python: "3.13", numpy: numpy, cxx: g++ }
          - { os: macos-latest, python: "3.13", numpy: numpy, cxx: clang++ }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    env:
      CXX: ${{ matrix.cxx }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: pip install ".[test]" "${{ matrix.numpy }}"
      - run: pytest -n auto
