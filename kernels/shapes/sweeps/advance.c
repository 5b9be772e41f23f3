/* Advances many pairs in rounds, so that each round's separations fill whole vectors. A pair first approaches the
 * mover's skin. Once it has arrived, it goes on only to find out whether the move sinks any further, or just grazes. */
#include "advance.h"

/* A path that grazes a target halves its distance from the touch in each round, and the others converge much faster. A
 * pair that has not ended by then stops its mover, which is the safe side. */
enum { MOST_ROUNDS = 64 };

/* The errors of floats grow with the target. A sweep sinks by that much unnoticed, so a pair whose size is more than
 * this many times its mover's scale is measured in doubles. */
enum { LARGEST_FLOAT_PAIR = 8 };

/* How far a move must sink to be stopped, as a share of the pair's size and the move. It is several times what the
 * errors of two separations and of a slope come to in practice. */
#define GRAZE_DEPTH 0x1p-19f

/* A shape that has sunk by its whole half thickness could pass through a thin wall. */
#define DEEPEST_SKIN 0.875f

bool carom_start_mover(const carom_sweep *sweep, mover *out) {
    const float move[3] = {sweep->move.x, sweep->move.y, sweep->move.z};
    const bool is_valid = make_rounded_box(&sweep->shape, &out->bounds);
    out->sweep = sweep;
    out->speed = max_f32(max_f32(fabsf(move[X]), fabsf(move[Y])), fabsf(move[Z]));
    out->scale = min_f32(out->bounds.size + out->speed + sweep->skin, FLT_MAX);
    out->skin = sweep->skin;
    out->limit = 1;
    return is_valid && are_finite_floats(move, 3) && is_finite_float(sweep->skin) && sweep->skin >= 0;
}

static double length_of(double x, double y, double z) { return sqrt(x * x + y * y + z * z); }

/* The radius of the largest ball in a shape, or of the largest disc in a flat one. */
static float half_thickness_of(const mover *self) {
    const carom_shape shape = self->sweep->shape.shape;
    const float *const fields = fields_of(&self->sweep->shape);
    if (shape == CAROM_SHAPE_TRIANGLE) {
        double sides[3][3], perimeter = 0, normal[3];
        for (uint32_t k = 0; k < TRIANGLE_FIELDS; k++)
            sides[k / 3][k % 3] = (double)fields[(k + 3) % TRIANGLE_FIELDS] - fields[k];
        for (uint32_t k = 0; k < 3; k++) {
            perimeter += length_of(sides[k][X], sides[k][Y], sides[k][Z]);
            normal[k] = sides[0][(k + 1) % 3] * sides[1][(k + 2) % 3] - sides[0][(k + 2) % 3] * sides[1][(k + 1) % 3];
        }
        return perimeter > 0 ? (float)(length_of(normal[X], normal[Y], normal[Z]) / perimeter) : 0;
    }
    if (shape != CAROM_SHAPE_AABB && shape != CAROM_SHAPE_OBB) return self->bounds.radius;
    double least = 0;
    for (size_t k = 0; k < 3; k++) {
        const float *const axis = fields + OBB_AXES + 3 * k;
        const double half = shape == CAROM_SHAPE_AABB
                                ? ((double)fields[BOX_MAX + k] - fields[BOX_MIN + k]) / 2
                                : fields[OBB_HALF_SIZE + k] / length_of(axis[X], axis[Y], axis[Z]);
        if (half > 0 && (least == 0 || half < least)) least = half;
    }
    return (float)least;
}

CAROM_INLINE void set_time(shape_pair *pair, const mover *by, float t) {
    const carom_vector move = by->sweep->move;
    pair->time = t;
    pair->moved = (displacement){{t * move.x, t * move.y, t * move.z}, move.z};
}

/* How quickly the distance shrinks, or 0. */
CAROM_INLINE float closing_speed(const shape_pair *pair, const mover *by) {
    const carom_vector normal = pair->measured.separation.normal, move = by->sweep->move;
    return max_f32(0, -(normal.x * move.x + normal.y * move.y + normal.z * move.z));
}

/* The distance stays above this until the end of the move. */
CAROM_INLINE float lowest_tangent(const shape_pair *pair, float closing) {
    return pair->measured.separation.distance - (1 - pair->time) * closing;
}

/* A pair that floats show to stay well outside the skin needs no doubles. */
CAROM_OUTLINE void refine_large_pair(shape_pair *pair, const mover *by, separation_options options) {
    const float lowest = lowest_tangent(pair, closing_speed(pair, by));
    const bool stays_clear = lowest - 2 * SEPARATION_ERROR * pair->measured.size > by->sweep->skin;
    const bool are_aabbs = pair->shapes[0] == CAROM_SHAPE_AABB && pair->shapes[1] == CAROM_SHAPE_AABB;
    if (!stays_clear && !are_aabbs) carom_separate_in_doubles(pair, options);
}

CAROM_INLINE void refine_if_large(shape_pair *pair, const mover *by, sweep_rule rule, bool is_3d) {
    if (CAROM_RARELY(pair->measured.size > LARGEST_FLOAT_PAIR * by->scale) && rule == KEEPS_SKIN)
        refine_large_pair(pair, by, (separation_options){is_3d, true});
}

