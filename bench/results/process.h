/* Running another program, and a private folder for the files that it writes. */
#ifndef BENCH_PROCESS_H
#define BENCH_PROCESS_H

#include "common/failure.h"

#define SCRATCH_PATH_SIZE 4096

/* Makes a new, empty folder among the system's temporary files. */
bool scratch_folder_create(char path[SCRATCH_PATH_SIZE], failure *why);

/* It must be empty again. */
void scratch_folder_remove(const char *path);

/* Runs arguments[0], without a shell, and waits for it. arguments ends with NULL. Its stdout is dropped, and its stderr
 * goes to the file log. Fails if it could not start or was killed. */
bool process_run(const char *const *arguments, const char *log, int *exit_status, failure *why);

#endif
