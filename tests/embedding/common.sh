# shellcheck shell=bash
# Sourced by each test of a way in. The test then runs in an empty folder outside the checkout.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

unset CAROM_TARGET CFLAGS LDFLAGS CMAKE_BUILD_TYPE
export CMAKE_GENERATOR=Ninja
export CXX=/no/c++/compiler

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# quietly COMMAND...: keeps the output in the file 'log', and shows it only if the command fails.
quietly() {
    "$@" >"$work/log" 2>&1 </dev/null && return
    cat "$work/log" >&2
    fail "$*"
}

expect_in_log() { tr -s ' \n' ' ' <"$work/log" | grep -F -- "$1" >/dev/null || fail "no '$1' in: $(cat "$work/log")"; }

# expect_refusal MESSAGE COMMAND...
expect_refusal() {
    "${@:2}" >"$work/log" 2>&1 </dev/null && fail "this should have been refused: ${*:2}"
    expect_in_log "$1"
}

# new_game FOLDER: a C project that gets carom by the CMake lines on the standard input.
new_game() {
    mkdir "$1"
    cp "$root/tests/embedding/game.c" "$1"
    {
        printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(game C)'
        cat
        printf '%s\n' 'add_executable(game game.c)' 'target_link_libraries(game PRIVATE carom::carom)'
    } >"$1/CMakeLists.txt"
}

# configure SOURCE BUILD [CMAKE_OPTION...]: even where xxHash is missing, it never goes to the network.
configure() { quietly cmake -S "$1" -B "$2" -DCAROM_XXHASH_URL="file://$work/no-download" "${@:3}"; }

# build FOLDER [CMAKE_OPTION...]
build() {
    configure "$1" "$1/build" "${@:2}"
    quietly cmake --build "$1/build"
}

version=$(sed -n 's/^#define CAROM_VERSION_[A-Z]* //p' "$root/include/carom/base.h" | paste -sd.)

expect_game() {
    local said
    said=$("$@") || fail "$* ended with status $?"
    [[ $said == "carom $version: 7 touches 9" ]] || fail "$* said: $said"
}
