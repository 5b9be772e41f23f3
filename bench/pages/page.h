/* Writes a self-contained web page around one block of data. */
#ifndef BENCH_PAGE_H
#define BENCH_PAGE_H

#include "common/arguments.h"
#include "pages/embedded.h"
#include "results/json_file.h"

/* The option --output, whose help should name the default that *path holds. */
option page_output_option(const char **path, const char *help);

/* Returns an exit_code, having reported any failure. An existing file is replaced only by a complete page. */
int page_write(const page *around, json_object *data, const char *path);

#endif
