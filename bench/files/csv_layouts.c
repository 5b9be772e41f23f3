#include "files/csv_layouts.h"

#include <math.h>
#include <string.h>

/* Sets of columns, as bits: x and y of one, two and three vectors. */
enum { XY = 3, XY_OF_TWO = XY | XY << 3, XY_OF_THREE = XY_OF_TWO | XY << 6 };

#define CENTER_SPELLINGS "center_*|centre_*|c*"

static const struct {
    uint32_t flat_columns; /* those that 2D needs; any other column makes the shape 3D */
    const char *spellings; /* see csv_names.h */
} quantities[QUANTITY_COUNT] = {
    [QUANTITY_MIN] = {XY, "min_*|mins_*|minimum_*|lo_*|low_*|lower_*|lower_bound_*"},
    [QUANTITY_MAX] = {XY, "max_*|maxs_*|maximum_*|hi_*|high_*|upper_*|upper_bound_*"},
    [QUANTITY_POSITION] = {XY, "*|" CENTER_SPELLINGS "|pos_*|position_*|location_*|loc_*|translation_*|world_*|p*"},
    [QUANTITY_CENTER] = {XY, CENTER_SPELLINGS},
    [QUANTITY_HALF_SIZE] = {XY, "half_*|half_size_*|half_extents_*|half_extent_*|extents_*|extent_*|h*|"
                                "half_width half_height half_depth|half_w half_h half_d|hw hh hd"},
    [QUANTITY_SIZE] = {XY, "size_*|width height depth|w h d"},
    [QUANTITY_RADIUS] = {1, "radius|rad|r"},
    [QUANTITY_ENDS] = {XY_OF_TWO, "*0 *1|*1 *2|a* b*|start_* end_*|from_* to_*|p0_* p1_*|p1_* p2_*|point0_* point1_*|"
                                  "point1_* point2_*|center1_* center2_*"},
    [QUANTITY_CORNERS] = {XY_OF_THREE, "*0 *1 *2|*1 *2 *3|a* b* c*|p0_* p1_* p2_*|p1_* p2_* p3_*|v0_* v1_* v2_*|"
                                       "v1_* v2_* v3_*|point0_* point1_* point2_*|point1_* point2_* point3_*"},
    [QUANTITY_QUATERNION] = {0, "q*|quat_*|quaternion_*|rot_*|rotation_*|orientation_*"},
    [QUANTITY_AXES] = {XY_OF_TWO, "axis0_* axis1_* axis2_*|right_* up_* forward_*"},
    [QUANTITY_DEGREES] = {1, "angle_deg|angle_degrees|rotation_deg|rotation_degrees"},
    [QUANTITY_RADIANS] = {1, "angle_rad|angle_radians|rotation_rad|rotation_radians"},
    [QUANTITY_EQUATION] = {7, "a b c"},
};

static const struct {
    shape_kind shape;
    bool is_basic;
    quantity quantities[LAYOUT_MAX_QUANTITIES];
} layouts[] = {
    {SHAPE_BOXES, true, {QUANTITY_MIN, QUANTITY_MAX}},
    {SHAPE_SPHERES, true, {QUANTITY_POSITION, QUANTITY_RADIUS}},
    {SHAPE_ORIENTED_BOXES, false, {QUANTITY_POSITION, QUANTITY_HALF_SIZE, QUANTITY_QUATERNION}},
    {SHAPE_ORIENTED_BOXES, false, {QUANTITY_POSITION, QUANTITY_HALF_SIZE, QUANTITY_AXES}},
    {SHAPE_ORIENTED_BOXES, false, {QUANTITY_POSITION, QUANTITY_HALF_SIZE, QUANTITY_DEGREES}},
    {SHAPE_ORIENTED_BOXES, false, {QUANTITY_POSITION, QUANTITY_HALF_SIZE, QUANTITY_RADIANS}},
    {SHAPE_BOXES, true, {QUANTITY_POSITION, QUANTITY_HALF_SIZE}},
    {SHAPE_ORIENTED_BOXES, false, {QUANTITY_CENTER, QUANTITY_SIZE, QUANTITY_QUATERNION}},
    {SHAPE_ORIENTED_BOXES, false, {QUANTITY_CENTER, QUANTITY_SIZE, QUANTITY_AXES}},
    {SHAPE_ORIENTED_BOXES, false, {QUANTITY_CENTER, QUANTITY_SIZE, QUANTITY_DEGREES}},
    {SHAPE_ORIENTED_BOXES, false, {QUANTITY_CENTER, QUANTITY_SIZE, QUANTITY_RADIANS}},
    {SHAPE_BOXES, false, {QUANTITY_CENTER, QUANTITY_SIZE}},
    {SHAPE_BOXES, false, {QUANTITY_MIN, QUANTITY_SIZE}},
    {SHAPE_BOXES, false, {QUANTITY_POSITION, QUANTITY_SIZE}},
    {SHAPE_SEGMENTS, true, {QUANTITY_ENDS}},
    {SHAPE_CAPSULES, false, {QUANTITY_ENDS, QUANTITY_RADIUS}},
    {SHAPE_TRIANGLES, false, {QUANTITY_CORNERS}},
    {SHAPE_LINES, true, {QUANTITY_EQUATION}},
};

