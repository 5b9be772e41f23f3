#include "suites/trees.h"

#include "scenes/level.h"
#include "suites/kernels/shapes.h"

#include <math.h>
#include <string.h>

typedef struct corner {
    float at[3];
    uint32_t place; /* among the indices */
} corner;

static int by_position(const void *a, const void *b) { return memcmp(a, b, offsetof(corner, place)); }

/* Gives equal corners one vertex. Vertices come in the order of their first use, as in most meshes. */
static tree_input join_corners(memory_pool *memory, const float *positions, uint32_t triangles) {
    const uint32_t count = 3 * triangles;
    corner *const sorted = memory_allocate(count, sizeof *sorted);
    for (uint32_t i = 0; i < count; i++) {
        memcpy(sorted[i].at, positions + (size_t)3 * i, sizeof sorted->at);
        sorted[i].place = i;
    }
    qsort(sorted, count, sizeof *sorted, by_position);
    uint32_t *const indices = pool_allocate(memory, count + 1, sizeof *indices);
    for (uint32_t i = 0, group = 0; i < count; i++) {
        group += i > 0 && by_position(&sorted[i - 1], &sorted[i]) != 0;
        indices[sorted[i].place] = group;
    }
    uint32_t *const ends = memory_allocate(count, sizeof *ends), vertex_count = 0; /* 1 + each group's vertex */
    float *const vertices = pool_allocate(memory, (size_t)3 * count + 1, sizeof *vertices);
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

tree_scene tree_scene_make(trial *run, tree_content content) {
    const bool is_mesh = content == OF_TRIANGLES;
    const uint32_t count = run->shapes.count;
    const size_t fields = shape_field_count(run->shapes.shape);
    float *const structs = pool_allocate(&run->memory, fields * count + 1, sizeof *structs);
    for (size_t i = 0; i < fields * count; i++)
        structs[i] = run->shapes.columns[i % fields][i / fields];
    tree_scene made = {.input = is_mesh ? join_corners(&run->memory, structs, count)
                                        : (tree_input){content, count, count, structs, NULL},
                       .is_level = run->row->recipe && run->row->recipe->variant == TREE_LEVEL,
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

/* A character is a capsule 1.8 high, which has sunk a little into the floor, and may lean on a wall. It looks about
 * from its eyes, for 50. Its stride is a sphere that goes from its waist towards the floor, up to 2 away. */
static tree_probe character_probe(uint32_t triangles, probe_pattern pattern, random_state *random) {
    const float radius = 0.3f, sunk = 0.02f;
    float at[3], heading[3];
    level_place(random, triangles, radius - sunk, at);
    draw_direction(random, true, heading);
    if (pattern == RANDOM_RAYS)
        return (tree_probe){{{at[0], at[1] + 1.6f, at[2]}, {heading[0], heading[1] / 4, heading[2]}, 50}, 0};
    if (pattern == ON_SURFACE) return (tree_probe){{{at[0], at[1] + radius - sunk, at[2]}, {0, 1.2f, 0}, 1}, radius};
    return (tree_probe){{{at[0], at[1] + 0.9f, at[2]}, {2 * heading[0], heading[1] / 2 - 0.6f, 2 * heading[2]}, 1},
                        radius};
}

/* A sphere's radius is a hundredth of the scene. A capsule is five radii long, and a move is twenty-five. */
tree_probe tree_scene_probe(const tree_scene *self, probe_pattern pattern, uint32_t i, uint32_t count,
                            random_state *random) {
    if (pattern == CAMERA_RAYS) return camera_ray(self, i, count);
    if (self->is_level) return character_probe(self->input.count, pattern, random);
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
