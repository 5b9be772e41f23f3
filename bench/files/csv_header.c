#include "files/csv_header.h"

#include <string.h>

static const struct {
    const char *name, *other_names;
} fields[FIELD_COUNT] = {
    [FIELD_FRAME] = {"frame", "tick|frame_id|frame_index|frame_idx|frame_number|frame_num|frame_no|frame_nr|"
                              "frame_count|tick_id|tick_index|tick_number|tick_count|sim_frame|sim_tick|physics_frame"},
    [FIELD_TIME] = {"time", "step|step_id|step_index|sim_step|time_step|iteration|iter|turn|snapshot|ticks|frames|t|"
                            "timestamp|time_s|time_sec|time_ms|time_us|time_ns|sim_time|game_time|elapsed|seconds"},
    [FIELD_ID] = {"id", "collider_id|shape_id|entity_id|entity|eid|object_id|obj_id|object|instance_id|body_id|body|"
                        "actor_id|actor|agent_id|agent|particle_id|particle|unit_id|track_id|uid|uuid|guid|handle"},
    [FIELD_LAYER] = {"layer", ""},
    [FIELD_GROUP] = {"group", "group_id"},
    [FIELD_CATEGORY] = {"category", "category_bits|categories|collision_category|collision_layer|collision_group"},
    [FIELD_MASK] = {"mask", "mask_bits|collision_mask"},
    [FIELD_SHAPE] = {"shape", "shape_type|shape_kind|collider_type|collider_shape"},
};

/* These often hold something else, so they name the shape only where the other columns allow several. */
static const char vague_shape_names[] = "type|kind|collider|geometry|primitive";

const char *csv_field_name(csv_field field) { return fields[field].name; }

bool csv_field_has_name(csv_field field, const char *key) {
    return !strcmp(key, fields[field].name) || csv_name_is_listed(key, fields[field].other_names);
}

const char *csv_shape_columns(shape_kind shape) {
    static const char *const columns[SHAPE_KIND_COUNT] = {
        [SHAPE_BOXES] = "min_x,min_y,min_z,max_x,max_y,max_z or x,y,z,half_x,half_y,half_z",
        [SHAPE_SPHERES] = "x,y,z,radius",
        [SHAPE_SEGMENTS] = "x0,y0,x1,y1",
        [SHAPE_LINES] = "a,b,c",
        [SHAPE_CAPSULES] = "x0,y0,z0,x1,y1,z1,radius",
        [SHAPE_ORIENTED_BOXES] = "x,y,z,half_x,half_y,half_z,qx,qy,qz,qw",
        [SHAPE_TRIANGLES] = "x0,y0,z0,x1,y1,z1,x2,y2,z2",
    };
    return columns[shape];
}

bool csv_refuse_ambiguous_box(failure *why) {
    return FAIL(why, "a position beside a width and a height is ambiguous: it could be a corner or the centre; name it "
                     "min_x,min_y for the lowest corner, or center_x,center_y");
}

static bool layout_uses(const csv_layout *layout, uint32_t cell) {
    for (uint32_t column = 0; column < layout->count; column++)
        if (layout->cells[column] == cell) return true;
    return false;
}

bool csv_header_uses(const csv_header *header, uint32_t cell) {
    for (csv_field field = 0; field < FIELD_COUNT; field++)
        if (header->fields[field].cell == cell) return true;
    for (uint32_t i = 0; i < header->layout_count; i++)
        if (layout_uses(&header->layouts[i], cell)) return true;
    return false;
}

/* Whether longer has every column of shorter and more, as a capsule has those of a segment. */
static bool extends(const csv_layout *longer, const csv_layout *shorter) {
    for (uint32_t column = 0; column < shorter->count; column++)
        if (shorter->cells[column] != NO_CELL && !layout_uses(longer, shorter->cells[column])) return false;
    return longer->present > shorter->present;
}

typedef enum precedence { PRECEDENCE_NONE, PRECEDENCE_AMBIGUOUS, PRECEDENCE_OTHER, PRECEDENCE_BASIC } precedence;

/* A layout that another one extends gives way to it, and hands it its precedence. */
static precedence precedence_of(const csv_header *header, const csv_layout *layout) {
    bool is_basic = layout->is_basic;
    for (uint32_t i = 0; i < header->layout_count; i++) {
        const csv_layout *other = &header->layouts[i];
        if (extends(other, layout)) return PRECEDENCE_NONE;
        if (other->is_basic && extends(layout, other)) is_basic = true;
    }
    if (csv_layout_is_ambiguous(layout)) return PRECEDENCE_AMBIGUOUS;
    return is_basic ? PRECEDENCE_BASIC : PRECEDENCE_OTHER;
}

