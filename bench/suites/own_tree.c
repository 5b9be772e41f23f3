#include "suites/trees.h"

#include "suites/kernels/shapes.h"

#include <math.h>

typedef struct own_tree {
    const carom_bvh *bvh;
    carom_bvh *fixed;
    carom_world *world;
    tree_input mesh;
    uint32_t count, *ids;
    float *columns, side;
} own_tree;

/* Spheres as four arrays, or their boxes as six. */
static own_tree *new_tree(const tree_input *input) {
    own_tree *const self = memory_allocate(1, sizeof *self);
    const size_t count = self->count = input->count;
    self->ids = memory_allocate(count, sizeof *self->ids);
    self->mesh = *input;
    if (input->content == OF_TRIANGLES) return self;
    self->columns = memory_allocate(6 * count, sizeof *self->columns);
    for (size_t i = 0; i < count; i++) {
        const float *const sphere = input->vertices + 4 * i;
        for (size_t k = 0; k < 3; k++) {
            self->columns[k * count + i] = input->content == OF_WORLD ? sphere[k] - sphere[3] : sphere[k];
            self->columns[(3 + k) * count + i] = input->content == OF_WORLD ? sphere[k] + sphere[3] : sphere[3];
        }
        self->side = fmaxf(self->side, sphere[0]);
        self->ids[i] = (uint32_t)i;
    }
    return self;
}

static carom_aabbs boxes_of(const own_tree *self) {
    const float *const at = self->columns;
    const size_t n = self->count;
    return (carom_aabbs){{at, at + n, at + 2 * n}, {at + 3 * n, at + 4 * n, at + 5 * n}, self->count};
}

static void destroy(void *tree) {
    own_tree *const self = tree;
    carom_bvh_destroy(self->fixed);
    carom_world_destroy(self->world);
    free(self->ids);
    free(self->columns);
    free(self);
}

/* Puts the boxes in a new world, and steps until all are still. */
static carom_status fill_world(own_tree *self, const carom_options *options) {
    const carom_aabbs boxes = boxes_of(self);
    carom_status status = carom_world_create(options, &self->world);
    if (status == CAROM_OK) status = carom_world_put_aabbs(self->world, self->ids, &boxes);
    carom_world_statistics statistics = {.size = sizeof statistics, .awake = 1};
    for (carom_events events; status == CAROM_OK && statistics.awake > 0;) {
        status = carom_world_step(self->world, &events);
        carom_world_get_statistics(self->world, &statistics);
    }
    return status;
}

void *tree_create(const tree_input *input, const carom_options *options) {
    own_tree *const self = new_tree(input);
    carom_status status;
    if (input->content == OF_WORLD) {
        status = fill_world(self, options);
    } else if (input->content == OF_TRIANGLES) {
        status = carom_bvh_create_mesh(options, input->vertices, 3 * sizeof(float), input->vertex_count, input->indices,
                                       input->count, &self->fixed);
    } else {
        const carom_aabbs at = boxes_of(self);
        const carom_geometries spheres = {CAROM_SHAPE_SPHERE,
                                          {.spheres = {at.min[0], at.min[1], at.min[2], at.max[0], at.count}}};
        status = carom_bvh_create(options, &spheres, &self->fixed);
    }
    self->bvh = self->world ? carom_world_bvh(self->world) : self->fixed;
    if (status == CAROM_OK) return self;
    destroy(self);
    return NULL;
}

static const carom_bvh *bvh_of(void *tree) { return ((const own_tree *)tree)->bvh; }

static carom_point origin_of(const tree_probe *probe) {
    return (carom_point){probe->ray.origin[0], probe->ray.origin[1], probe->ray.origin[2]};
}

static carom_sphere sphere_of(const tree_probe *probe) {
    return (carom_sphere){probe->ray.origin[0], probe->ray.origin[1], probe->ray.origin[2], probe->radius};
}

static uint32_t find_touching(const own_tree *self, const carom_geometry *shape) {
    uint32_t found;
    carom_bvh_query(self->bvh, shape, NULL, self->ids, self->count, &found);
    return found;
}

bool tree_is_clear(void *tree, const tree_probe *probe) {
    const carom_geometry start = {CAROM_SHAPE_SPHERE, {.sphere = sphere_of(probe)}};
    return find_touching(tree, &start) == 0;
}

static float closest(void *tree, const tree_probe *probe) {
    carom_ray_hit hit;
    carom_bvh_raycast_closest(bvh_of(tree), probe->ray, NULL, &hit);
    return hit.t;
}

