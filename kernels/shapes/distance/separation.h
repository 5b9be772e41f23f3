/* The separation of two shapes, for one pair, a block of like pairs or a mixed list. All of it expects the default
 * floating-point mode.
 *
 * It has three stages. Float vectors estimate a normal and a point on each shape, and check the estimate against
 * itself (estimate.inl). What fails that check is measured again in doubles (hull_pair.inl). A distance so near to 0
 * that its sign is in doubt gets that sign from the exact test of the pair. */
#ifndef CAROM_SHAPES_SEPARATION_H
#define CAROM_SHAPES_SEPARATION_H

#include "../geometry.h"

/* The error of an estimate is below this share of its pair's size. */
#define SEPARATION_ERROR 0x1p-18f

/* A separation, and the size of its pair: about the diameter of the two shapes together. */
typedef struct measurement {
    carom_separation separation;
    float size;
} measurement;

CAROM_INLINE measurement invalid_measurement(void) { return (measurement){{INFINITY, {0, 0, 0}, {0, 0, 0}}, 0}; }

/* How a sweep displaces the second shape of a pair. Adding that to the shape's fields would round them. */
typedef struct displacement {
    float by[3];
    float move_z; /* of the whole sweep. Unless it is 0, the pair is not 2D */
} displacement;

enum { DISPLACEMENT_FIELDS = sizeof(displacement) / sizeof(float) };
CAROM_INLINE const float *fields_of_displacement(const displacement *moved) {
    return (const float *)(const void *)moved;
}

typedef struct separation_options {
    bool is_3d;        /* even if both shapes lie in the plane z = 0 */
    bool is_displaced; /* the sign of the distance is then not exact */
} separation_options;

/* Mixed lists */

/* How far a sweep has got towards one target. sweeps/advance.inl explains it. */
typedef struct sweep_progress {
    displacement moved;
    float time;
    float error, stops_below;
    float arrival_time; /* +infinity until the distance has shrunk to the skin */
} sweep_progress;

typedef struct shape_pair {
    const float *fields[2];
    measurement measured;
    sweep_progress progress; /* read only if the options say that the pair is displaced */
    uint8_t shapes[2];       /* each is a carom_shape */
    uint8_t probe;           /* for the list's user */
} shape_pair;

/* Measures each pair. It may reorder the list. */
void carom_separate_list(shape_pair **pairs, uint32_t count, separation_options options);

/* The same for one pair, in doubles alone. Its error is below 2^-21 of the size, and mostly far below. */
void carom_separate_in_doubles(shape_pair *pair, separation_options options);

/* Blocks of like pairs */

/* More pairs spread the cost of a call further, and take more stack. */
enum { PAIR_ROW = 32 };

/* Field k of shape s of pair i is fields[s][k][i]. The rows are padded to whole vectors. */
typedef struct pair_rows {
    _Alignas(CACHE_LINE) float fields[2][MAX_SHAPE_FIELDS][PAIR_ROW];
    float moved[DISPLACEMENT_FIELDS][PAIR_ROW];
    measurement measured[PAIR_ROW];
} pair_rows;

typedef struct pair_block {
    const float *fields[2];
    const float *moved; /* NULL unless they are displaced */
    carom_shape shapes[2];
    uint32_t count;
    bool is_3d;
} pair_block;

CAROM_INLINE pair_block block_of_rows(pair_rows *rows, carom_shape a, carom_shape b, uint32_t count,
                                      separation_options options) {
    return (pair_block){{rows->fields[0][0], rows->fields[1][0]},
                        options.is_displaced ? rows->moved[0] : NULL,
                        {a, b},
                        count,
                        options.is_3d};
}

/* Up to PAIR_ROW pairs of the same two shapes, wherever each shape lies. */
typedef struct like_pairs {
    carom_shape shapes[2];
    const float *fields[2][PAIR_ROW];
    const float *moved[PAIR_ROW]; /* if they are displaced */
} like_pairs;

/* Measures at least one pair, into rows->measured. It pads the lists with their last items. */
void carom_separate_like_pairs(like_pairs *pairs, uint32_t count, separation_options options, pair_rows *rows);

CAROM_INLINE uint32_t fields_in_shape(carom_shape shape) { return carom_shape_kernels[shape].fields; }

/* Each has a bit for each pair of a block. */
typedef struct estimate_doubts {
    uint32_t failed;    /* the measurement means nothing */
    uint32_t near_zero; /* the sign of the distance is not known */
} estimate_doubts;

/* A pair's first shape is the one of higher rank, so that only half of the pairs need code. */
typedef enum shape_rank { POINT_RANK, SEGMENT_RANK, TRIANGLE_RANK, OBB_RANK, AABB_RANK, RANK_COUNT } shape_rank;

CAROM_INLINE shape_rank rank_of_shape(carom_shape shape) {
    static const uint8_t ranks[SHAPE_COUNT] = {
        [CAROM_SHAPE_AABB] = AABB_RANK,       [CAROM_SHAPE_SPHERE] = POINT_RANK,
        [CAROM_SHAPE_SEGMENT] = SEGMENT_RANK, [CAROM_SHAPE_CAPSULE] = SEGMENT_RANK,
        [CAROM_SHAPE_OBB] = OBB_RANK,         [CAROM_SHAPE_TRIANGLE] = TRIANGLE_RANK};
    return (shape_rank)ranks[shape];
}

/* Which shape of a pair comes first by rank: 0 or 1. */
CAROM_INLINE uint32_t leading_side(carom_shape a, carom_shape b) { return rank_of_shape(a) < rank_of_shape(b); }

#endif
