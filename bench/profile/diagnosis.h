/* Says in words why a frame was slow. */
#ifndef BENCH_DIAGNOSIS_H
#define BENCH_DIAGNOSIS_H

#include "profile/frame_log.h"

/* Writes one line for each likely cause, by comparing the frame's work with the median frame's. */
void diagnosis_print(FILE *stream, const scene_facts *facts, const frame_log *log, const frame_record *slow,
                     const frame_record *median);

#endif
