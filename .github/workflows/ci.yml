name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: Test on ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-x86-64, runner: ubuntu-24.04, require: avx2, shell: bash, container: "debian:12" }
          - { name: linux-arm, runner: ubuntu-24.04-arm, require: neon, shell: bash, container: "debian:12" }
          - { name: macos-arm, runner: macos-15, require: neon, shell: bash }
          - { name: windows-x86-64, runner: windows-2025, require: avx2, shell: "msys2 {0}" }
    defaults:
      run:
        shell: ${{ matrix.shell }}
    steps:
      - name: Keep line ends as they are
        if: runner.os == 'Windows'
        shell: bash
        run: git config --global core.autocrlf false
      - name: Install git in the container
        if: matrix.container
        run: |
          apt-get update -qq
          apt-get install -qq --no-install-recommends ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v5

      - name: Lint, test, emulate and fuzz (x86-64 Linux)
        if: matrix.name == 'linux-x86-64'
        run: .ci/run
      - name: Test (Arm Linux)
        if: matrix.name == 'linux-arm'
        run: tests/run release sanitize threads
      - name: Install packages (macOS)
        if: runner.os == 'macOS'
        run: brew install abseil cmocka gmp google-benchmark json-c pkgconf xxhash
      - name: Install packages (Windows)
        if: runner.os == 'Windows'
        uses: msys2/setup-msys2@v2
        with:
          msystem: ucrt64
          install: git
          pacboy: >-
            abseil-cpp:p benchmark:p cmake:p cmocka:p gcc:p gmp:p json-c:p ninja:p pkgconf:p xxhash:p zlib:p
      - name: Build and test (macOS and Windows)
        if: runner.os != 'Linux'
        run: |
          cmake -S . -B build/release -DCMAKE_BUILD_TYPE=Release -DCAROM_EMULATE_AVX512=OFF
          cmake --build build/release --parallel 3
          ctest --test-dir build/release --output-on-failure

      - name: Check every target against scalar
        run: build/release/carom-bench check --require ${{ matrix.require }}
      - name: Benchmark
        run: build/release/carom-bench run --benchmark_out=${{ matrix.name }}.json
      - uses: actions/upload-artifact@v7
        with:
          name: results-${{ matrix.name }}
          path: ${{ matrix.name }}.json

  msvc:
    name: Library and golden digests with ${{ matrix.name }}
    runs-on: windows-2025
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: MSVC, toolset: host=x64 }
          - { name: clang-cl, toolset: ClangCL }
    env:
      CFLAGS: /sdl # as in a new Visual Studio project
    steps:
      - uses: actions/checkout@v5
      # CMake chooses Visual Studio, and downloads xxHash.
      - name: Configure
        run: cmake -S tests/platforms/project -B build -A x64 -T ${{ matrix.toolset }} -DFETCHCONTENT_FULLY_DISCONNECTED=OFF
      - name: Build
        run: cmake --build build --config Release --parallel
      - name: Check the vector operations
        run: build/Release/vocabulary_test.exe
      - name: Check the golden digests
        shell: bash # which fails if either side of a pipe does
        run: |
          build/Release/golden.exe | tee golden.log
          grep -q '^avx2:' golden.log
      - name: Write the drop-in
        run: |
          cmake -S . -B drop-in -A x64 -DCAROM_BUILD_BENCH=OFF -DCAROM_BUILD_TESTS=OFF
          cmake --build drop-in --config Release --target carom-drop-in
      - name: Compile the drop-in by itself
        run: |
          'cmake_minimum_required(VERSION 3.21)', 'project(drop_in C)', 'set(CMAKE_C_STANDARD 11)',
            'add_library(carom carom.c)' | Set-Content drop-in/drop-in/CMakeLists.txt
          cmake -S drop-in/drop-in -B drop-in/build -A x64 -T ${{ matrix.toolset }}
          cmake --build drop-in/build --config Release

  toolchains:
    name: Compile for MinGW and clang-cl
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: tests/run --platforms windows-job msvc

  compare:
    name: Compare with the base
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          path: new
      - uses: actions/checkout@v5
        with:
          path: old
          ref: ${{ github.event.pull_request.base.sha }}
      - name: Build both
        run: |
          new/bench/run --version
          old/bench/run --version
      - name: Run them in turn
        shell: bash
        run: |
          new/build/release/carom-bench ab {old,new}/build/release/carom-bench --format markdown \
            -- --target scalar,sse2,avx2 | tee -a "$GITHUB_STEP_SUMMARY"

  report:
    name: Report on all runners
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v8
        with:
          pattern: results-*
          path: results
          merge-multiple: true
      - name: Draw the report
        run: bench/run report results/*.json -o report.html
      - uses: actions/upload-artifact@v7
        with:
          name: report
          path: report.html
      - name: Check that every runner gave the same answers
        run: |
          files=(results/*.json) status=0
          for other in "${files[@]:1}"; do
            build/release/carom-bench compare --digests-only "${files[0]}" "$other" || status=1
          done
          exit "$status"
