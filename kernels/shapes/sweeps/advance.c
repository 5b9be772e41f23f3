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
    out->move_squared = move[X] * move[X] + move[Y] * move[Y] + move[Z] * move[Z];
    out->inverse_move_squared = 1 / out->move_squared;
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

/* +infinity if its first separation was measured later, as it then starts outside the skin. */
CAROM_INLINE float distance_at_start(const shape_pair *pair) {
    return max_f32(pair->measured.separation.distance,
                   float_of_bits(pair->time > 0 ? float_bits(INFINITY) : float_bits(-INFINITY)));
}

/* Along a triangle's normal the gap is a linear function of time, and it is never more than the distance. Returns the
 * time at which that gap has shrunk to the skin, or 0 if it starts so. It is over 1 if it never does. The mover's
 * rounded box stands in for its shape. Doubles need no room for errors, however large the triangle is. */
CAROM_INLINE float time_at_plane(const float *triangle, const mover *by) {
    const carom_aabb *const core = &by->bounds.core;
    const carom_vector move = by->sweep->move;
    double u[3], v[3], normal[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        u[k] = (double)triangle[TRIANGLE_B + k] - triangle[k];
        v[k] = (double)triangle[TRIANGLE_C + k] - triangle[k];
    }
    double height = 0, half_width = 0, squared = 0;
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        normal[k] = u[(k + 1) % 3] * v[(k + 2) % 3] - u[(k + 2) % 3] * v[(k + 1) % 3];
        height += normal[k] * (0.5 * ((double)core->min[k] + core->max[k]) - triangle[k]);
        half_width += fabs(normal[k]) * 0.5 * ((double)core->max[k] - core->min[k]);
        squared += normal[k] * normal[k];
    }
    const double climb = normal[X] * move.x + normal[Y] * move.y + normal[Z] * move.z;
    const double gap = fabs(height) - half_width - sqrt(squared) * ((double)by->bounds.radius + by->sweep->skin);
    const double closing = copysign(1, height) * -climb;
    const float t = (float)(gap / (closing > 0 ? closing : 0));
    return max_f32(t, 0);
}

uint32_t carom_measure_starts(shape_pair **pairs, uint32_t count, mover *movers, sweep_rule rule, bool is_3d) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        shape_pair *const pair = pairs[kept] = pairs[i];
        const mover *const by = &movers[pair->probe];
        float t = rule == BEFORE_TOUCH ? pair->time : 0;
        if (rule == KEEPS_SKIN && pair->shapes[0] == CAROM_SHAPE_TRIANGLE) t = time_at_plane(pair->fields[0], by);
        set_time(pair, by, t);
        kept += t <= by->limit;
    }
    carom_separate_list(pairs, kept, (separation_options){is_3d, true});
    for (uint32_t i = 0; i < kept && rule == KEEPS_SKIN; i++) {
        mover *const by = &movers[pairs[i]->probe];
        refine_if_large(pairs[i], by, rule, is_3d);
        const float distance = distance_at_start(pairs[i]);
        if (CAROM_RARELY(distance < min_f32(by->skin, 0)))
            by->skin = max_f32(distance, -DEEPEST_SKIN * half_thickness_of(by));
        else
            by->skin = min_f32(distance, by->skin);
    }
    return kept;
}

/* The distances that matter to one pair. Each step aims a little below the distance that it is to get below. */
typedef struct approach {
    float arrives_below, stops_below;
    float aims[2]; /* before it has arrived, and after */
    bool has_arrived;
    float arrival_time; /* until it has arrived, these follow the pair */
    carom_separation at_arrival;
} approach;

CAROM_INLINE void plan_approach(const shape_pair *pair, const mover *by, sweep_rule rule, approach *out) {
    out->has_arrived = false;
    if (rule == BEFORE_TOUCH) {
        out->aims[false] = out->aims[true] =
            SEPARATION_ERROR * pair->measured.size + SEPARATION_ERROR * by->speed + FLT_MIN;
        out->arrives_below = out->stops_below = 2 * out->aims[true];
        return;
    }
    const float size = min_f32(pair->measured.size, LARGEST_FLOAT_PAIR * by->scale);
    const float error = GRAZE_DEPTH * size + GRAZE_DEPTH * by->speed + 0x1p-147f;
    out->aims[false] = by->skin;
    out->arrives_below = by->skin + error / 4;
    /* The rounding of a mesh's vertices makes steps of up to half an ulp where a slope should be flat. */
    out->stops_below = min_f32(by->skin, distance_at_start(pair)) - error - 0x1p-24f * by->bounds.reach;
    out->aims[true] = out->stops_below - error / 2;
}

