#include "files/csv_shapes.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define UNKNOWN_WORD UINT32_MAX

/* The kinds that a word in the shape column may stand for, or UNKNOWN_WORD. */
static uint32_t kinds_named(const char *cell) {
    static const struct {
        uint32_t kinds;
        const char *words;
    } meanings[] = {
        {SHAPE_BIT(SHAPE_BOXES), "aabb"},
        {SHAPE_BIT(SHAPE_BOXES) | SHAPE_BIT(SHAPE_ORIENTED_BOXES), "box|boxes|cube|cuboid|rect|rectangle|square"},
        {SHAPE_BIT(SHAPE_ORIENTED_BOXES), "oriented_box|oriented_boxes|obb"},
        {SHAPE_BIT(SHAPE_SPHERES), "sphere|spheres|ball|circle|circles|disc|disk"},
        {SHAPE_BIT(SHAPE_SEGMENTS), "segment|segments|edge"},
        {SHAPE_BIT(SHAPE_SEGMENTS) | SHAPE_BIT(SHAPE_LINES), "line|lines"},
        {SHAPE_BIT(SHAPE_CAPSULES), "capsule|capsules"},
        {SHAPE_BIT(SHAPE_TRIANGLES), "triangle|triangles|tri"},
        {0, "cylinder|cone|ellipse|ellipsoid|torus|plane|polygon|convex|hull|convex_hull|mesh|terrain|heightfield"},
    };
    /* Engines have names such as BoxCollider2D and SphereShape3D. */
    static const char *const suffixes[] = {"2d", "3d", "collider", "shape", "component"};
    char key[NAME_SIZE];
    csv_name_key(cell, key);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        const size_t length = strlen(key), suffix_length = strlen(suffixes[i]);
        if (length > suffix_length && !strcmp(key + length - suffix_length, suffixes[i]))
            key[length - suffix_length] = '\0';
    }
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (csv_name_is_listed(key, meanings[i].words)) return meanings[i].kinds;
    return UNKNOWN_WORD;
}

/* A row tells two layouts of one shape apart by filling in the last quantity of one: a box's rotation, say. */
static bool fills_last_quantity(const csv_layout *layout, const csv_cells *cells) {
    uint32_t last = LAYOUT_MAX_QUANTITIES - 1;
    while (last > 0 && layout->quantities[last] == QUANTITY_NONE)
        last--;
    for (uint32_t column = layout->starts[last]; column < layout->count; column++)
        if (*csv_cell(cells, layout->cells[column])) return true;
    return false;
}

/* The header's first layout of those kinds that the row fills in, or else any of those kinds, or else NULL. Lines are
 * never mixed with other shapes. */
static const csv_layout *find_layout(const csv_header *header, const csv_cells *cells, uint32_t kinds) {
    if (header->layout_count > 1) kinds &= ~SHAPE_BIT(SHAPE_LINES);
    const csv_layout *unfilled = NULL;
    for (uint32_t i = 0; i < header->layout_count; i++) {
        const csv_layout *layout = &header->layouts[i];
        if (!(kinds & SHAPE_BIT(layout->shape))) continue;
        if (fills_last_quantity(layout, cells)) return layout;
        if (!unfilled) unfilled = layout;
    }
    return unfilled;
}

static bool choose_layout(shape_reader *shapes, const csv_header *header, const csv_cells *cells,
                          const csv_layout **layout, failure *why) {
    *layout = header->layouts;
    shapes->faulty_cell = header->fields[FIELD_SHAPE].cell;
    if (shapes->faulty_cell == NO_CELL) return true;

    const char *word = csv_cell(cells, shapes->faulty_cell);
    if (!*word || strcmp(word, shapes->last_word) != 0) {
        shapes->last_kinds = kinds_named(word);
        snprintf(shapes->last_word, sizeof shapes->last_word, "%.*s", NAME_SIZE - 1, word);
    }
    uint32_t kinds = shapes->last_kinds;
    if (kinds == UNKNOWN_WORD && header->default_layout < header->layout_count)
        kinds = SHAPE_BIT(header->layouts[header->default_layout].shape);
    if (kinds == UNKNOWN_WORD || kinds == 0)
        return FAIL(why, "'%.40s' is none of box, sphere, segment, capsule, oriented_box and triangle", word);

    *layout = find_layout(header, cells, kinds);
    if (*layout) return !csv_layout_is_ambiguous(*layout) || csv_refuse_ambiguous_box(why);
    shape_kind shape = SHAPE_BOXES;
    while (!(kinds & SHAPE_BIT(shape)))
        shape++;
    return FAIL(why, "'%.40s' needs the columns %s", word, csv_shape_columns(shape));
}

