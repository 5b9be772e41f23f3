/* Writes a self-contained web page around one block of data. */
#ifndef BENCH_PAGE_H
#define BENCH_PAGE_H

#include "pages/embedded.h"
#include "results/json_file.h"

/* Returns an exit_code, having reported any failure. An existing file is replaced only by a complete page. */
int page_write(const page *around, json_object *data, const char *path);

#endif