_Static_assert(COUNT_OF(layouts) == LAYOUT_COUNT, "LAYOUT_COUNT is the length of the table");

typedef struct quantity_match {
    spelling columns;
    uint32_t present;           /* the columns that the header has, as bits */
    char usual_name[NAME_SIZE]; /* of the first column, if the header spells the quantity in another way */
} quantity_match;

static uint32_t present_columns(const spelling *columns) {
    uint32_t present = 0;
    for (uint32_t i = 0; i < columns->count; i++)
        present |= (uint32_t)(columns->found[i].cell != NO_CELL) << i;
    return present;
}

/* Takes the first spelling that has all the columns that are always needed, or else the first that has any. */
static quantity_match match_quantity(const name_index *header, quantity wanted) {
    const char *list = quantities[wanted].spellings, *axes = wanted == QUANTITY_QUATERNION ? "xyzw" : "xyz";
    spelling usual;
    name_index_next(header, &list, axes, &usual);
    const uint32_t flat = quantities[wanted].flat_columns, needed = flat ? flat : (1U << usual.count) - 1;
    quantity_match match = {usual, present_columns(&usual), ""};
    bool is_usual = true;
    for (spelling other; (match.present & needed) != needed && name_index_next(header, &list, axes, &other);) {
        const uint32_t present = present_columns(&other);
        if ((present & needed) != needed && (match.present || !present)) continue;
        match = (quantity_match){other, present, ""};
        is_usual = false;
    }
    for (uint32_t i = 0; i < match.columns.count; i++)
        if (match.present >> i & 1 && !match.columns.found[i].is_exact) is_usual = false;
    if (!is_usual) memcpy(match.usual_name, usual.names[0], NAME_SIZE);
    return match;
}

static void add_quantity(csv_layout *layout, uint32_t index, const quantity_match *match) {
    const uint32_t flat = quantities[layout->quantities[index]].flat_columns;
    layout->starts[index] = layout->count;
    memcpy(layout->usual_names[index], match->usual_name, NAME_SIZE);
    if (*match->usual_name) layout->is_basic = false;
    for (uint32_t i = 0; i < match->columns.count; i++) {
        const named_cell found = match->columns.found[i];
        layout->cells[layout->count++] = found.cell;
        layout->present += found.cell != NO_CELL;
        if (found.is_repeated) memcpy(layout->repeated, match->columns.names[i], NAME_SIZE);
        if (found.cell == NO_CELL && !*layout->missing && (layout->dimensions == 3 || flat >> i & 1 || !flat))
            memcpy(layout->missing, match->columns.names[i], NAME_SIZE);
    }
}

