/* Compares carom_bvh_sweep_batch with carom_geometry_sweep on every shape. The includer defines REQUIRE. */
#ifndef TESTS_BVH_SWEEP_AGREEMENT_H
#define TESTS_BVH_SWEEP_AGREEMENT_H

#include "separation_agreement.h"

#define REQUIRE_OF_SWEEP(condition, target, sweep, hit)                                                                \
    do {                                                                                                               \
        const float move_skin_t[] = {(sweep)->move.x, (sweep)->move.y, (sweep)->move.z, (sweep)->skin, (hit)->t};      \
        REQUIRE_OF(condition, target, &(sweep)->shape, move_skin_t, 5);                                                \
    } while (0)

static inline bool is_miss(const carom_hit *hit) { return !memcmp(hit, &(carom_hit){.t = INFINITY}, sizeof *hit); }

/* At least the sweep's tolerance, plus the errors of two separations of the shape where it is put by moved_by. */
static inline double doubt_about(carom_aabb target, const carom_sweep *sweep) {
    const carom_aabb start = bounds_of_shape(sweep->shape);
    const double length = length_of_vector(sweep->move);
    return 0x1p-16 * (diagonal_of(target, start) + length + sweep->skin) + 2 * rounding_in(start) + 0x1p-22 * length;
}

/* Whether a target is so large that the single call may hit it where the tree knows that it is out of reach. */
static inline bool may_seem_nearer(const subject *self, uint32_t i, const carom_sweep *sweep) {
    const carom_aabb target = shape_at(&self->bounds, i).as.aabb, start = bounds_of_shape(sweep->shape);
    return 0x1p-38 * diagonal_of(target, target) > diagonal_of(start, start) + length_of_vector(sweep->move);
}

/* Nothing is within the skin at the start, so the hit is the first of the single calls', bit for bit. */
static inline void check_hit_from_outside(const subject *self, const carom_sweep *sweep, const carom_hit *hit) {
    bool is_known = is_miss(hit);
    for (uint32_t i = 0; i < self->count; i++) {
        if (!is_seen(self, i)) continue;
        const carom_geometry target = shape_of_subject(self, i);
        carom_hit single;
        REQUIRE(carom_geometry_sweep(&target, sweep, &single) == CAROM_OK);
        single.id = id_at(self, i);
        single.part = part_at(self, i);
        REQUIRE_OF_SWEEP(single.t >= hit->t || may_seem_nearer(self, i, sweep), &target, sweep, hit);
        if (is_known || single.id != hit->id || single.part != hit->part) continue;
        REQUIRE_OF_SWEEP(!memcmp(&single, hit, sizeof single), &target, sweep, hit);
        is_known = true;
    }
    REQUIRE(is_known);
}

static inline float gap_at(const subject *self, carom_geometry target, const carom_sweep *sweep, double t) {
    return separation_in(self, target, moved_by(sweep->shape, sweep->move, t)).distance;
}

/* The skin has shrunk to between these two, which no single call can be given. What would stop the whole skin comes no
 * nearer than the shrunken one while the shape goes by, and the target that is hit is about that near, or touches. */
static inline void check_hit_from_within(const subject *self, const carom_sweep *sweep, const carom_hit *hit,
                                         double least_skin, double most_skin) {
    const carom_aabb start = bounds_of_shape(sweep->shape);
    const double end = fmin(hit->t, 1);
    const double passing = (diagonal_of(start, start) + sweep->skin) / length_of_vector(sweep->move);
    bool is_known = is_miss(hit);
    for (uint32_t i = 0; i < self->count; i++) {
        if (!is_seen(self, i)) continue;
        const carom_geometry target = shape_of_subject(self, i);
        const double doubt = doubt_about(shape_at(&self->bounds, i).as.aabb, sweep);
        carom_hit single;
        REQUIRE(carom_geometry_sweep(&target, sweep, &single) == CAROM_OK);
        for (int step = 0; step <= 4 && single.t < end; step++) {
            const double t = step == 4 ? end : fmin(single.t + ldexp(passing, -step), end);
            REQUIRE_OF_SWEEP(!(gap_at(self, target, sweep, t) < least_skin - doubt), &target, sweep, hit);
        }
        if (is_known || id_at(self, i) != hit->id || part_at(self, i) != hit->part) continue;
        const float gap = gap_at(self, target, sweep, end); /* infinite if the shape has left the floats */
        REQUIRE_OF_SWEEP(gap <= fmax(most_skin, sweep->skin / 64) + doubt || gap == INFINITY, &target, sweep, hit);
        is_known = true;
    }
    REQUIRE(is_known);
}

