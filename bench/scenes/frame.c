#include "scenes/frame.h"

#include <string.h>

static const struct {
    const char *name, *keyword;
    const char *columns[FRAME_COLUMNS];
} kinds[] = {
    [SHAPE_BOXES] = {"boxes", "box", {"min_x", "min_y", "min_z", "max_x", "max_y", "max_z"}},
    [SHAPE_SPHERES] = {"spheres", "sphere", {"x", "y", "z", "radius"}},
    [SHAPE_SEGMENTS] = {"segments", "segment", {"x0", "y0", "x1", "y1"}},
    [SHAPE_LINES] = {"lines", "line", {"a", "b", "c"}},
    [SHAPE_CAPSULES] = {"capsules", "capsule", {"x0", "y0", "z0", "x1", "y1", "z1", "radius"}},
    [SHAPE_ORIENTED_BOXES] = {"oriented boxes",
                              "oriented_box",
                              {"x", "y", "z", "half_x", "half_y", "half_z", "axis0_x", "axis0_y", "axis0_z", "axis1_x",
                               "axis1_y", "axis1_z", "axis2_x", "axis2_y", "axis2_z"}},
    [SHAPE_TRIANGLES] = {"triangles", "triangle", {"x0", "y0", "z0", "x1", "y1", "z1", "x2", "y2", "z2"}},
    [SHAPE_MIXED] = {"mixed shapes", "", {NULL}},
};

shape_kind kind_of_shape(carom_shape shape) {
    static const shape_kind by_shape[] = {
        [CAROM_SHAPE_AABB] = SHAPE_BOXES,         [CAROM_SHAPE_SPHERE] = SHAPE_SPHERES,
        [CAROM_SHAPE_SEGMENT] = SHAPE_SEGMENTS,   [CAROM_SHAPE_CAPSULE] = SHAPE_CAPSULES,
        [CAROM_SHAPE_OBB] = SHAPE_ORIENTED_BOXES, [CAROM_SHAPE_TRIANGLE] = SHAPE_TRIANGLES};
    return by_shape[shape];
}

uint32_t shape_field_count(shape_kind shape) {
    uint32_t count = 0;
    while (count < FRAME_COLUMNS && kinds[shape].columns[count])
        count++;
    return count;
}

const char *shape_name(shape_kind shape) { return kinds[shape].name; }

const char *shape_keyword(shape_kind shape) { return kinds[shape].keyword; }

const char *frame_column_name(shape_kind shape, uint32_t dimensions, uint32_t column) {
    const char *name = kinds[shape].columns[column];
    return name && dimensions == 2 && (strchr(name, 'z') || strstr(name, "axis2")) ? NULL : name;
}

/* A 2D oriented box keeps all its columns, since the replay page draws it as a 3D one. */
bool frame_has_column(shape_kind shape, uint32_t dimensions, uint32_t column) {
    return shape == SHAPE_ORIENTED_BOXES || frame_column_name(shape, dimensions, column);
}

frame frame_part(const frame *shapes, uint32_t first, uint32_t end) {
    frame part = *shapes;
    part.count = part.changed = end - first;
    part.edits = NULL;
    part.ids += first;
    if (part.layers) part.layers += first;
    if (part.groups) part.groups += first;
    if (part.masks) part.categories += first, part.masks += first;
    if (part.kinds) part.kinds += first;
    for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
        if (part.columns[column]) part.columns[column] += first;
    return part;
}

/* The objects of a mixed frame from first up to end, which are all of one kind. */
static frame part_of(const frame *shapes, uint32_t first, uint32_t end) {
    frame part = frame_part(shapes, first, end);
    part.shape = (shape_kind)*part.kinds;
    part.kinds = NULL;
    for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
        if (!frame_has_column(part.shape, part.dimensions, column)) part.columns[column] = NULL;
    return part;
}

/* The index of the first object of a later kind than the object at first, by binary search. */
static uint32_t end_of_kind(const frame *shapes, uint32_t first) {
    uint32_t low = first + 1, high = shapes->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (shapes->kinds[middle] == shapes->kinds[first])
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t frame_split(const frame *shapes, frame parts[SHAPE_KIND_COUNT]) {
    if (shapes->shape != SHAPE_MIXED) {
        parts[0] = *shapes;
        return 1;
    }
    uint32_t count = 0;
    for (uint32_t first = 0; first < shapes->count; first += parts[count++].count)
        parts[count] = part_of(shapes, first, end_of_kind(shapes, first));
    return count;
}

carom_aabbs frame_aabbs(const frame *shapes) {
    const float *const *column = shapes->columns;
    return (carom_aabbs){{column[0], column[1], column[2]}, {column[3], column[4], column[5]}, shapes->count};
}

carom_geometries frame_geometries(const frame *shapes) {
    const float *const *c = shapes->columns;
    const uint32_t count = shapes->count;
    switch (shapes->shape) {
    case SHAPE_BOXES:
        return (carom_geometries){CAROM_SHAPE_AABB, {.aabbs = frame_aabbs(shapes)}};
    case SHAPE_SPHERES:
        return (carom_geometries){CAROM_SHAPE_SPHERE, {.spheres = {c[0], c[1], c[2], c[3], count}}};
    case SHAPE_SEGMENTS:
        return (carom_geometries){CAROM_SHAPE_SEGMENT, {.segments = {c[0], c[1], c[2], c[3], count}}};
    case SHAPE_CAPSULES: {
        const carom_capsules capsules = {{c[0], c[1], c[2]}, {c[3], c[4], c[5]}, c[6], count};
        return (carom_geometries){CAROM_SHAPE_CAPSULE, {.capsules = capsules}};
    }
    case SHAPE_ORIENTED_BOXES: {
        const carom_obbs boxes = {{c[0], c[1], c[2]},
                                  {c[3], c[4], c[5]},
                                  {{c[6], c[7], c[8]}, {c[9], c[10], c[11]}, {c[12], c[13], c[14]}},
                                  count};
        return (carom_geometries){CAROM_SHAPE_OBB, {.obbs = boxes}};
    }
    case SHAPE_TRIANGLES: {
        const carom_triangles triangles = {{c[0], c[1], c[2]}, {c[3], c[4], c[5]}, {c[6], c[7], c[8]}, count};
        return (carom_geometries){CAROM_SHAPE_TRIANGLE, {.triangles = triangles}};
    }
    default:
        return (carom_geometries){.shape = CAROM_SHAPE_MAX}; /* which the library refuses */
    }
}

static carom_invalid first_invalid_of_part(const frame *part) {
    carom_invalid first = {0, CAROM_FLAW_NONE};
    if (part->shape == SHAPE_LINES) {
        const carom_lines lines = {part->columns[0], part->columns[1], part->columns[2], part->count};
        carom_lines_validate(&lines, &first);
    } else {
        const carom_geometries set = frame_geometries(part);
        carom_geometries_validate(&set, &first);
    }
    return first;
}

carom_invalid frame_first_invalid(const frame *shapes) {
    frame parts[SHAPE_KIND_COUNT];
    const uint32_t count = frame_split(shapes, parts);
    for (uint32_t part = 0; part < count; part++) {
        carom_invalid first = first_invalid_of_part(&parts[part]);
        first.index += (uint32_t)(parts[part].ids - shapes->ids);
        if (first.flaw != CAROM_FLAW_NONE) return first;
    }
    return (carom_invalid){shapes->count, CAROM_FLAW_NONE};
}