/* Several descriptions of a box may stand side by side, such as its bounds and its centre. */
static shape_kind family_of(const csv_layout *layout) {
    return layout->shape == SHAPE_ORIENTED_BOXES ? SHAPE_BOXES : layout->shape;
}

/* Sets the default layout to the first one of the highest precedence. Fails if another shape has that precedence too.
 */
static bool choose_default_layout(csv_header *header, failure *why) {
    precedence highest = PRECEDENCE_NONE;
    const csv_layout *tied = NULL;
    for (uint32_t i = 0; i < header->layout_count; i++) {
        const csv_layout *layout = &header->layouts[i];
        const precedence own = precedence_of(header, layout);
        if (own > highest) {
            highest = own;
            header->default_layout = i;
            tied = NULL;
        } else if (own == highest && family_of(layout) != family_of(&header->layouts[header->default_layout])) {
            tied = layout;
        }
    }
    if (!tied) return true;
    failure_set(why, "the columns fit both %s and %s; add a column named shape, or remove one set",
                shape_name(header->layouts[header->default_layout].shape), shape_name(tied->shape));
    header->default_layout = header->layout_count;
    return false;
}

static bool choose_layouts(const name_index *names, csv_header *header, failure *why) {
    named_cell *shape = &header->fields[FIELD_SHAPE];
    const bool has_default = choose_default_layout(header, why);
    if (!has_default && shape->cell == NO_CELL)
        *shape = (named_cell){.cell = name_index_find(names, vague_shape_names).cell};
    if (shape->cell != NO_CELL) return true;
    if (!has_default) return false;

    const csv_layout only = header->layouts[header->default_layout];
    header->layouts[0] = only;
    header->layout_count = 1;
    header->default_layout = 0;
    if (only.shape == SHAPE_SEGMENTS && only.dimensions == 3)
        return FAIL(why, "there are columns for z, but segments are 2D; add a column radius, which may be 0, to read "
                         "them as capsules");
    return !csv_layout_is_ambiguous(&only) || csv_refuse_ambiguous_box(why);
}

/* The first column under any of these names that is not read, or NULL. */
static const char *unread_column(const name_index *names, const csv_cells *cells, const csv_header *header,
                                 const char *list) {
    for (spelling columns; name_index_next(names, &list, "xyz", &columns);)
        for (uint32_t i = 0; i < columns.count; i++)
            if (columns.found[i].cell != NO_CELL && !csv_header_uses(header, columns.found[i].cell))
                return cells->text[columns.found[i].cell];
    return NULL;
}

/* Some columns change what the shape is, so to ignore them would be to misread it. */
static bool check_unread_columns(const name_index *names, const csv_cells *cells, const csv_header *header,
                                 const csv_layout *layout, failure *why) {
    static const char rotations[] =
        "angle|angle_deg|angle_degrees|angle_rad|angle_radians|rotation|rotation_deg|rotation_degrees|rotation_rad|"
        "rotation_radians|rot|theta|orientation|heading|yaw|pitch|roll|angle_*|euler_*|euler_angles_*|rot_*|rotation_*|"
        "orientation_*|quat_*|quaternion_*|q*|qw|q1|r*|axis0_*|m11|r11";
    const char *name;
    bool is_oriented = false;
    for (uint32_t i = 0; i < header->layout_count; i++)
        is_oriented |= header->layouts[i].shape == SHAPE_ORIENTED_BOXES;
    if (layout->shape == SHAPE_BOXES && layout->quantities[1] != QUANTITY_MAX && !is_oriented &&
        (name = unread_column(names, cells, header, rotations)) != NULL)
        return FAIL(why,
                    "'%.40s' may rotate the boxes, but its unit or order is not known; give a quaternion as "
                    "qx,qy,qz,qw, or in 2D angle_deg or angle_rad, or remove it to keep the boxes axis-aligned",
                    name);

    /* In 2D, a height is more often the height above the ground. */
    const char *lengths = layout->dimensions == 3 ? "half_height|half_length|height|length" : "half_height|half_length";
    if (layout->shape == SHAPE_SPHERES && header->fields[FIELD_SHAPE].cell == NO_CELL &&
        !layout_uses(layout, GIVEN_CELL) && (name = unread_column(names, cells, header, lengths)) != NULL)
        return FAIL(why,
                    "'%.40s' beside a radius suggests capsules, but their axis is not known; give both ends as %s, or "
                    "remove it to read spheres",
                    name, csv_shape_columns(SHAPE_CAPSULES));

    const bool has_points = layout->quantities[0] == QUANTITY_ENDS || layout->quantities[0] == QUANTITY_CORNERS;
    if (has_points && (name = unread_column(names, cells, header, "*0|*2|*3|*4|p3_*|p4_*|v3_*|v4_*")) != NULL)
        return FAIL(why, "'%.40s' is a point more than %s have; write a polygon as triangles, %s", name,
                    shape_name(layout->shape), csv_shape_columns(SHAPE_TRIANGLES));
    return true;
}

