/* Runs command lines as a user would, in a scratch folder, with carom-bench as `bench` and the samples in $data. */
#ifndef TESTS_BENCH_SHELL_H
#define TESTS_BENCH_SHELL_H

#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A run that is as short as can be. */
#define RUN "bench run --benchmark_min_time=0.0001 --benchmark_repetitions=1 "

/* What the last command line printed. */
static char shell_out[1 << 18], shell_err[1 << 14];

static inline int enter_scratch_folder(void **state) {
    static char folder[] = "scratch-XXXXXX";
    *state = folder;
    return !mkdtemp(folder) || chdir(folder) || setenv("program", PROGRAM, 1) || setenv("data", DATA, 1);
}

static inline int remove_scratch_folder(void **state) {
    char line[64];
    snprintf(line, sizeof line, "rm -r %s", (const char *)*state);
    return chdir("..") || system(line); /* NOLINT(cert-env33-c) */
}

static inline void read_back(const char *path, char *text, size_t size) {
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    text[fread(text, 1, size - 1, stream)] = '\0';
    fclose(stream);
}

static inline void assert_exits(int code, const char *command_line) {
    char line[4096];
    snprintf(line, sizeof line, "bench() { \"$program\" \"$@\"; }; (%s\n) >stdout 2>stderr </dev/null", command_line);
    const int status = system(line); /* NOLINT(cert-env33-c) */
    read_back("stdout", shell_out, sizeof shell_out);
    read_back("stderr", shell_err, sizeof shell_err);
    if (!WIFEXITED(status) || WEXITSTATUS(status) != code)
        fail_msg("%s\nended with status 0x%x, not exit code %d: %s", command_line, status, code, shell_err);
}

static inline void assert_holds(const char *text, const char *part) {
    if (!strstr(text, part)) fail_msg("\"%s\" is not in \"%s\"", part, text);
}

/* It succeeds, with exactly this on stdout, and nothing on stderr but the line that each scene file gets. */
static inline void assert_prints(const char *command_line, const char *expected) {
    assert_exits(0, command_line);
    const char *rest = shell_err;
    while (!strncmp(rest, "carom-bench: read ", strlen("carom-bench: read ")))
        rest = strchr(rest, '\n') + 1;
    assert_string_equal(rest, "");
    assert_string_equal(shell_out, expected);
}

/* It exits with 2, with nothing on stdout and the cause on stderr. */
static inline void assert_refuses(const char *command_line, const char *cause) {
    assert_exits(2, command_line);
    assert_string_equal(shell_out, "");
    assert_holds(shell_err, cause);
}

#define RUN_IN_SCRATCH_FOLDER(tests) cmocka_run_group_tests(tests, enter_scratch_folder, remove_scratch_folder)

#endif
