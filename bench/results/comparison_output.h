/* A comparison as text, Markdown or JSON. */
#ifndef BENCH_COMPARISON_OUTPUT_H
#define BENCH_COMPARISON_OUTPUT_H

#include "results/comparison.h"

typedef void comparison_printer(FILE *stream, const comparison *compared);

comparison_printer comparison_print_text, comparison_print_markdown, comparison_print_json;

#endif
