/* The oracle for instances: one set of all their triangles, placed by the formula of bvh.h. The includer defines
 * REQUIRE. */
#ifndef TESTS_BVH_PLACED_MESHES_H
#define TESTS_BVH_PLACED_MESHES_H

#include "sweep_agreement.h"

typedef struct placed_meshes {
    subject tested;
    uint32_t *ids, *parts, *layers;
    uint64_t *categories;
} placed_meshes;

/* Whether the transform is finite, and its determinant is not exactly 0. */
static inline bool is_valid_instance(const carom_instance *instance) {
    double terms[12];
    for (size_t k = 0; k < 12; k++)
        if (!isfinite(instance->transform[k / 4][k % 4])) return false;
    for (size_t k = 0; k < 6; k++) {
        const size_t turn = k < 3 ? 1 : 2;
        const double two = (double)instance->transform[0][k % 3] * instance->transform[1][(k + turn) % 3];
        const double third = (k < 3 ? 1.0 : -1.0) * instance->transform[2][(k + 2 * turn) % 3];
        terms[2 * k] = two * third;
        terms[2 * k + 1] = fma(two, third, -terms[2 * k]);
    }
    return sign_of_sum(terms, 12) != 0;
}

static inline carom_geometry place_triangle(const carom_instance *instance, carom_geometry triangle) {
    float own[3][3], placed[9];
    memcpy(own, &triangle.as, sizeof own);
    for (size_t k = 0; k < 9; k++) {
        const float *const row = instance->transform[k % 3], *const at = own[k / 3];
        placed[k] = (float)((double)row[0] * at[0] + (double)row[1] * at[1] + (double)row[2] * at[2] + row[3]);
    }
    return geometry_of(CAROM_SHAPE_TRIANGLE, placed);
}

/* triangles[i] are those of the mesh of instance i. An invalid instance has none in the set. */
static inline placed_meshes place_meshes(const carom_bvh *bvh, const carom_instance *instances,
                                         const shape_set *const *triangles, uint32_t count) {
    uint32_t total = 0;
    for (uint32_t id = 0; id < count; id++)
        total += is_valid_instance(&instances[id]) ? triangles[id]->count : 0;
    const shape_set all = new_shape_set(CAROM_SHAPE_TRIANGLE, total);
    placed_meshes self = {.ids = allocate_array(total, sizeof *self.ids),
                          .parts = allocate_array(total, sizeof *self.parts),
                          .layers = allocate_array(total, sizeof *self.layers),
                          .categories = allocate_array(total, sizeof *self.categories)};
    for (uint32_t id = 0, i = 0; id < count; id++) {
        const uint32_t parts = is_valid_instance(&instances[id]) ? triangles[id]->count : 0;
        for (uint32_t part = 0; part < parts; part++, i++) {
            set_shape_at(&all, i, place_triangle(&instances[id], shape_at(triangles[id], part)));
            self.ids[i] = id;
            self.parts[i] = part;
            self.layers[i] = instances[id].layer;
            self.categories[i] = instances[id].category;
        }
    }
    self.tested = new_subject(bvh, all);
    self.tested.is_mesh = true;
    self.tested.ids = self.ids;
    self.tested.parts = self.parts;
    self.tested.layers = self.layers;
    self.tested.categories = self.categories;
    return self;
}

static inline void free_placed_meshes(placed_meshes *self) {
    free_subject(&self->tested);
    free(self->tested.sets[0].fields);
    free(self->ids);
    free(self->parts);
    free(self->layers);
    free(self->categories);
}

#endif
