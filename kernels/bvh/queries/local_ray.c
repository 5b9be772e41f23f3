/* Taking a ray into the space of an instance's mesh, and moving a far origin near to a tree.
 *
 * Lengths here are the largest size of a coordinate, and u is 2^-24. The thickness must cover four errors:
 *
 * - A placed vertex is rounded. The placement has that, with room for what the inverse loses near the mesh.
 * - The inverse and the move are computed in doubles, and lose at most 2^-49 of the origin's distance times the
 *   inverse's norm. With both of these errors, all that the ray can hit lies within some reach R.
 * - The new origin o and the direction are rounded to floats, and components below 2^-30 of the largest become 0. Up to
 *   any hit the ray goes at most |o| + R, so it is off by less than 2.1u (|o| + R).
 * - The traversal adds the thickness to o, which rounds once more. */
#include "rays.h"

#include "../doubles.h"

/* The time at which the origin's largest coordinate has shrunk to twice the reach, or 0 if it never does. A ray that
 * is to hit anything is then near on the other axes too. */
static double time_of_approach(const double origin[3], const double direction[3], double reach) {
    const uint32_t axis = fabs(origin[X]) == longest(origin) ? X : fabs(origin[Y]) == longest(origin) ? Y : Z;
    if (!(origin[axis] * direction[axis] < 0)) return 0;
    return (fabs(origin[axis]) - 2 * reach) / fabs(direction[axis]);
}

void carom_make_local_ray(const tree_view *in, const float *ray, local_ray *out) {
    const placement *const placed = in->placed;
    out->thickness = INFINITY;
    if (placed && !placed->has_inverse) return;
    double offset[3], velocity[3], origin[3], direction[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        origin[k] = offset[k] = (double)ray[RAY_ORIGIN + k] - (placed ? (double)placed->transform[k][3] : 0);
        direction[k] = velocity[k] = ray[RAY_DIRECTION + k];
    }
    double error = longest(offset) * 0x1p-48;
    if (placed) {
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            origin[k] = dot_of(placed->inverse[k], offset);
            direction[k] = dot_of(placed->inverse[k], velocity);
        }
        error = error * placed->inverse_norm + placed->rounding;
    }
    const double reach = in->reach + error;
    out->start = 0;
    if (longest(origin) > reach * NEAR_REACHES) {
        out->start = time_of_approach(origin, direction, reach);
        for (uint32_t k = 0; k < 3; k++)
            origin[k] += out->start * direction[k];
    }
    const double negligible = longest(direction) * 0x1p-30;
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        out->fields[RAY_ORIGIN + k] = (float)origin[k];
        out->fields[RAY_DIRECTION + k] = fabs(direction[k]) < negligible ? 0 : (float)direction[k];
    }
    out->fields[RAY_LIMIT] = 0;
    out->thickness = (float)((error + (longest(origin) + reach) * 0x1p-21) * (1 + 0x1p-20)) + FLT_MIN;
}
