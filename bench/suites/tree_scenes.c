#include "suites/tree_scenes.h"

#include "common/memory.h"
#include "scenes/generator.h"
#include "suites/kernels/shapes.h"

#include <math.h>
#include <string.h>

typedef struct corner {
    float at[3];
    uint32_t place; /* among the indices */
} corner;

static int by_position(const void *a, const void *b) { return memcmp(a, b, offsetof(corner, place)); }

/* Gives equal corners one vertex. Vertices come in the order of their first use, as in most meshes. */
static tree_input join_corners(const float *positions, uint32_t triangles) {
    const uint32_t count = 3 * triangles;
    corner *const sorted = memory_allocate(count, sizeof *sorted);
    for (uint32_t i = 0; i < count; i++) {
        memcpy(sorted[i].at, positions + (size_t)3 * i, sizeof sorted->at);
        sorted[i].place = i;
    }
    qsort(sorted, count, sizeof *sorted, by_position);
    uint32_t *const indices = memory_allocate(count + 1, sizeof *indices);
    for (uint32_t i = 0, group = 0; i < count; i++) {
        group += i > 0 && by_position(&sorted[i - 1], &sorted[i]) != 0;
        indices[sorted[i].place] = group;
    }
    uint32_t *const ends = memory_allocate(count, sizeof *ends), vertex_count = 0; /* 1 + each group's vertex */
    float *const vertices = memory_allocate((size_t)3 * count + 1, sizeof *vertices);
    for (uint32_t i = 0; i < count; i++) {
        if (ends[indices[i]] == 0) {
            memcpy(vertices + (size_t)3 * vertex_count, positions + (size_t)3 * i, 3 * sizeof *vertices);
            ends[indices[i]] = ++vertex_count;
        }
        indices[i] = ends[indices[i]] - 1;
    }
    free(sorted);
    free(ends);
    return (tree_input){OF_TRIANGLES, triangles, vertex_count, vertices, indices};
}

/* A point of a grid on a cube's face, pushed out to a ball with lumps. Only square roots are the same on every
 * platform, so the lumps are a polynomial. */
static void place_on_ball(uint32_t face, uint32_t u, uint32_t v, uint32_t side, float out[3]) {
    double at[3];
    at[face % 3] = face < 3 ? 1 : -1;
    at[(face + 1) % 3] = 2.0 * u / side - 1;
    at[(face + 2) % 3] = 2.0 * v / side - 1;
    double lumps = 1;
    for (int k = 0; k < 3; k++)
        lumps *= at[k] * (5 + at[k] * at[k] * (16 * at[k] * at[k] - 20)); /* Chebyshev's, of degree 5 */
    const double scale = (1 + lumps / 4) / sqrt(at[0] * at[0] + at[1] * at[1] + at[2] * at[2]);
    for (int k = 0; k < 3; k++)
        out[k] = (float)(at[k] * scale);
}

static tree_input make_ball(uint32_t count) {
    static const uint32_t across[6] = {0, 1, 0, 1, 1, 0}, up[6] = {0, 0, 1, 0, 1, 1};
    const uint32_t side = (uint32_t)ceil(sqrt(count / 12.0)), squares = 6 * side * side;
    float *const positions = memory_allocate((size_t)18 * squares, sizeof *positions);
    for (uint32_t i = 0; i < squares; i++)
        for (size_t k = 0; k < 6; k++)
            place_on_ball(i / side / side, i % side + across[k], i / side % side + up[k], side,
                          positions + (size_t)18 * i + 3 * k);
    const tree_input mesh = join_corners(positions, 2 * squares);
    free(positions);
    return mesh;
}

/* Those of the file's fullest frame, whose count is the row's. */
static tree_input read_triangles(scene *file) {
    frame shapes = {0};
    scene_rewind(file);
    for (bool has_more = true; has_more && shapes.count < scene_describe(file)->max_count;)
        has_more = scene_next(file, &shapes);
    float *const positions = memory_allocate((size_t)9 * shapes.count, sizeof *positions);
    for (size_t i = 0; i < shapes.count; i++)
        for (size_t k = 0; k < 9; k++)
            positions[9 * i + k] = shapes.columns[k] ? shapes.columns[k][i] : 0;
    const tree_input mesh = join_corners(positions, shapes.count);
    free(positions);
    return mesh;
}

static tree_input scatter(tree_content content, uint32_t count) {
    float *const spheres = memory_allocate((size_t)4 * count + 1, sizeof *spheres);
    random_state random = {1};
    const double side = generator_side(3, count);
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < 3; k++)
            spheres[4 * i + k] = random_float(&random, 0, side);
        spheres[4 * i + 3] = content == OF_POINTS ? 0 : random_float(&random, 0.25, 0.75);
    }
    return (tree_input){content, count, count, spheres, NULL};
}

tree_scene tree_scene_open(const row *self, tree_content content) {
    const bool is_mesh = content == OF_TRIANGLES;
    tree_scene made = {.input = !is_mesh     ? scatter(content, self->count)
                                : self->file ? read_triangles(self->file)
                                             : make_ball(self->count),
                       .bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}};
    for (size_t k = 0; k < 3; k++) {
        for (size_t i = 0; i < made.input.vertex_count; i++) {
            const float value = made.input.vertices[(is_mesh ? 3 : 4) * i + k];
            made.bounds.min[k] = fminf(made.bounds.min[k], value);
            made.bounds.max[k] = fmaxf(made.bounds.max[k], value);
        }
        made.size = fmaxf(made.size, made.bounds.max[k] - made.bounds.min[k]);
    }
    return made;
}

void tree_scene_close(tree_scene *self) {
    free((void *)self->input.vertices);
    free((void *)self->input.indices);
}

/* It looks down the z axis, from far enough away to see all. */
static tree_probe camera_ray(const tree_scene *self, uint32_t i, uint32_t count) {
    const uint32_t side = (uint32_t)sqrt(count), column = i % side, line = i / side;
    const carom_aabb box = self->bounds;
    const carom_ray ray = {{(box.min[0] + box.max[0]) / 2, (box.min[1] + box.max[1]) / 2, box.max[2] + self->size},
                           {((float)column + 0.5f) / (float)side * 0.75f - 0.375f,
                            ((float)line + 0.5f) / (float)side * 0.75f - 0.375f, -1},
                           INFINITY};
    return (tree_probe){ray, 0};
}

/* A sphere's radius is a hundredth of the scene. A capsule is five radii long, and a move is twenty-five. */
tree_probe tree_scene_probe(const tree_scene *self, probe_pattern pattern, uint32_t i, uint32_t count,
                            random_state *random) {
    if (pattern == CAMERA_RAYS) return camera_ray(self, i, count);
    tree_probe probe = {.ray.max_t = pattern == RANDOM_RAYS ? INFINITY : 1};
    probe.radius = pattern == RANDOM_RAYS ? 0 : self->size / 100;
    const size_t vertex = random_below(random, self->input.vertex_count);
    draw_direction(random, true, probe.ray.direction);
    for (size_t k = 0; k < 3; k++) {
        probe.ray.origin[k] = pattern == ON_SURFACE ? self->input.vertices[3 * vertex + k]
                                                    : random_float(random, self->bounds.min[k], self->bounds.max[k]);
        if (pattern != RANDOM_RAYS) probe.ray.direction[k] *= probe.radius * (pattern == ON_SURFACE ? 5.0f : 25.0f);
    }
    return probe;
}