void csv_layouts_match(const name_index *header, csv_layout out[LAYOUT_COUNT]) {
    quantity_match matches[QUANTITY_COUNT] = {0};
    for (quantity each = QUANTITY_NONE + 1; each < QUANTITY_COUNT; each++)
        matches[each] = match_quantity(header, each);
    for (size_t i = 0; i < LAYOUT_COUNT; i++) {
        csv_layout *layout = &out[i];
        *layout = (csv_layout){.shape = layouts[i].shape, .dimensions = 2, .is_basic = layouts[i].is_basic};
        memcpy(layout->quantities, layouts[i].quantities, sizeof layout->quantities);
        for (uint32_t index = 0; index < LAYOUT_MAX_QUANTITIES; index++) {
            const quantity each = layout->quantities[index];
            if (matches[each].present & ~quantities[each].flat_columns) layout->dimensions = 3;
        }
        for (uint32_t index = 0; index < LAYOUT_MAX_QUANTITIES; index++)
            add_quantity(layout, index, &matches[layout->quantities[index]]);

        /* One angle does not say about which axis a 3D box is turned. */
        const quantity rotation = layout->quantities[2];
        if (layout->dimensions == 3 && (rotation == QUANTITY_DEGREES || rotation == QUANTITY_RADIANS))
            snprintf(layout->missing, NAME_SIZE, "qx");
    }
}

bool csv_layout_is_ambiguous(const csv_layout *layout) {
    return layout->quantities[0] == QUANTITY_POSITION && layout->quantities[1] == QUANTITY_SIZE;
}

/* A quaternion that is no rotation gives axes of NaN, and so an invalid box. */
static void axes_from_quaternion(double axes[9]) {
    const carom_quaternion rotation = {(float)axes[0], (float)axes[1], (float)axes[2], (float)axes[3]};
    carom_obb box;
    const bool valid =
        carom_obb_from_quaternion((carom_point){0, 0, 0}, (carom_vector){1, 1, 1}, rotation, &box) == CAROM_OK;
    for (size_t axis = 0; axis < 3; axis++) {
        axes[3 * axis] = valid ? box.axes[axis].x : NAN;
        axes[3 * axis + 1] = valid ? box.axes[axis].y : NAN;
        axes[3 * axis + 2] = valid ? box.axes[axis].z : NAN;
    }
}

/* The angle turns x towards y. In degrees, a right angle gives exact axes. */
static void axes_from_angle(double axes[9], bool in_degrees) {
    const double radians_per_degree = 0.017453292519943295;
    const double radians = in_degrees ? fmod(axes[0], 360) * radians_per_degree : axes[0];
    double cosine = cos(radians), sine = sin(radians);
    if (in_degrees && fmod(axes[0], 90) == 0) cosine = round(cosine) + 0.0, sine = round(sine) + 0.0;
    memcpy(axes, (double[9]){cosine, sine, 0, 0.0 - sine, cosine, 0, 0, 0, 1}, 9 * sizeof *axes);
}

static void convert_box(const csv_layout *layout, double values[FRAME_COLUMNS]) {
    for (int axis = 0; axis < 3; axis++) {
        const double origin = values[axis], size = values[3 + axis];
        const double half = layout->quantities[1] == QUANTITY_SIZE ? fabs(size) / 2 : fabs(size);
        if (layout->quantities[0] == QUANTITY_MIN) {
            values[3 + axis] = origin + size;
        } else if (layout->shape == SHAPE_BOXES) {
            values[axis] = origin - half;
            values[3 + axis] = origin + half;
        } else {
            values[3 + axis] = half;
        }
    }
}

void csv_layout_convert(const csv_layout *layout, double values[FRAME_COLUMNS]) {
    const quantity size = layout->quantities[1], rotation = layout->quantities[2];
    double *const axes = values + 6;
    if (size == QUANTITY_HALF_SIZE || size == QUANTITY_SIZE) convert_box(layout, values);
    if (rotation == QUANTITY_QUATERNION) axes_from_quaternion(axes);
    if (rotation == QUANTITY_DEGREES || rotation == QUANTITY_RADIANS)
        axes_from_angle(axes, rotation == QUANTITY_DEGREES);
    if (rotation == QUANTITY_AXES && layout->dimensions == 2) axes[8] = 1;
    if (layout->shape == SHAPE_SEGMENTS) memcpy(values + 2, (double[4]){values[3], values[4]}, 4 * sizeof *values);
}