static float any(void *tree, const tree_probe *probe) {
    bool hit;
    carom_bvh_raycast_any(bvh_of(tree), probe->ray, NULL, &hit);
    return hit ? 0 : INFINITY;
}

static carom_geometry capsule_of(const tree_probe *probe) {
    const carom_point a = origin_of(probe);
    const float *const along = probe->ray.direction;
    return (carom_geometry){CAROM_SHAPE_CAPSULE,
                            {.capsule = {a, {a.x + along[0], a.y + along[1], a.z + along[2]}, probe->radius}}};
}

static float capsule(void *tree, const tree_probe *probe) {
    const carom_geometry shape = capsule_of(probe);
    return (float)find_touching(tree, &shape);
}

static float contacts(void *tree, const tree_probe *probe) {
    const own_tree *const self = tree;
    const carom_geometry shape = capsule_of(probe);
    const uint32_t found = find_touching(self, &shape);
    float deepest = 0;
    for (uint32_t i = 0; i < found; i++) {
        const uint32_t *const corners = self->mesh.indices + (size_t)3 * self->ids[i];
        const carom_point *const vertices = (const carom_point *)(const void *)self->mesh.vertices;
        const carom_geometry triangle = {
            CAROM_SHAPE_TRIANGLE, {.triangle = {vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]}}};
        carom_contact contact;
        carom_geometry_contact(&triangle, &shape, &contact);
        if (contact.depth > deepest) deepest = contact.depth;
    }
    return found > 0 ? deepest : INFINITY;
}

static float sweep(void *tree, const tree_probe *probe) {
    const float *const move = probe->ray.direction;
    carom_ray_hit hit;
    carom_bvh_sweep_sphere(bvh_of(tree), sphere_of(probe), (carom_vector){move[0], move[1], move[2]}, NULL, &hit);
    return hit.t;
}

static float nearest(void *tree, const tree_probe *probe) {
    uint32_t ids[NEIGHBORS], found;
    float distances[NEIGHBORS];
    carom_bvh_nearest(bvh_of(tree), origin_of(probe), INFINITY, NULL, ids, distances, NEIGHBORS, &found);
    return found > 0 ? distances[found - 1] : INFINITY;
}

/* A camera on the near face of the cube, which looks along z to the far one, and sees a tenth of the cube. It stands in
 * the middle four tenths, where the probe says. */
static void make_frustum(const own_tree *self, const tree_probe *probe, carom_plane planes[FRUSTUM_PLANES]) {
    const float slope = 0.274f, x = 0.3f * self->side + 0.4f * probe->ray.origin[0];
    const float y = 0.3f * self->side + 0.4f * probe->ray.origin[1];
    planes[0] = (carom_plane){{1, 0, slope}, x};
    planes[1] = (carom_plane){{-1, 0, slope}, -x};
    planes[2] = (carom_plane){{0, 1, slope}, y};
    planes[3] = (carom_plane){{0, -1, slope}, -y};
    planes[4] = (carom_plane){{0, 0, 1}, 0.1f};
    planes[5] = (carom_plane){{0, 0, -1}, -self->side};
}

static float frustum(void *tree, const tree_probe *probe) {
    const own_tree *const self = tree;
    carom_plane planes[FRUSTUM_PLANES];
    make_frustum(self, probe, planes);
    uint32_t found;
    carom_bvh_query_frustum(self->bvh, planes, FRUSTUM_PLANES, NULL, self->ids, self->count, &found);
    return (float)found;
}

const tree_peer carom_tree = {.destroy = destroy, .ask = {closest, any, capsule, sweep, nearest, frustum, contacts}};

static void *create_arrays(const tree_input *input, const peer_setting *setting) {
    (void)setting;
    return new_tree(input);
}

static float scan_frustum(void *tree, const tree_probe *probe) {
    const own_tree *const self = tree;
    const carom_aabbs boxes = boxes_of(self);
    carom_plane planes[FRUSTUM_PLANES];
    make_frustum(self, probe, planes);
    uint32_t found;
    carom_aabbs_query_frustum(&boxes, planes, FRUSTUM_PLANES, self->ids, &found);
    return (float)found;
}

const tree_peer scan_peer = {
    {.name = "scan", .kind = OWN_VARIANT}, 1U << OF_WORLD, create_arrays, destroy, {[ASK_FRUSTUM] = scan_frustum}};
