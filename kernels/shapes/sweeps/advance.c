/* Advances many pairs in rounds, so that each round's separations fill whole vectors. A pair first approaches the
 * mover's skin. Once it has arrived, it goes on only to find out whether the move sinks any further, or just grazes. */
#include "../distance/functions.h"
#include "../distance/proximity.h"

/* A shape could pass through a thin wall if it might sink by its whole half thickness, or had neither thickness nor
 * skin. So a skin shrinks no further than to the first share of itself, less the second of that half thickness. */
#define LEAST_SKIN_SHARE 0x1p-6f
#define MOST_SINK_SHARE 0.875f

bool carom_start_mover(const carom_sweep *sweep, mover *out) {
    const bool is_valid = make_rounded_box(&sweep->shape, &out->bounds);
    memcpy(out->move, &sweep->move, sizeof out->move);
    out->shape = &sweep->shape;
    out->speed = speed_of(sweep->move);
    out->scale = min_f32(out->bounds.size + out->speed + sweep->skin, FLT_MAX);
    out->skin = out->full_skin = sweep->skin;
    out->limit = 1;
    return is_valid && are_finite_floats(out->move, 3) && is_finite_float(sweep->skin) && sweep->skin >= 0;
}

static void shrink_skin_to(mover *self, float distance, bool is_3d) {
    const float least = self->full_skin * LEAST_SKIN_SHARE;
    self->skin = min_f32(distance, self->skin);
    if (!CAROM_RARELY(self->skin < least)) return;
    const bool is_flat = !is_3d && self->bounds.core.min[Z] == 0 && self->bounds.core.max[Z] == 0 && self->move[Z] == 0;
    self->skin = max_f32(self->skin, least - MOST_SINK_SHARE * carom_half_thickness(self->shape, is_flat));
}

CAROM_INLINE void set_time(shape_pair *pair, const mover *by, float t) {
    pair->progress.time = t;
    pair->progress.moved = (displacement){{t * by->move[X], t * by->move[Y], t * by->move[Z]}, by->move[Z]};
}

/* A pair that floats show to stay well outside the skin needs no doubles. Nor do two axis-aligned boxes. */
CAROM_OUTLINE void refine_large_pair(shape_pair *pair, const mover *by, separation_options options) {
    const carom_separation found = pair->measured.separation;
    const float slope = found.normal.x * by->move[X] + found.normal.y * by->move[Y] + found.normal.z * by->move[Z];
    const float lowest = found.distance + (1 - pair->progress.time) * min_f32(0, slope);
    const bool stays_clear = lowest - 2 * SEPARATION_ERROR * pair->measured.size > by->full_skin;
    const bool are_aabbs = pair->shapes[0] == CAROM_SHAPE_AABB && pair->shapes[1] == CAROM_SHAPE_AABB;
    if (!stays_clear && !are_aabbs) carom_separate_in_doubles(pair, options);
}

/* Each at its own time. */
static void measure_pairs(shape_pair **pairs, uint32_t count, const mover *movers, sweep_rule rule, bool is_3d) {
    const separation_options options = {is_3d, true};
    carom_separate_list(pairs, count, options);
    if (rule != KEEPS_SKIN) return;
    for (uint32_t i = 0; i < count; i++) {
        const mover *const by = &movers[pairs[i]->probe];
        if (CAROM_RARELY(pairs[i]->measured.size > LARGEST_FLOAT_PAIR * by->scale))
            refine_large_pair(pairs[i], by, options);
    }
}

/* Appends a pair if it is wanted, with no branch. */
CAROM_INLINE uint32_t append_if(shape_pair **list, uint32_t count, shape_pair *pair, bool is_wanted) {
    list[count] = pair;
    return count + is_wanted;
}

/* A triangle's plane mostly tells at once when it is hit. Any other target starts at time 0. */
static uint32_t choose_first_times(shape_pair **pairs, uint32_t count, const mover *movers) {
    uint32_t triangles = 0, kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        shape_pair *const pair = pairs[i];
        if (pair->shapes[0] != CAROM_SHAPE_TRIANGLE) {
            set_time(pair, &movers[pair->probe], 0);
            continue;
        }
        pairs[i] = pairs[triangles];
        pairs[triangles++] = pair;
    }
    if (triangles == 0) return count;
    separation_functions_for(triangles)->start_at_planes(pairs, triangles, movers);
    for (uint32_t i = 0; i < count; i++)
        kept = append_if(pairs, kept, pairs[i], pairs[i]->progress.time <= movers[pairs[i]->probe].limit);
    return kept;
}