static void find_fields(const name_index *names, csv_header *header) {
    named_cell *found = header->fields;
    for (csv_field field = 0; field < FIELD_COUNT; field++) {
        found[field] = name_index_find(names, fields[field].name);
        if (found[field].cell != NO_CELL) continue;
        found[field] = name_index_find(names, fields[field].other_names);
        found[field].is_exact = false;
    }
    if (found[FIELD_FRAME].cell != NO_CELL) found[FIELD_TIME] = (named_cell){.cell = NO_CELL};
    /* Without masks a category rules out no pair, and is more likely a word such as "enemy". */
    if (found[FIELD_MASK].cell == NO_CELL) found[FIELD_CATEGORY] = (named_cell){.cell = NO_CELL};
}

static bool check_fields(const csv_header *header, failure *why) {
    const named_cell *found = header->fields;
    for (csv_field field = 0; field < FIELD_COUNT; field++)
        if (found[field].is_repeated) return FAIL(why, "two columns are named %s", fields[field].name);
    if (found[FIELD_MASK].cell != NO_CELL && found[FIELD_CATEGORY].cell == NO_CELL &&
        (found[FIELD_GROUP].cell != NO_CELL || found[FIELD_LAYER].cell != NO_CELL))
        return FAIL(why, "there is a mask but no category; a mask is tested against the bits in a column named "
                         "category, and never against a layer or a group");
    return true;
}

static bool check_usable(const name_index *names, const csv_cells *cells, csv_header *header, failure *why) {
    if (cells->count == CSV_MAX_CELLS) return FAIL(why, "%d or more columns, which is past the limit", CSV_MAX_CELLS);
    find_fields(names, header);
    if (!choose_layouts(names, header, why) || !check_fields(header, why)) return false;
    if (name_index_find(names, "radius").cell == GIVEN_CELL && !csv_header_uses(header, GIVEN_CELL))
        return FAIL(why, "the columns describe %s, which take no --radius", shape_name(header->layouts[0].shape));
    for (uint32_t i = 0; i < header->layout_count; i++) {
        const csv_layout *layout = &header->layouts[i];
        if (*layout->repeated) return FAIL(why, "two columns are named %s", layout->repeated);
        if (!check_unread_columns(names, cells, header, layout, why)) return false;
    }
    return true;
}

/* Names a column that is missing from the layout that comes nearest to fitting. */
static header_match explain_no_fit(const csv_layout layouts[LAYOUT_COUNT], failure *why) {
    const csv_layout *nearest = &layouts[0];
    for (uint32_t i = 1; i < LAYOUT_COUNT; i++)
        if (layouts[i].present > nearest->present ||
            (layouts[i].present == nearest->present && layouts[i].count < nearest->count))
            nearest = &layouts[i];
    if (nearest->present < 2) return HEADER_NONE; /* one familiar word does not make a header */
    failure_set(why, "%s need a column named %s%s", shape_name(nearest->shape), nearest->missing,
                strcmp(nearest->missing, "radius") ? "" : ", or --radius R for all rows");
    return HEADER_PARTIAL;
}

header_match csv_header_read(const csv_cells *cells, bool is_radius_given, csv_header *out, failure *why) {
    uint32_t words = 0;
    for (uint32_t cell = 0; cell < cells->count; cell++)
        words += cells->text[cell][strspn(cells->text[cell], "0123456789+-.,")] != '\0';
    if (words < 2) return HEADER_NONE; /* a row of numbers, which needs no search for names */
    name_index names;
    name_index_build(&names, cells);
    if (is_radius_given) name_index_give(&names, "radius");
    csv_layout layouts[LAYOUT_COUNT];
    csv_layouts_match(&names, layouts);
    *out = (csv_header){.cell_count = cells->count};
    for (uint32_t i = 0; i < LAYOUT_COUNT; i++)
        if (!*layouts[i].missing) out->layouts[out->layout_count++] = layouts[i];
    const header_match match = !out->layout_count                      ? explain_no_fit(layouts, why)
                               : check_usable(&names, cells, out, why) ? HEADER_FOUND
                                                                       : HEADER_REFUSED;
    name_index_release(&names);
    return match;
}
