/* Ear clipping (Meisters, "Polygons have ears", 1975), in the coordinate plane where the polygon looks largest. An ear
 * is a convex corner whose triangle holds no other corner. A convex polygon becomes a fan around its first corner.
 * Every format needs this, so it cannot come from the library of one of them, which a build may lack. */
#include "common/memory.h"
#include "files/meshes/formats.h"

#include <math.h>

/* A corner, in the ring of those that are not clipped yet. */
typedef struct corner {
    double u, v;
    struct corner *before, *after;
    struct corner *next_reflex; /* only a corner that was not convex at the start can lie in an ear */
    bool is_clipped;
} corner;

/* Above 0 if the way from a over b to c turns left. */
static double turn(const corner *a, const corner *b, const corner *c) {
    return (b->u - a->u) * (c->v - a->v) - (b->v - a->v) * (c->u - a->u);
}

static double turn_at(const corner *tip) { return turn(tip->before, tip, tip->after); }

static bool coincide(const corner *a, const corner *b) { return a->u == b->u && a->v == b->v; }

static bool is_ear(const corner *tip, const corner *reflex) {
    const corner *const a = tip->before, *const c = tip->after;
    if (coincide(a, tip) || coincide(tip, c) || coincide(c, a)) return true; /* it covers nothing */
    if (!(turn_at(tip) > 0)) return false;
    for (const corner *other = reflex; other; other = other->next_reflex) {
        if (other->is_clipped || coincide(other, a) || coincide(other, tip) || coincide(other, c)) continue;
        if (turn(a, tip, other) >= 0 && turn(tip, c, other) >= 0 && turn(c, a, other) >= 0) return false;
    }
    return true;
}

static double along(carom_point point, int axis) { return (const float[]){point.x, point.y, point.z}[axis % 3]; }

/* Makes the ring, which runs anticlockwise. */
static void project(const carom_point *points, uint32_t count, corner *ring) {
    double areas[3] = {0}; /* doubled and signed, as seen along each axis */
    for (uint32_t i = 0; i < count; i++) {
        const carom_point p = points[i], q = points[(i + 1) % count];
        for (int axis = 0; axis < 3; axis++)
            areas[axis] += (along(p, axis + 1) - along(q, axis + 1)) * (along(p, axis + 2) + along(q, axis + 2));
    }
    int axis = fabs(areas[0]) > fabs(areas[1]) ? 0 : 1;
    if (fabs(areas[2]) > fabs(areas[axis])) axis = 2;
    for (uint32_t i = 0; i < count; i++)
        ring[i] = (corner){along(points[i], axis + 1), copysign(1, areas[axis]) * along(points[i], axis + 2),
                           .before = &ring[(i + count - 1) % count], .after = &ring[(i + 1) % count]};
}

bool triangulate(const carom_point *corners, uint32_t count, uint32_t (*triangles)[3]) {
    corner *const ring = memory_allocate(count, sizeof *ring), *reflex = NULL, *tip = &ring[1];
    project(corners, count, ring);
    for (corner *each = ring; each < ring + count; each++)
        if (turn_at(each) <= 0) each->next_reflex = reflex, reflex = each;

    bool is_simple = true, has_ears = true;
    for (uint32_t left = count; left >= 3; left--, triangles++) {
        for (uint32_t tries = 1; has_ears && !is_ear(tip, reflex); tries++, tip = tip->after)
            has_ears = tries < left;
        is_simple &= !(turn_at(tip) < 0);
        corner *const a = tip->before, *const c = tip->after;
        (*triangles)[0] = (uint32_t)(a - ring), (*triangles)[1] = (uint32_t)(tip - ring);
        (*triangles)[2] = (uint32_t)(c - ring);
        a->after = c, c->before = a, tip->is_clipped = true;
        tip = is_ear(c, reflex) ? c : a;
    }
    free(ring);
    return is_simple;
}
