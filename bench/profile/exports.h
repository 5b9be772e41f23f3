/* A frame log as files for other tools. */
#ifndef BENCH_EXPORTS_H
#define BENCH_EXPORTS_H

#include "profile/frame_log.h"

/* A row for each frame. */
void export_csv(FILE *stream, const frame_log *log);

/* The last pass in the Trace Event format, which Perfetto and chrome://tracing open. */
void export_trace(FILE *stream, const frame_log *log, const task_log *tasks);

#endif
