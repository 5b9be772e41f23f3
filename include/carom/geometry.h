/* Any shape against any other. One tagged value and one tagged view serve all six shapes.
 *
 *     const carom_geometry player = {CAROM_SHAPE_CAPSULE, {.capsule = {{0, 0.5f, 0}, {0, 1.5f, 0}, 0.5f}}};
 *     const carom_geometries level = {CAROM_SHAPE_TRIANGLE, {.triangles = triangles}};
 *     carom_geometries_query(&level, &player, indices, &found);
 *
 * Every yes or no is exact, for degenerate shapes too: a capsule of no length, a flat box, a triangle that is a segment
 * or a point, an oriented box whose axes are not unit vectors at right angles. An invalid shape hits nothing. */
#ifndef CAROM_GEOMETRY_H
#define CAROM_GEOMETRY_H

#include "broadphase.h"
#include "capsules.h"
#include "contacts.h"
#include "convert.h"

CAROM_BEGIN

typedef enum carom_shape {
    CAROM_SHAPE_AABB = 0,
    CAROM_SHAPE_SPHERE = 1,
    CAROM_SHAPE_SEGMENT = 2, /* in the plane z = 0; a segment in space is a capsule with no radius */
    CAROM_SHAPE_CAPSULE = 3,
    CAROM_SHAPE_OBB = 4,
    CAROM_SHAPE_TRIANGLE = 5,
    CAROM_SHAPE_MAX = 0x7fffffff
} carom_shape;

/* One shape. Only the member that shape names is read. */
typedef struct carom_geometry {
    carom_shape shape;
    union {
        carom_aabb aabb;
        carom_sphere sphere;
        carom_segment segment;
        carom_capsule capsule;
        carom_obb obb;
        carom_triangle triangle;
    } as;
} carom_geometry;

/* A view of many shapes of one kind. */
typedef struct carom_geometries {
    carom_shape shape;
    union {
        carom_aabbs aabbs;
        carom_spheres spheres;
        carom_segments segments;
        carom_capsules capsules;
        carom_obbs obbs;
        carom_triangles triangles;
    } as;
} carom_geometries;

/* These take any two shapes, in either order. A NULL or an unknown shape is CAROM_INVALID_ARGUMENT. */

/* a[i] against b[i], into bit i % 8 of hits[i / 8]. hits has (count + 7) / 8 bytes; spare bits become 0. */
CAROM_API carom_status carom_geometries_overlap(const carom_geometries *a, const carom_geometries *b, uint8_t *hits);

/* One against many. indices has room for the whole set, and its first *found are the hits, in ascending order. */
CAROM_API carom_status carom_geometries_query(const carom_geometries *set, const carom_geometry *probe,
                                              uint32_t *indices, uint32_t *found);

/* Keeps the candidates (a[pair.a], b[pair.b]) that hit, in order. kept has room for all candidates, and may be
 * candidates.items. */
CAROM_API carom_status carom_geometries_filter(const carom_geometries *a, const carom_geometries *b,
                                               carom_pairs candidates, carom_pair *kept, size_t *found);

/* t has a float for each shape, and is as in carom_spheres_raycast. */
CAROM_API carom_status carom_geometries_raycast(const carom_geometries *set, carom_ray ray, float *t);

/* The smallest float box around each shape, but for an oriented box that of carom_obb_bounds. An invalid shape gets
 * NaN. */
CAROM_API carom_status carom_geometries_bounds(const carom_geometries *set, const carom_aabb_arrays *out);

/* CAROM_INVALID_SHAPE if any shape is invalid. first may be NULL. */
CAROM_API carom_status carom_geometries_validate(const carom_geometries *set, carom_invalid *first);

/* Each pair of shapes that touch, once: within a, as indices with a < b, if b is NULL; else (index in a, index in b).
 * The order depends on the shapes alone, and the view lives until the next find. max_pairs counts the pairs that touch,
 * not those whose bounds overlap. The limits, failures and statistics are those of carom_broadphase_find. */
CAROM_API carom_status carom_broadphase_find_touching(carom_broadphase *broadphase, const carom_geometries *a,
                                                      const carom_geometries *b, carom_pairs *out);

/* One pair, for code that has no batch. A NULL or an unknown shape hits nothing. */
CAROM_API bool carom_geometry_overlaps(const carom_geometry *a, const carom_geometry *b);

/* Separation: the distance, the depth and the closest points in one. A NULL or an unknown shape is
 * CAROM_INVALID_ARGUMENT. */