/* Whether the distance certainly falls below a level by the end. It is at most that from the target's point to a ball
 * inside the mover, which has its radius and touches its surface at its own point. */
CAROM_INLINE bool sinks_below(const shape_pair *pair, const mover *by, float closing, float level) {
    const float to_center = pair->measured.separation.distance + by->bounds.radius, reach = level + by->bounds.radius;
    const float time = min_f32(to_center * closing * by->inverse_move_squared, 1 - pair->time);
    const float least_squared = to_center * to_center - time * to_center * closing * 2 + time * time * by->move_squared;
    return (min_f32(to_center, reach) > 0) & (least_squared < reach * reach);
}

CAROM_INLINE uint32_t append_if(shape_pair **list, uint32_t count, shape_pair *pair, bool is_wanted) {
    list[count] = pair;
    return count + is_wanted;
}

/* What becomes of a pair is close to random, so the loop of a round has no branch on it. */
uint32_t carom_advance(shape_pair **pairs, uint32_t count, mover *movers, sweep_rule rule, bool is_3d) {
    CAROM_ASSERT(count <= MOST_TARGETS);
    approach approaches[MOST_TARGETS];
    shape_pair *going[MOST_TARGETS];
    uint32_t stopping = 0;
    for (uint32_t i = 0; i < count; i++) {
        going[i] = pairs[i];
        going[i]->place = (uint8_t)i;
        plan_approach(going[i], &movers[going[i]->probe], rule, &approaches[i]);
    }
    for (uint32_t round = 1; count > 0; round++) {
        const uint32_t stopped_before = stopping;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++) {
            shape_pair *const pair = going[i];
            const mover *const by = &movers[pair->probe];
            approach *const own = &approaches[pair->place];
            const float distance = pair->measured.separation.distance, closing = closing_speed(pair, by);
            const bool is_last = round == MOST_ROUNDS, misses = lowest_tangent(pair, closing) >= own->stops_below;
            if (!own->has_arrived) {
                own->arrival_time = pair->time;
                own->at_arrival = pair->measured.separation;
            }
            own->has_arrived |= (distance < own->arrives_below) | is_last;
            const bool sinks =
                (distance < own->stops_below) | sinks_below(pair, by, closing, own->stops_below) | is_last;
            const bool stops = own->has_arrived & sinks & !misses;
            stopping = append_if(pairs, stopping, pair, stops);
            kept = append_if(going, kept, pair, !stops & !misses);
            pair->time =
                min_f32(max_f32(pair->time + (distance - own->aims[own->has_arrived]) / closing, pair->time), 1);
        }
        for (uint32_t i = stopped_before; i < stopping; i++) {
            mover *const by = &movers[pairs[i]->probe];
            pairs[i]->time = approaches[pairs[i]->place].arrival_time;
            pairs[i]->measured.separation = approaches[pairs[i]->place].at_arrival;
            if (rule == KEEPS_SKIN) by->limit = min_f32(pairs[i]->time, by->limit);
        }
        count = 0;
        for (uint32_t i = 0; i < kept; i++) {
            shape_pair *const pair = going[i];
            const approach *const own = &approaches[pair->place];
            set_time(pair, &movers[pair->probe], pair->time);
            count = append_if(going, count, pair,
                              (own->has_arrived ? own->arrival_time : pair->time) <= movers[pair->probe].limit);
        }
        carom_separate_list(going, count, (separation_options){is_3d, true});
        for (uint32_t i = 0; i < count; i++)
            refine_if_large(going[i], &movers[going[i]->probe], rule, is_3d);
    }
    return stopping;
}

CAROM_OUTLINE carom_hit sweep_at_target(const carom_geometry *target, const carom_sweep *sweep) {
    mover by;
    if (!carom_start_mover(sweep, &by)) return missed_hit();
    shape_pair pair = {.fields = {fields_of(target), fields_of(&sweep->shape)},
                       .shapes = {(uint8_t)target->shape, (uint8_t)sweep->shape.shape}};
    shape_pair *list = &pair;
    const uint32_t count = carom_measure_starts(&list, 1, &by, KEEPS_SKIN, false);
    return carom_advance(&list, count, &by, KEEPS_SKIN, false) ? hit_of_pair(&pair, 0, 0) : missed_hit();
}

carom_status carom_geometry_sweep(const carom_geometry *target, const carom_sweep *sweep, carom_hit *hit) {
    if (!is_geometry(target) || !sweep || !is_known_shape(sweep->shape.shape) || !hit) return CAROM_INVALID_ARGUMENT;
    const float_mode host = enter_float_mode();
    *hit = sweep_at_target(target, sweep);
    leave_float_mode(host);
    return CAROM_OK;
}
