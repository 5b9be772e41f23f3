/* A character walks over a mesh, up a ramp, into a slanted wall and along it. Each frame is one collide and slide:
 *
 *     sweep the capsule  ->  go as far as the hit  ->  turn the rest of the move along the surface  ->  sweep again */
#include "check.h"

/* y is up. Ground is any surface whose normal has at least that y: a slope of 60 degrees, or the edge of a step that is
 * half as high as the radius. */
static const float radius = 0.4f, height = 1.8f, skin = 0.02f, least_ground_y = 0.5f;

static float dot(carom_vector u, carom_vector v) { return u.x * v.x + u.y * v.y + u.z * v.z; }

static carom_vector cross(carom_vector u, carom_vector v) {
    return (carom_vector){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

static carom_vector scaled(carom_vector v, float factor) {
    return (carom_vector){v.x * factor, v.y * factor, v.z * factor};
}

static carom_vector sum(carom_vector u, carom_vector v) { return (carom_vector){u.x + v.x, u.y + v.y, u.z + v.z}; }

static carom_geometry body_at(carom_point feet) {
    const carom_point low = {feet.x, feet.y + radius, feet.z}, high = {feet.x, feet.y + height - radius, feet.z};
    return (carom_geometry){CAROM_SHAPE_CAPSULE, {.capsule = {low, high, radius}}};
}

/* Returns where the feet end up. wanted is the move of one frame, with gravity in it. */
static carom_point collide_and_slide(const carom_bvh *level, carom_point feet, carom_vector wanted) {
    carom_vector move = wanted, wall = {0, 0, 0};
    for (int sweeps = 0; sweeps < 6; sweeps++) {
        const carom_sweep sweep = {body_at(feet), move, skin};
        carom_hit hit;
        check(carom_bvh_sweep_batch(level, &sweep, 1, NULL, &hit));
        if (hit.t > 1) return sum(feet, move);
        feet = sum(feet, scaled(move, hit.t));
        wanted = scaled(wanted, 1 - hit.t);

        carom_vector normal = hit.normal;
        const bool is_ground = normal.y >= least_ground_y;
        if (is_ground) { /* The fall ends. The rest keeps its course, and rises or sinks with the ground. */
            wanted.y = 0;
            move = (carom_vector){wanted.x, -dot(wanted, normal) / normal.y, wanted.z};
        } else { /* A wall takes away the part that leads into it. A steep slope may not lift a walk. */
            if (wanted.y == 0 && normal.y > 0) normal.y = 0;
            move = sum(wanted, scaled(normal, -dot(wanted, normal) / dot(normal, normal)));
        }
        /* If that leads back into the last wall, only the crease between the two surfaces is left. */
        const carom_vector crease = cross(wall, normal);
        if (dot(move, wall) < 0 && dot(crease, crease) > 1e-6f)
            move = scaled(crease, dot(wanted, crease) / dot(crease, crease));
        if (!is_ground) wall = normal;
    }
    return feet;
}

/* Rounding wears the skin away, and the more quickly the further the body is from the origin. So each frame ends with a
 * push back from the nearest surface. */
static carom_point restore_skin(const carom_bvh *level, carom_point feet) {
    const carom_geometry body = body_at(feet);
    carom_proximity nearby[16];
    size_t found;
    check(carom_bvh_separation_batch(level, &body, 1, skin, NULL, nearby, 16, &found));
    carom_separation nearest = {.distance = skin};
    for (size_t i = 0; i < found && i < 16; i++)
        if (nearby[i].separation.distance < nearest.distance) nearest = nearby[i].separation;
    return sum(feet, scaled(nearest.normal, skin - nearest.distance));
}

/* A floor, a ramp from x = 2 to 6, a landing, and a wall on the landing from (7, -2) to (11, 6). */
static const float vertices[12][3] = {{-9, 0, -9}, {-9, 0, 9}, {2, 0, -9}, {2, 0, 9},  {6, 1, -9}, {6, 1, 9},
                                      {20, 1, -9}, {20, 1, 9}, {7, 1, -2}, {11, 1, 6}, {7, 4, -2}, {11, 4, 6}};
static const uint32_t indices[8][3] = {{0, 1, 2}, {2, 1, 3}, {2, 3, 4},  {4, 3, 5},
                                       {4, 5, 6}, {6, 5, 7}, {8, 9, 10}, {10, 9, 11}};

int main(void) {
    carom_bvh *level;
    check(carom_bvh_create_mesh(NULL, vertices[0], sizeof vertices[0], 12, indices[0], 8, &level));
    carom_point feet = {0, skin, 0};
    for (int frame = 1; frame <= 180; frame++) {
        feet = collide_and_slide(level, feet, scaled((carom_vector){4, -4, 0}, 1.0f / 60)); /* forward, and down */
        feet = restore_skin(level, feet);
        if (frame % 60 == 0)
            printf("after %d s: x = %.2f, y = %.2f, z = %.2f\n", frame / 60, (double)feet.x, (double)feet.y,
                   (double)feet.z);
    }
    carom_bvh_destroy(level);
    return EXIT_SUCCESS;
}