void carom_measure_starts(shape_pair **pairs, uint32_t count, mover *movers, sweep_rule rule, bool is_3d) {
    for (uint32_t i = 0; i < count; i++)
        set_time(pairs[i], &movers[pairs[i]->probe], 0);
    carom_separate_list(pairs, count, (separation_options){is_3d, true});
    for (uint32_t i = 0; i < count; i++) {
        mover *const by = &movers[pairs[i]->probe];
        refine_if_large(pairs[i], by, rule, is_3d);
        const float distance = pairs[i]->measured.separation.distance;
        if (CAROM_RARELY(distance < min_f32(by->skin, 0)))
            by->skin = max_f32(distance, -DEEPEST_SKIN * half_thickness_of(by));
        else
            by->skin = min_f32(distance, by->skin);
    }
}

/* The distances that matter to one pair. Each step aims a little below the distance that it is to get below. */
typedef struct approach {
    float arrival_aim, arrives_below;
    float stop_aim, stops_below;
    float arrival_time; /* +infinity until it has arrived */
    carom_separation at_arrival;
} approach;

CAROM_INLINE void plan_approach(const shape_pair *pair, const mover *by, sweep_rule rule, approach *out) {
    out->arrival_time = INFINITY;
    if (rule == BEFORE_TOUCH) {
        out->arrival_aim = out->stop_aim =
            SEPARATION_ERROR * pair->measured.size + SEPARATION_ERROR * by->speed + FLT_MIN;
        out->arrives_below = out->stops_below = 2 * out->stop_aim;
        return;
    }
    const float size = min_f32(pair->measured.size, LARGEST_FLOAT_PAIR * by->scale);
    const float error = GRAZE_DEPTH * size + GRAZE_DEPTH * by->speed + 0x1p-147f;
    out->arrival_aim = by->skin;
    out->arrives_below = by->skin + error / 4;
    /* The rounding of a mesh's vertices makes steps of up to half an ulp where a slope should be flat. */
    out->stops_below = min_f32(by->skin, pair->measured.separation.distance) - error - 0x1p-24f * by->bounds.reach;
    out->stop_aim = out->stops_below - error / 2;
}

typedef enum pair_fate { MISSES, GOES_ON, STOPS } pair_fate;

/* Judges a pair by its latest separation, and sets its next time. */
CAROM_INLINE pair_fate take_step(shape_pair *pair, const mover *by, approach *own, bool is_last) {
    const float distance = pair->measured.separation.distance, closing = closing_speed(pair, by);
    if (lowest_tangent(pair, closing) >= own->stops_below) return MISSES;
    if (own->arrival_time == INFINITY && (distance < own->arrives_below || is_last)) {
        own->arrival_time = pair->time;
        own->at_arrival = pair->measured.separation;
    }
    if (distance < own->stops_below || is_last) return STOPS;
    const float aim = own->arrival_time < INFINITY ? own->stop_aim : own->arrival_aim;
    const float next = min_f32(max_f32(pair->time + (distance - aim) / closing, pair->time), 1);
    set_time(pair, by, next);
    return min_f32(next, own->arrival_time) <= by->limit ? GOES_ON : MISSES;
}

uint32_t carom_advance(shape_pair **pairs, uint32_t count, mover *movers, sweep_rule rule, bool is_3d) {
    CAROM_ASSERT(count <= MOST_TARGETS);
    approach approaches[MOST_TARGETS];
    shape_pair *going[MOST_TARGETS];
    uint32_t going_count = 0, stopping = 0;
    for (uint32_t i = 0; i < count; i++) { /* most miss at once, and are dropped with no branch */
        shape_pair *const pair = going[going_count] = pairs[i];
        const mover *const by = &movers[pair->probe];
        pair->place = (uint8_t)going_count;
        plan_approach(pair, by, rule, &approaches[going_count]);
        going_count += !(lowest_tangent(pair, closing_speed(pair, by)) >= approaches[going_count].stops_below);
    }
    for (uint32_t round = 1; going_count > 0; round++) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < going_count; i++) {
            shape_pair *const pair = going[kept] = going[i];
            mover *const by = &movers[pair->probe];
            approach *const own = &approaches[pair->place];
            if (round > 1) refine_if_large(pair, by, rule, is_3d);
            const pair_fate fate = take_step(pair, by, own, round == MOST_ROUNDS);
            kept += fate == GOES_ON;
            if (fate != STOPS) continue;
            pair->time = own->arrival_time;
            pair->measured.separation = own->at_arrival;
            pairs[stopping++] = pair;
            if (rule == KEEPS_SKIN) by->limit = min_f32(pair->time, by->limit);
        }
        going_count = kept;
        carom_separate_list(going, going_count, (separation_options){is_3d, true});
    }
    return stopping;
}

CAROM_OUTLINE carom_hit sweep_at_target(const carom_geometry *target, const carom_sweep *sweep) {
    mover by;
    if (!carom_start_mover(sweep, &by)) return missed_hit();
    shape_pair pair = {.fields = {fields_of(target), fields_of(&sweep->shape)},
                       .shapes = {(uint8_t)target->shape, (uint8_t)sweep->shape.shape}};
    shape_pair *list = &pair;
    carom_measure_starts(&list, 1, &by, KEEPS_SKIN, false);
    return carom_advance(&list, 1, &by, KEEPS_SKIN, false) ? hit_of_pair(&pair, 0, 0) : missed_hit();
}

carom_status carom_geometry_sweep(const carom_geometry *target, const carom_sweep *sweep, carom_hit *hit) {
    if (!is_geometry(target) || !sweep || !is_known_shape(sweep->shape.shape) || !hit) return CAROM_INVALID_ARGUMENT;
    const float_mode host = enter_float_mode();
    *hit = sweep_at_target(target, sweep);
    leave_float_mode(host);
    return CAROM_OK;
}
