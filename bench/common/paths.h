/* The parts of a file's name. */
#ifndef BENCH_PATHS_H
#define BENCH_PATHS_H

#include <stdbool.h>

const char *without_folders(const char *path);

/* The ending is in lower case, and the path in any. */
bool ends_with(const char *path, const char *ending);

#endif
