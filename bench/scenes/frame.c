#include "scenes/frame.h"

#include <string.h>

const char *shape_name(shape_kind shape) {
    static const char *const names[] = {"boxes", "spheres", "segments", "lines"};
    return names[shape];
}

const char *frame_column_name(shape_kind shape, uint32_t dimensions, uint32_t column) {
    static const char *const names[][FRAME_COLUMNS] = {
        [SHAPE_BOXES] = {"min_x", "min_y", "min_z", "max_x", "max_y", "max_z"},
        [SHAPE_SPHERES] = {"x", "y", "z", "radius"},
        [SHAPE_SEGMENTS] = {"x0", "y0", "x1", "y1"},
        [SHAPE_LINES] = {"a", "b", "c"},
    };
    const char *name = names[shape][column];
    return name && dimensions == 2 && strchr(name, 'z') ? NULL : name;
}

carom_aabbs frame_aabbs(const frame *shapes) {
    const float *const *column = shapes->columns;
    return (carom_aabbs){{column[0], column[1], column[2]}, {column[3], column[4], column[5]}, shapes->count};
}

carom_spheres frame_spheres(const frame *shapes) {
    const float *const *column = shapes->columns;
    return (carom_spheres){column[0], column[1], column[2], column[3], shapes->count};
}

carom_segments frame_segments(const frame *shapes) {
    const float *const *column = shapes->columns;
    return (carom_segments){column[0], column[1], column[2], column[3], shapes->count};
}

carom_lines frame_lines(const frame *shapes) {
    return (carom_lines){shapes->columns[0], shapes->columns[1], shapes->columns[2], shapes->count};
}

carom_invalid frame_first_invalid(const frame *shapes) {
    const carom_aabbs boxes = frame_aabbs(shapes);
    const carom_spheres spheres = frame_spheres(shapes);
    const carom_segments segments = frame_segments(shapes);
    const carom_lines lines = frame_lines(shapes);
    carom_invalid first = {0, CAROM_FLAW_NONE};
    if (shapes->shape == SHAPE_BOXES) carom_aabbs_validate(&boxes, &first);
    if (shapes->shape == SHAPE_SPHERES) carom_spheres_validate(&spheres, &first);
    if (shapes->shape == SHAPE_SEGMENTS) carom_segments_validate(&segments, &first);
    if (shapes->shape == SHAPE_LINES) carom_lines_validate(&lines, &first);
    return first;
}
