/* Changes the environment, and runs a program in a new process. */
#ifndef TESTS_PROCESSES_H
#define TESTS_PROCESSES_H

#include <stdbool.h>
#include <stdlib.h>

#ifdef _WIN32
#include <process.h>
#include <stdio.h>

/* Windows cannot set a variable to the empty string: that removes it. */
static inline void set_variable(const char *name, const char *value) {
    if (_putenv_s(name, value ? value : "") != 0) abort();
}

/* The arguments are joined into one command line, so a path with a space needs quotes there. */
static inline bool program_succeeds(const char *path, const char *first, const char *second) {
    char quoted[FILENAME_MAX + 2];
    snprintf(quoted, sizeof quoted, "\"%s\"", path);
    return _spawnl(_P_WAIT, path, quoted, first, second, NULL) == 0;
}

#else
#include <sys/wait.h>
#include <unistd.h>

/* A NULL value removes the variable. */
static inline void set_variable(const char *name, const char *value) {
    if ((value ? setenv(name, value, 1) : unsetenv(name)) != 0) abort();
}

/* Whether the program ends with status 0 when it is given these two words. */
static inline bool program_succeeds(const char *path, const char *first, const char *second) {
    const pid_t child = fork();
    if (child == 0) {
        execl(path, path, first, second, (char *)NULL);
        _exit(127);
    }
    int status = 1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

#endif

#endif
