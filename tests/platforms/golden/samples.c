/* The inputs. No expression draws twice, since the order of evaluation differs between compilers. */
#include "golden.h"

static const uint32_t SIGN = 0x80000000;

/* The bits of length / UNIT * 2^power. Those that fall below the smallest subnormal are cut off. */
static uint32_t scaled_bits(int32_t length, int power) {
    if (length == 0) return 0;
    const float exact = (float)length;
    uint32_t bits;
    memcpy(&bits, &exact, sizeof bits);
    const int exponent = (int)(bits >> 23 & 255) - 12 + power;
    if (exponent > 0) return (bits & 0x807FFFFF) | (uint32_t)exponent << 23;
    return (bits & SIGN) | (exponent > -24 ? ((bits & 0x7FFFFF) | 0x800000) >> (1 - exponent) : 0);
}

static uint32_t nudged(uint32_t bits, uint64_t *seed) {
    static const int32_t steps[8] = {0, 0, 0, 0, 1, -1, 2, -2};
    return (bits & ~SIGN) > 2 ? bits + (uint32_t)steps[draw_below(seed, 8)] : bits;
}

static uint32_t damaged(uint32_t bits, uint64_t *seed) {
    const uint32_t damage[] = {0x7FC00000, 0xFFC00001, 0x7F800000, 0xFF800000, 0x7F7FFFFF, SIGN, 0, bits ^ SIGN};
    const uint32_t pick = draw_below(seed, 128);
    return pick < 8 ? damage[pick] : bits;
}

float float_of(material kind, int32_t length, uint64_t *seed) {
    const int32_t whole = length / UNIT * UNIT;
    uint32_t bits = scaled_bits(kind == SMOOTH ? length : whole, kind == VAST ? 112 : kind == TINY ? -128 : 0);
    if (kind == NEAR || kind == VAST || kind == TINY) bits = nudged(bits, seed);
    if (kind == MIXED) bits = scaled_bits(length, draw_below(seed, 4) ? 0 : (int)draw_below(seed, 200) - 100);
    if (kind == BROKEN) bits = damaged(bits, seed);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static int32_t draw_length(uint64_t *seed, int32_t low, int32_t high) {
    return low * UNIT + (int32_t)draw_below(seed, (uint32_t)((high - low) * UNIT));
}

static void fill_axis(shape_sets *sets, material kind, uint32_t axis, uint64_t *seed) {
    for (uint32_t i = 0; i < SET_SIZE; i++) {
        for (size_t point = 0; point < sizeof sets->points / sizeof sets->points[0]; point++)
            sets->points[point][axis][i] = float_of(kind, draw_length(seed, -4, 4), seed);
        const int32_t low = draw_length(seed, -5, 2), size = draw_length(seed, 0, 6);
        sets->min[axis][i] = float_of(kind, low, seed);
        sets->max[axis][i] = float_of(kind, low + size, seed);
        sets->sizes[axis][i] = float_of(kind, draw_length(seed, 0, 4), seed);
        sets->moves[axis][i] = float_of(kind, draw_length(seed, -6, 6), seed);
    }
}

static carom_vectors view_of(float axes[3][SET_SIZE], bool is_flat) {
    return (carom_vectors){axes[0], axes[1], is_flat ? NULL : axes[2], SET_SIZE};
}

/* Oriented boxes are never flat, and their axes are any three vectors. */
static void make_solids(shape_sets *sets, bool is_flat) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        sets->obbs.center[axis] = sets->points[2][axis];
        sets->obbs.half_size[axis] = sets->sizes[axis];
        for (uint32_t k = 0; k < 3; k++)
            sets->obbs.axes[k][axis] = sets->points[3 + k][axis];
        if (axis == 2 && is_flat) break;
        sets->planes.normal[axis] = sets->moves[axis];
        sets->triangles.a[axis] = sets->points[0][axis];
        sets->triangles.b[axis] = sets->points[1][axis];
        sets->triangles.c[axis] = sets->points[2][axis];
    }
    sets->planes.distance = sets->points[3][0];
    sets->obbs.count = sets->planes.count = sets->triangles.count = SET_SIZE;
}

/* So that single shapes lie in the plane too. */
static void flatten(shape_sets *sets) {
    float *const depths[] = {sets->points[0][2], sets->points[1][2], sets->points[2][2],
                             sets->min[2],       sets->max[2],       sets->moves[2]};
    for (size_t k = 0; k < sizeof depths / sizeof depths[0]; k++)
        memset(depths[k], 0, SET_SIZE * sizeof(float));
}

