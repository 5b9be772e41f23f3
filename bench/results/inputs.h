/* Guards a command's input files against a slip in its --output. */
#ifndef BENCH_INPUTS_H
#define BENCH_INPUTS_H

#include "common/failure.h"

/* Fails if output, which may be NULL, names the same file as one of inputs. */
bool inputs_are_spared(char *const *inputs, int count, const char *output, failure *why);

#endif
