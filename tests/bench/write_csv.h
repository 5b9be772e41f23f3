/* Writes out what the CSV reader has read, for the tests and the fuzzer that read it back. */
#ifndef TESTS_BENCH_WRITE_CSV_H
#define TESTS_BENCH_WRITE_CSV_H

#include "files/csv_writer.h"
#include "files/scene_file.h"

static inline void write_csv(FILE *stream, const scene_file *content) {
    const scene_facts facts = scene_file_facts(content, content->facts.frames);
    for (uint32_t index = 0; index < content->facts.frames; index++) {
        const frame shapes = scene_file_frame(content, index);
        if (index == 0) csv_write_header(stream, &facts, &shapes);
        csv_write_frame(stream, &facts, &shapes);
    }
}

#endif