static void make_sets(shape_sets *sets, material kind, bool is_flat, uint64_t *seed) {
    for (uint32_t axis = 0; axis < 3; axis++)
        fill_axis(sets, kind, axis, seed);
    if (is_flat) flatten(sets);
    make_solids(sets, is_flat);
    const carom_vectors first = view_of(sets->points[0], is_flat), second = view_of(sets->points[1], is_flat);
    const carom_vectors min = view_of(sets->min, is_flat), max = view_of(sets->max, is_flat);
    sets->centers = first;
    sets->half_sizes = view_of(sets->sizes, is_flat);
    sets->motions = view_of(sets->moves, is_flat);
    sets->spheres = (carom_spheres){first.x, first.y, first.z, sets->sizes[0], SET_SIZE};
    sets->aabbs = (carom_aabbs){{min.x, min.y, min.z}, {max.x, max.y, max.z}, SET_SIZE};
    sets->lines = (carom_lines){first.x, first.y, second.x, SET_SIZE};
    sets->segments = (carom_segments){first.x, first.y, second.x, second.y, SET_SIZE};
}

const sample *sample_at(uint32_t index) {
    static sample samples[SAMPLES];
    sample *const made = &samples[index];
    if (made->candidates.count) return made;
    uint64_t seed = index;
    made->kind = index < 2 * MATERIALS ? (material)(index / 2) : NEAR;
    made->is_flat = index % 2;
    make_sets(&made->a, made->kind, made->is_flat, &seed);
    make_sets(&made->b, made->kind, made->is_flat || index == SAMPLES - 1, &seed);
    for (uint32_t i = 0; i < SET_SIZE; i++) {
        made->candidate_items[i].a = draw_below(&seed, SET_SIZE);
        made->candidate_items[i].b = draw_below(&seed, SET_SIZE);
    }
    made->candidates = (carom_pairs){made->candidate_items, SET_SIZE};
    return made;
}

carom_sphere sphere_at(const shape_sets *sets, uint32_t i) {
    return (carom_sphere){sets->points[0][0][i], sets->points[0][1][i], sets->points[0][2][i], sets->sizes[0][i]};
}

carom_aabb aabb_at(const shape_sets *sets, uint32_t i) {
    return (carom_aabb){{sets->min[0][i], sets->min[1][i], sets->min[2][i]},
                        {sets->max[0][i], sets->max[1][i], sets->max[2][i]}};
}

carom_segment segment_at(const shape_sets *sets, uint32_t i) {
    return (carom_segment){sets->points[0][0][i], sets->points[0][1][i], sets->points[1][0][i], sets->points[1][1][i]};
}

carom_ray ray_at(const shape_sets *sets, uint32_t i) {
    static const uint32_t reaches[] = {0x7F800000, 0x3F800000, 0x3F000000}; /* infinity, 1 and 1/2 */
    carom_ray ray = {{sets->points[1][0][i], sets->points[1][1][i], sets->points[1][2][i]},
                     {sets->moves[0][i], sets->moves[1][i], sets->moves[2][i]},
                     0};
    memcpy(&ray.max_t, &reaches[i % 3], sizeof(float));
    return ray;
}

carom_line line_at(const shape_sets *sets, uint32_t i) {
    return (carom_line){sets->lines.a[i], sets->lines.b[i], sets->lines.c[i]};
}

static carom_vector vector_at(const float axes[3][SET_SIZE], uint32_t i) {
    return (carom_vector){axes[0][i], axes[1][i], axes[2][i]};
}

carom_point point_at(const shape_sets *sets, uint32_t i) { return vector_at(sets->points[0], i); }
carom_vector motion_at(const shape_sets *sets, uint32_t i) { return vector_at(sets->moves, i); }

carom_plane plane_at(const shape_sets *sets, uint32_t i) {
    return (carom_plane){motion_at(sets, i), sets->planes.distance[i]};
}

carom_triangle triangle_at(const shape_sets *sets, uint32_t i) {
    return (carom_triangle){point_at(sets, i), vector_at(sets->points[1], i), vector_at(sets->points[2], i)};
}

carom_triangle_2d triangle_2d_at(const shape_sets *sets, uint32_t i) {
    const carom_triangle solid = triangle_at(sets, i);
    return (carom_triangle_2d){solid.a.x, solid.a.y, solid.b.x, solid.b.y, solid.c.x, solid.c.y};
}

carom_obb obb_at(const shape_sets *sets, uint32_t i) {
    return (carom_obb){vector_at(sets->points[2], i),
                       vector_at(sets->sizes, i),
                       {vector_at(sets->points[3], i), vector_at(sets->points[4], i), vector_at(sets->points[5], i)}};
}