/* The columns of a shape that are lengths: some points, and then some radii or half sizes. */
static const struct {
    uint32_t points, point_stride, radii;
} lengths[SHAPE_KIND_COUNT] = {
    [SHAPE_BOXES] = {2, 3, 0},    [SHAPE_SPHERES] = {1, 3, 1},        [SHAPE_SEGMENTS] = {2, 2, 0},
    [SHAPE_CAPSULES] = {2, 3, 1}, [SHAPE_ORIENTED_BOXES] = {1, 3, 3}, [SHAPE_TRIANGLES] = {3, 3, 0},
};

/* Unlike fmax, it needs no call. A NaN in b is passed over. */
static double larger(double a, double b) { return b > a ? b : a; }

/* About the longest side of the box around the shape. */
static double size_of(shape_kind shape, const double values[FRAME_COLUMNS]) {
    const uint32_t stride = lengths[shape].point_stride, coordinates = lengths[shape].points * stride;
    double span = 0, radius = 0;
    for (uint32_t column = stride; column < coordinates; column++)
        span = larger(span, fabs(values[column] - values[column % stride]));
    for (uint32_t column = coordinates; column < coordinates + lengths[shape].radii; column++)
        radius = larger(radius, values[column]);
    return span + 2 * radius;
}

/* Compares the row's floats with the shape that its text describes, to the precision of a double. */
static void check_rounding(shape_reader *shapes, const csv_layout *layout, const csv_cells *cells,
                           const double values[FRAME_COLUMNS], uint32_t line) {
    const uint32_t coordinates = lengths[layout->shape].points * lengths[layout->shape].point_stride;
    double farthest = 0;
    for (uint32_t column = 0; column < coordinates; column++)
        farthest = larger(farthest, fabs(values[column]));
    /* A coordinate is rounded at most twice, so most rows need no second reading. */
    if (2 * FLT_EPSILON * farthest <= SCENE_FILE_NOTABLE_ROUNDING * size_of(layout->shape, values)) return;

    double precise[FRAME_COLUMNS] = {0}, moved = 0;
    for (uint32_t column = 0; column < layout->count; column++)
        if (!csv_parse_double(csv_cell(cells, layout->cells[column]), &precise[column]))
            precise[column] = layout->cells[column] == GIVEN_CELL ? shapes->given_radius : 0;
    csv_layout_convert(layout, precise);
    for (uint32_t column = 0; column < coordinates; column++)
        moved = larger(moved, fabs(precise[column] - (float)values[column]));
    const double size = size_of(layout->shape, precise);
    if (!(size > 0 && moved > SCENE_FILE_NOTABLE_ROUNDING * size)) return;
    shapes->rounded_line = line;
    shapes->rounded_by = moved;
    shapes->rounded_size = size;
}

bool csv_read_shape(shape_reader *shapes, const csv_header *header, const csv_reader *reader, const csv_cells *cells,
                    scene_file_row *row, failure *why) {
    const csv_layout *layout;
    if (!choose_layout(shapes, header, cells, &layout, why)) return false;
    shapes->layouts_used |= UINT32_C(1) << (layout - header->layouts);

    double values[FRAME_COLUMNS] = {0};
    for (uint32_t column = 0; column < layout->count; column++) {
        const uint32_t cell = shapes->faulty_cell = layout->cells[column];
        /* A segment may share the columns of 3D capsules or triangles. */
        const bool must_be_zero = layout->shape == SHAPE_SEGMENTS && column % 3 == 2;
        if (!*csv_cell(cells, cell)) {
            if (cell == GIVEN_CELL) values[column] = shapes->given_radius;
            if (cell == NO_CELL || cell == GIVEN_CELL || must_be_zero) continue;
            return FAIL(why, "there is no value");
        }
        float value;
        if (!csv_read_float(&shapes->marks, reader, cells->text[cell], &value, why)) return false;
        if (must_be_zero && value != 0) return FAIL(why, "segments are 2D; write a 3D one as a capsule of radius 0");
        values[column] = value;
    }
    csv_layout_convert(layout, values);
    row->shape = layout->shape;
    row->dimensions = layout->shape == SHAPE_SEGMENTS ? 2 : layout->dimensions;
    for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
        row->values[column] = (float)values[column];
    if (!shapes->rounded_line) check_rounding(shapes, layout, cells, values, reader->line);
    return true;
}
