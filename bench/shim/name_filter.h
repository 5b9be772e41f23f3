/* Chooses rows by name, as --benchmark_filter does: an extended regular expression, which a leading '-' inverts. */
#ifndef BENCH_NAME_FILTER_H
#define BENCH_NAME_FILTER_H

#include <carom/base.h>

CAROM_BEGIN

#include "common/failure.h"

typedef struct name_filter name_filter;

/* A pattern that is NULL, empty or "all" accepts every name. A failure's message names the flag. */
name_filter *name_filter_create(const char *pattern, const char *flag, failure *why);
void name_filter_destroy(name_filter *filter); /* NULL is allowed */

bool name_filter_accepts(const name_filter *filter, const char *name);

CAROM_END

#endif
