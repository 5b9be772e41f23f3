/* Writes a scene as CSV, in the form that reads back as the same scene. */
#ifndef BENCH_CSV_WRITER_H
#define BENCH_CSV_WRITER_H

#include "scenes/scene.h"

/* A header for the scene, of which first is a frame; and then each frame's rows. */
void csv_write_header(FILE *stream, const scene_facts *facts, const frame *first);
void csv_write_frame(FILE *stream, const scene_facts *facts, const frame *shapes);

/* One cell: the id as the scene's file gave it. */
void csv_write_id(FILE *stream, const scene_facts *facts, uint32_t id);

#endif