uint32_t carom_measure_starts(shape_pair **pairs, uint32_t count, mover *movers, sweep_rule rule, bool is_3d) {
    if (rule == BEFORE_TOUCH) {
        for (uint32_t i = 0; i < count; i++)
            set_time(pairs[i], &movers[pairs[i]->probe], pairs[i]->progress.time);
        measure_pairs(pairs, count, movers, rule, is_3d);
        return count;
    }
    count = choose_first_times(pairs, count, movers);
    measure_pairs(pairs, count, movers, rule, is_3d);
    for (uint32_t i = 0; i < count; i++)
        if (float_bits(pairs[i]->progress.time) == 0)
            shrink_skin_to(&movers[pairs[i]->probe], pairs[i]->measured.separation.distance, is_3d);
    return count;
}

/* A pair that stopped only after it had arrived is taken back to where it did. */
static void return_to_arrivals(shape_pair *const *pairs, uint32_t count, const mover *movers, sweep_rule rule,
                               bool is_3d) {
    shape_pair *late[MOST_TARGETS];
    uint32_t late_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const sweep_progress *const progress = &pairs[i]->progress;
        if (progress->time == progress->arrival_time) continue;
        set_time(pairs[i], &movers[pairs[i]->probe], progress->arrival_time);
        late[late_count++] = pairs[i];
    }
    if (late_count > 0) measure_pairs(late, late_count, movers, rule, is_3d);
}

/* For a sphere that has all but touched its target: a time by which it holds the target's point by more than that
 * point's error, or else infinity. The point and the distance are each within a quarter of the pair's error. */
static float time_of_certain_touch(const shape_pair *pair, const mover *by) {
    const carom_separation found = pair->measured.separation;
    const double move[3] = {by->move[X], by->move[Y], by->move[Z]}, depth = pair->progress.error / 2;
    const double closing = -(found.normal.x * move[X] + found.normal.y * move[Y] + found.normal.z * move[Z]);
    const double time = (found.distance + 1.25 * depth) / closing,
                 to_center = (double)found.distance + by->bounds.radius;
    const double later = time > 0 ? time : 0;
    const double left[3] = {to_center * found.normal.x + later * move[X], to_center * found.normal.y + later * move[Y],
                            to_center * found.normal.z + later * move[Z]};
    const double left_length = sqrt(left[X] * left[X] + left[Y] * left[Y] + left[Z] * left[Z]);
    const bool holds_point = to_center > 0 && left_length < by->bounds.radius - depth;
    return holds_point ? round_upward(pair->progress.time + later) : INFINITY;
}

CAROM_INLINE uint32_t keep_within_limits(shape_pair **pairs, uint32_t count, const mover *movers) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const float earliest = min_f32(pairs[i]->progress.time, pairs[i]->progress.arrival_time);
        kept = append_if(pairs, kept, pairs[i], earliest <= movers[pairs[i]->probe].limit);
    }
    return kept;
}

uint32_t carom_advance(shape_pair **pairs, uint32_t count, mover *movers, sweep_rule rule, bool is_3d) {
    CAROM_ASSERT(count <= MOST_TARGETS);
    shape_pair *going[MOST_TARGETS];
    uint32_t stopping = 0;
    for (uint32_t round = 0; count > 0; round++) {
        shape_pair *const *const list = round == 0 ? pairs : going;
        uint32_t kept = 0;
        for (uint32_t first = 0; first < count; first += PAIR_ROW) {
            const uint32_t some = min_u32(count - first, PAIR_ROW), live = (uint32_t)low_bits(some);
            const sweep_fates fates =
                separation_functions_for(some)->take_steps(list + first, some, movers, rule, round);
            shape_pair *stopped[PAIR_ROW];
            uint32_t stopped_count = 0;
            for (uint32_t left = fates.stop & live; left; left &= left - 1)
                stopped[stopped_count++] = list[first + lowest_bit(left)];
            for (uint32_t left = fates.go_on & live; left; left &= left - 1)
                going[kept++] = list[first + lowest_bit(left)];
            for (uint32_t i = 0; i < stopped_count; i++) {
                mover *const by = &movers[stopped[i]->probe];
                by->limit = min_f32(rule == KEEPS_SKIN ? stopped[i]->progress.arrival_time
                                                       : time_of_certain_touch(stopped[i], by),
                                    by->limit);
                pairs[stopping++] = stopped[i];
            }
        }
        count = keep_within_limits(going, kept, movers);
        if (count > 0) measure_pairs(going, count, movers, rule, is_3d);
    }
    stopping = keep_within_limits(pairs, stopping, movers);
    return_to_arrivals(pairs, stopping, movers, rule, is_3d);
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