static inline void check_sweep_hit(const subject *self, const carom_sweep *sweep, const carom_hit *hit) {
    const carom_aabb start = bounds_of_shape(sweep->shape);
    if (isnan(start.min[0]) || sweep->skin < 0 || !isfinite(length_of_vector(sweep->move) + sweep->skin)) {
        REQUIRE(is_miss(hit));
        return;
    }
    REQUIRE(is_miss(hit) || (hit->t <= 1 && !signbit(hit->t) && fabs(length_of_vector(hit->normal) - 1) <= 0x1p-19));
    double least_skin = sweep->skin, most_skin = sweep->skin;
    bool has_single_calls = true;
    for (uint32_t i = 0; i < self->count; i++) {
        const carom_aabb box = shape_at(&self->bounds, i).as.aabb;
        if (!is_seen(self, i) || isnan(box.min[0])) continue;
        const carom_geometry target = shape_of_subject(self, i);
        const double gap = separation_in(self, target, sweep->shape).distance, doubt = doubt_about(box, sweep);
        least_skin = fmin(least_skin, gap - doubt);
        most_skin = fmin(most_skin, gap + doubt);
        /* A very large target is measured in pieces, which need not round as the whole does. */
        has_single_calls &= gap > sweep->skin + fmin(doubt, 16 * doubt_about(start, sweep));
        has_single_calls &= !is_flat_pair_in_mesh(self, target, sweep->shape);
    }
    if (has_single_calls)
        check_hit_from_outside(self, sweep, hit);
    else
        check_hit_from_within(self, sweep, hit, least_skin, most_skin);
}

/* For every other seed, each sweep ignores what it would hit first. Returns the number of hits. */
static inline uint32_t check_sweep_batch(subject *self, const carom_sweep *sweeps, uint32_t count, uint64_t seed) {
    carom_hit *const hits = allocate_output(count, sizeof *hits), *const pieces = allocate_output(count, sizeof *hits);
    uint32_t *const ignored = allocate_ignored(&(batch){.count = count, .seed = seed}), total = 0;
    for (uint32_t i = 0; ignored && i < count; i++) {
        carom_hit first;
        REQUIRE(carom_bvh_sweep_batch(self->bvh, &sweeps[i], 1, NULL, &first) == CAROM_OK);
        ignored[i] = first.id;
    }
    ignore_from(self, ignored, 0);
    ASK(self, carom_bvh_sweep_batch(self->bvh, sweeps, count, FILTER_OF(self), hits));
    for (uint32_t first = 0, size; first < count; first += size) {
        size = draw_piece(&seed, count - first);
        ignore_from(self, ignored, first);
        ASK(self, carom_bvh_sweep_batch(self->bvh, sweeps + first, size, FILTER_OF(self), pieces + first));
    }
    for (uint32_t i = 0; i < count; i++) {
        ignore_from(self, ignored, i);
        check_sweep_hit(self, &sweeps[i], &hits[i]);
        REQUIRE_OF_SWEEP(!memcmp(&hits[i], &pieces[i], sizeof *hits), &sweeps[i].shape, &sweeps[i], &hits[i]);
        total += hits[i].t <= 1;
    }
    self->ignore = NULL;
    free(ignored);
    free(hits);
    free(pieces);
    return total;
}

/* Moves a shape so that its bounds have the centre of those others. */
static inline carom_geometry centered_on(carom_geometry shape, carom_aabb other) {
    const carom_aabb own = bounds_of_shape(shape);
    float by[3];
    for (size_t k = 0; k < 3; k++)
        by[k] = (float)(((double)other.min[k] + other.max[k] - own.min[k] - own.max[k]) / 2);
    return moved_by(shape, (carom_vector){by[0], by[1], by[2]}, 1);
}

/* Asks the first few probes of a batch, each in its own place or in that of an object, and sweeps each through that
 * place along its ray's direction. Adds what each call found to its count. */
static inline void check_separations_and_sweeps(subject *self, const batch *asked, uint64_t *separations,
                                                uint64_t *hits) {
#ifdef SANITIZED
    enum { MOST = 4, SINGLE_CALLS = 600 };
#else
    enum { MOST = 10, SINGLE_CALLS = 1000 };
#endif
    static const float shares[] = {0, 0, 0x1p-10f, 0.125f}, starts[] = {0, 0.5f, 0.5f, 1, 1};
    const uint32_t affordable = 1 + SINGLE_CALLS / (self->count + SINGLE_CALLS / (MOST - 1));
    const uint32_t count = asked->count < affordable ? asked->count : affordable;
    uint64_t seed = asked->seed;
    carom_sweep sweeps[MOST] = {{.skin = 0}};
    carom_geometry probes[MOST] = {{.shape = CAROM_SHAPE_AABB}};
    for (uint32_t i = 0; i < count; i++) {
        probes[i] = asked->probes[i];
        if (self->count > 0 && draw_below(&seed, 2))
            probes[i] = centered_on(probes[i], shape_at(&self->bounds, draw_below(&seed, self->count)).as.aabb);
        const carom_vector move = {asked->rays[i].direction[0], asked->rays[i].direction[1],
                                   asked->rays[i].direction[2]};
        const carom_aabb box = bounds_of_shape(probes[i]);
        const float skin = (float)fmin(diagonal_of(box, box), FLT_MAX) * shares[draw_below(&seed, 4)];
        sweeps[i] = (carom_sweep){moved_by(probes[i], move, -starts[draw_below(&seed, 5)]), move, skin};
    }
    *separations += check_separation_batch(self, probes, count, 4 * sweeps[0].skin, asked->seed);
    *hits += check_sweep_batch(self, sweeps, count, asked->seed);
}

#endif
