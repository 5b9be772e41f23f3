#include "convex.h"

#include <math.h>
#include <stdlib.h>

static Q face_at(float coordinate) { return of(isinf(coordinate) ? copysign(0x1p900, coordinate) : coordinate); }

/* Each corner solves axes[k] . (corner - center) = +-half_size[k]. */
static convex corners_of_obb(const float *box) {
    const V axes[3] = {vec(box + 6), vec(box + 9), vec(box + 12)};
    const Q volume = dot(axes[0], cross(axes[1], axes[2]));
    convex corners = {{vec(box)}, 1, of(0)};
    for (int k = 0; k < 3; k++, corners.count *= 2) {
        const V step = scaled(cross(axes[(k + 1) % 3], axes[(k + 2) % 3]), over(of(box[3 + k]), volume));
        for (int i = 0; i < corners.count; i++) {
            corners.points[corners.count + i] = plus(corners.points[i], step);
            corners.points[i] = minus(corners.points[i], step);
        }
    }
    return corners;
}

convex convex_of(const carom_geometry *shape) {
    const float *const f = (const float *)&shape->as;
    switch (shape->shape) {
    case CAROM_SHAPE_SPHERE:
        return (convex){{vec(f)}, 1, of(f[3])};
    case CAROM_SHAPE_SEGMENT:
        return (convex){{vec_2d(f), vec_2d(f + 2)}, 2, of(0)};
    case CAROM_SHAPE_CAPSULE:
        return (convex){{vec(f), vec(f + 3)}, 2, of(f[6])};
    case CAROM_SHAPE_TRIANGLE:
        return (convex){{vec(f), vec(f + 3), vec(f + 6)}, 3, of(0)};
    case CAROM_SHAPE_OBB:
        return corners_of_obb(f);
    default: {
        convex box = {.count = 8, .radius = of(0)};
        for (int i = 0; i < 8; i++)
            for (int k = 0; k < 3; k++)
                box.points[i].at[k] = face_at(f[i >> k & 1 ? 3 + k : k]);
        return box;
    }
    }
}

/* The point with the least (way = 1) or greatest (way = -1) dot product. */
static V extreme(const convex *shape, V direction, int way) {
    int best = 0;
    Q record = dot(shape->points[0], direction);
    for (int i = 1; i < shape->count; i++) {
        const Q value = dot(shape->points[i], direction);
        if (way * sgn(sub(value, record)) >= 0) continue;
        best = i;
        record = value;
    }
    return shape->points[best];
}

/* The origin's foot on the flat through some points, by Gauss-Jordan elimination. Returns whether it lies strictly
 * inside their simplex. */
static bool find_foot(const V *points, int count, V *foot) {
    const int n = count - 1;
    V edges[3];
    Q rows[3][4];
    for (int i = 0; i < n; i++)
        edges[i] = minus(points[i + 1], points[0]);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            rows[i][j] = j < i ? rows[j][i] : dot(edges[i], edges[j]);
        rows[i][n] = neg(dot(edges[i], points[0]));
    }
    for (int pivot = 0; pivot < n; pivot++) {
        if (sgn(rows[pivot][pivot]) == 0) return false;
        for (int i = 0; i < n; i++) {
            const Q factor = over(rows[i][pivot], rows[pivot][pivot]);
            for (int j = pivot + 1; i != pivot && j <= n; j++)
                rows[i][j] = sub(rows[i][j], mul(factor, rows[pivot][j]));
        }
    }
    Q shares[3], rest = of(1);
    for (int i = 0; i < n; i++) {
        shares[i] = over(rows[i][n], rows[i][i]);
        rest = sub(rest, shares[i]);
        if (sgn(shares[i]) <= 0 || sgn(rest) <= 0) return false;
    }
    *foot = points[0];
    for (int i = 0; i < n; i++)
        *foot = plus(*foot, scaled(edges[i], shares[i]));
    return true;
}

typedef struct simplex {
    V points[4], nearest;
    int count;
} simplex;

/* The face, among those with the new point, that is nearest to the origin. */
static simplex with_point(const simplex *old, V point) {
    simplex best = {{point}, point, 1};
    for (int subset = 1; subset < 1 << old->count; subset++) {
        simplex face = {{point}, point, 1};
        for (int i = 0; i < old->count; i++)
            if (subset >> i & 1) face.points[face.count++] = old->points[i];
        if (find_foot(face.points, face.count, &face.nearest) &&
            sgn(sub(square(face.nearest), square(best.nearest))) < 0)
            best = face;
    }
    return best;
}

V shortest_between(const convex *a, const convex *b) {
    const V first = minus(b->points[0], a->points[0]);
    simplex current = {{first}, first, 1};
    for (;;) {
        const V v = current.nearest, next = minus(extreme(b, v, 1), extreme(a, v, -1));
        if (sgn(sub(dot(next, v), square(v))) >= 0) return v;
        if (current.count == 4) abort();
        current = with_point(&current, next);
    }
}

bool convexes_touch(const convex *a, const convex *b) {
    const Q reach = add(a->radius, b->radius);
    return sgn(sub(square(shortest_between(a, b)), mul(reach, reach))) <= 0;
}