/* distance is the gap between two shapes, or minus the length of the shortest move that parts them. normal is a unit
 * vector from a towards b. point lies on a, and point + distance * normal on b. An invalid shape gives +infinity and
 * zeros.
 *
 * distance <= 0 exactly if they touch, and it is within +-FLT_MAX. Let size be the diameter of the two shapes together.
 * Then the distance, the gap between the shapes along the normal, and both points are right to 2^-18 size, plus the
 * rounding of the results. The normal's length is within 2^-19 of 1. Where several answers are equally good it is one
 * of them, and the same one on every CPU.
 *
 * If both shapes lie in the plane z = 0 (of a sphere or capsule, its centre or axis), the normal lies in that plane. */
typedef struct carom_separation {
    float distance;
    carom_vector normal;
    carom_point point;
} carom_separation;

CAROM_API carom_status carom_geometry_separation(const carom_geometry *a, const carom_geometry *b,
                                                 carom_separation *out);

/* out[i] is the separation of a[pairs.items[i].a] and b[pairs.items[i].b], with the bits of the single call. An index
 * out of range is CAROM_INVALID_ARGUMENT, and nothing is written. */
CAROM_API carom_status carom_geometries_separation(const carom_geometries *a, const carom_geometries *b,
                                                   carom_pairs pairs, carom_separation *out);

/* The shortest move of b that leaves it just touching a, however deep the two are in each other. Prefer
 * carom_geometry_separation, which is quicker and also gives a point, unless you need the tighter bounds below. The
 * signs are opposite: shapes that overlap have a positive depth here, and a negative distance there.
 *
 * depth >= 0 exactly if they touch; a miss has depth -infinity and a zero normal. Let size be the diameter of the
 * two shapes together; with an axis-aligned box, that of the other shape plus the depth. Then the depth is within 1
 * ulp + 2^-22 size of the length of the shortest move, and at most FLT_MAX. The normal is within 2^-24, in each
 * coordinate, of a unit vector along which the shapes overlap by that depth. Where several moves are equally short
 * it is one of them, and the same one on every CPU. Two spheres get the contact of carom_sphere_contact.
 *
 * If both shapes lie in the plane z = 0, the move stays in that plane. */
CAROM_API carom_status carom_geometry_contact(const carom_geometry *a, const carom_geometry *b, carom_contact *out);

/* Sweeps */

/* What a ray or a sweep has hit. part is the triangle of an instance, and else 0. A miss has t = +infinity and zeros
 * elsewhere. */
typedef struct carom_hit {
    uint32_t id, part;
    float t;
    carom_point point;
    carom_vector normal;
} carom_hit;

/* A shape that moves by move as t goes from 0 to 1, and should stay skin away from all else. It hits nothing if the
 * shape is invalid, the move or the skin is not finite, or the skin is negative. */
typedef struct carom_sweep {
    carom_geometry shape;
    carom_vector move;
    float skin;
} carom_sweep;

/* When and where the target stops a moving shape.
 *
 * The target stops the sweep only if the move would bring their separation's distance below skin, or below what it is
 * at the start if that is less. So sliding along a surface, grazing it and leaving it are no hits, even from a start in
 * touch. Two shapes that both have no thickness, such as a point and a triangle, only ever graze unless there is a
 * skin.
 *
 * t is where the distance has shrunk to skin, or 0 if it is that small already. The hit's point and normal are those of
 * the separation of the target and the shape at that time: the point lies on the target, and the normal points from the
 * target to the shape. id and part are 0.
 *
 * A sweep is 2D if both shapes lie in the plane z = 0, and so does the move.
 *
 * A move that sinks by less than the tolerance may or may not be stopped, and the distance at t is right to the same
 * tolerance. Let extent be the sum of the moving shape's diameter, the length of the move, the skin, and any depth at
 * the start. Then
 *
 *     tolerance = min(2^-17 (extent + the target's diameter), 2^-14 extent)
 *                 + an ulp of the shape's coordinates + 2^-145
 *
 * Apart from that, a target may seem nearer or further by 2^-38 of its diameter. That is 2^-21 for a triangle under a
 * thousandth as high as it is long, and for a box whose axes are further than 2^-20 from right angles. */
CAROM_API carom_status carom_geometry_sweep(const carom_geometry *target, const carom_sweep *sweep, carom_hit *hit);

/* The sphere moves by move as t goes from 0 to 1. Returns the first t at which it touches the target, or +infinity if
 * it never does. Hit or miss is exact. t is within 1 ulp, at most 1, and 0 only if they touch at the start. A NULL or
 * an unknown shape is never touched. */
CAROM_API float carom_geometry_sweep_sphere(const carom_geometry *target, carom_sphere sphere, carom_vector move);

CAROM_END

#endif
