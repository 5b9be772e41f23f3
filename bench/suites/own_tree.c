#include "suites/trees.h"

#include "suites/kernels/shapes.h"

#include <math.h>
#include <string.h>

enum { PROP_STEPS = 8 };

typedef struct own_tree {
    const carom_bvh *bvh;
    carom_bvh *fixed, *prop, *placed;
    carom_world *world;
    uint32_t count, *ids;
    float *columns, side;
    carom_proximity *contacts;
    size_t contact_capacity;
} own_tree;

/* Spheres as four arrays, or their boxes as six. */
static own_tree *new_tree(const tree_input *input) {
    own_tree *const self = memory_allocate(1, sizeof *self);
    const size_t count = self->count = input->count;
    self->ids = memory_allocate(count, sizeof *self->ids);
    if (input->indices || input->prop) return self;
    const bool is_round = input->content == OF_SPHERES || input->content == OF_POINTS;
    self->columns = memory_allocate(6 * count, sizeof *self->columns);
    for (size_t i = 0; i < count; i++) {
        const float *const sphere = input->vertices + 4 * i;
        for (size_t k = 0; k < 3; k++) {
            self->columns[k * count + i] = is_round ? sphere[k] : sphere[k] - sphere[3];
            self->columns[(3 + k) * count + i] = is_round ? sphere[3] : sphere[k] + sphere[3];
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
    carom_bvh_destroy(self->placed);
    carom_bvh_destroy(self->prop);
    carom_bvh_destroy(self->fixed);
    carom_world_destroy(self->world);
    free(self->ids);
    free(self->columns);
    free(self->contacts);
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

/* Wakes all the boxes of the world: they shake along x, and end where they were. */
static carom_status shake_world(own_tree *self) {
    enum { STEPS = 8 };
    carom_status status = CAROM_OK;
    for (uint32_t step = 0; step < STEPS && status == CAROM_OK; step++) {
        carom_aabbs boxes = boxes_of(self);
        if (step % 2 == 0) boxes.min[0] = boxes.max[0];
        carom_events events;
        status = carom_world_put_aabbs(self->world, self->ids, &boxes);
        if (status == CAROM_OK) status = carom_world_step(self->world, &events);
    }
    return status;
}

static carom_status create_mesh(const tree_input *input, const carom_options *options, carom_bvh **out) {
    return carom_bvh_create_mesh(options, input->vertices, 3 * sizeof(float), input->vertex_count, input->indices,
                                 input->count, out);
}

carom_status tree_move_props(void *tree, const uint32_t *ids, const prop_place *places, uint32_t count) {
    return carom_bvh_move_instances(((own_tree *)tree)->placed, ids, places->transform[0], count);
}

/* Each prop starts in the place of another, and goes to its own in straight steps. They move one at a time. */
static prop_place place_on_the_way(const tree_input *input, uint32_t id, uint32_t steps_left) {
    prop_place place = input->places[id];
    const prop_place *const start = &input->places[input->place_count - 1 - id];
    for (size_t k = 0; k < 3; k++)
        place.transform[k][3] += (start->transform[k][3] - place.transform[k][3]) * (float)steps_left / PROP_STEPS;
    return place;
}

/* The instances are the props, and then the input's own mesh if it has one. */
static carom_status place_props(own_tree *self, const tree_input *input, const carom_options *options) {
    carom_status status = create_mesh(input, options, &self->fixed);
    if (status == CAROM_OK) status = create_mesh(input->prop, options, &self->prop);
    const uint32_t count = input->place_count;
    uint32_t steps_left = input->content == OF_MOVED_PROPS ? PROP_STEPS : 0;
    carom_instance *const instances = memory_allocate(count + 1, sizeof *instances);
    for (uint32_t id = 0; id < count; id++) {
        const prop_place place = place_on_the_way(input, id, steps_left);
        instances[id] = (carom_instance){.mesh = self->prop, .category = 1};
        memcpy(instances[id].transform, &place, sizeof place);
    }
    instances[count] = (carom_instance){self->fixed, {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}, 0, 1};
    if (status == CAROM_OK)
        status = carom_bvh_create_instances(options, instances, count + (input->count > 0), &self->placed);
    free(instances);
    while (steps_left-- > 0)
        for (uint32_t id = 0; id < count && status == CAROM_OK; id++) {
            const prop_place place = place_on_the_way(input, id, steps_left);
            status = tree_move_props(self, &id, &place, 1);
        }
    return status;
}

static carom_status fill_tree(own_tree *self, const tree_input *input, const carom_options *options) {
    if (input->prop) return place_props(self, input, options);
    if (input->content == OF_TRIANGLES) return create_mesh(input, options, &self->fixed);
    if (input->content == OF_WORLD || input->content == OF_MOVING_WORLD) {
        const carom_status status = fill_world(self, options);
        return status == CAROM_OK && input->content == OF_MOVING_WORLD ? shake_world(self) : status;
    }
    const carom_aabbs at = boxes_of(self);
    const carom_geometries boxes = {CAROM_SHAPE_AABB, {.aabbs = at}};
    const carom_geometries spheres = {CAROM_SHAPE_SPHERE,
                                      {.spheres = {at.min[0], at.min[1], at.min[2], at.max[0], at.count}}};
    return carom_bvh_create(options, input->content == OF_BOXES ? &boxes : &spheres, &self->fixed);
}

void *tree_create(const tree_input *input, const carom_options *options) {
    own_tree *const self = new_tree(input);
    const carom_status status = fill_tree(self, input, options);
    self->bvh = self->world ? carom_world_bvh(self->world) : self->placed ? self->placed : self->fixed;
    if (status == CAROM_OK) return self;
    destroy(self);
    return NULL;
}

const carom_bvh *tree_bvh(void *tree) { return ((const own_tree *)tree)->bvh; }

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

static float closest(void *tree, const tree_probe *probe) {
    carom_ray_hit hit;
    carom_bvh_raycast_closest(tree_bvh(tree), probe->ray, NULL, &hit);
    return hit.t;
}

static float any(void *tree, const tree_probe *probe) {
    bool hit;
    carom_bvh_raycast_any(tree_bvh(tree), probe->ray, NULL, &hit);
    return hit ? 0 : INFINITY;
}

carom_geometry tree_probe_shape(const tree_probe *probe, tree_question question) {
    const carom_point a = origin_of(probe);
    const float *const along = probe->ray.direction, r = probe->radius;
    if (question == ASK_SPHERE) return (carom_geometry){CAROM_SHAPE_SPHERE, {.sphere = sphere_of(probe)}};
    if (question == ASK_BOX)
        return (carom_geometry){CAROM_SHAPE_AABB, {.aabb = {{a.x - r, a.y - r, a.z - r}, {a.x + r, a.y + r, a.z + r}}}};
    return (carom_geometry){CAROM_SHAPE_CAPSULE, {.capsule = {a, {a.x + along[0], a.y + along[1], a.z + along[2]}, r}}};
}

static float count_touching(void *tree, const tree_probe *probe, tree_question question) {
    const carom_geometry shape = tree_probe_shape(probe, question);
    return (float)find_touching(tree, &shape);
}

static float capsule(void *tree, const tree_probe *probe) { return count_touching(tree, probe, ASK_CAPSULE); }
static float box(void *tree, const tree_probe *probe) { return count_touching(tree, probe, ASK_BOX); }
static float sphere(void *tree, const tree_probe *probe) { return count_touching(tree, probe, ASK_SPHERE); }

/* The body, less that much on every side. */
static carom_geometry body_of(const tree_probe *probe, tree_question question, float inset) {
    const carom_point at = origin_of(probe);
    const float r = probe->radius - inset, h = BODY_HALF_AXIS + r;
    if (question == ASK_CAPSULE_SWEEP) {
        const carom_capsule upright = {{at.x, at.y - BODY_HALF_AXIS, at.z}, {at.x, at.y + BODY_HALF_AXIS, at.z}, r};
        return (carom_geometry){CAROM_SHAPE_CAPSULE, {.capsule = upright}};
    }
    if (question == ASK_AABB_SWEEP)
        return (carom_geometry){CAROM_SHAPE_AABB,
                                {.aabb = {{at.x - r, at.y - h, at.z - r}, {at.x + r, at.y + h, at.z + r}}}};
    if (question != ASK_OBB_SWEEP) return (carom_geometry){CAROM_SHAPE_SPHERE, {.sphere = {at.x, at.y, at.z, r}}};
    const float *const move = probe->ray.direction, length = sqrtf(move[0] * move[0] + move[2] * move[2]);
    const float x = move[0] / length, z = move[2] / length;
    return (carom_geometry){CAROM_SHAPE_OBB, {.obb = {at, {r, h, r}, {{x, 0, z}, {0, 1, 0}, {-z, 0, x}}}}};
}

carom_sweep tree_probe_sweep(const tree_probe *probe, tree_question question) {
    const float *const move = probe->ray.direction;
    return (carom_sweep){body_of(probe, question, BODY_SKIN), {move[0], move[1], move[2]}, BODY_SKIN};
}

bool tree_is_clear(void *tree, const tree_probe *probe, tree_question question) {
    const carom_geometry shape = body_of(probe, question, 0);
    return find_touching(tree, &shape) == 0;
}

/* If the contacts do not fit, it makes room and asks again. */
static float contacts(void *tree, const tree_probe *probe) {
    own_tree *const self = tree;
    const carom_geometry shape = tree_probe_shape(probe, ASK_CAPSULE);
    size_t found = 0;
    do {
        if (found)
            self->contacts = memory_reserve(self->contacts, &self->contact_capacity, found, sizeof *self->contacts);
        carom_bvh_separation_batch(self->bvh, &shape, 1, 0, NULL, self->contacts, self->contact_capacity, &found);
    } while (found > self->contact_capacity);
    float deepest = INFINITY;
    for (size_t i = 0; i < found; i++)
        deepest = tree_deeper(deepest, &self->contacts[i]);
    return deepest;
}

static float sweep(void *tree, const tree_probe *probe) {
    const float *const move = probe->ray.direction;
    carom_ray_hit hit;
    carom_bvh_sweep_sphere(tree_bvh(tree), sphere_of(probe), (carom_vector){move[0], move[1], move[2]}, NULL, &hit);
    return hit.t;
}

static float sweep_body(void *tree, const tree_probe *probe, tree_question question) {
    const carom_sweep body = tree_probe_sweep(probe, question);
    carom_hit hit;
    carom_bvh_sweep_batch(tree_bvh(tree), &body, 1, NULL, &hit);
    return hit.t;
}

static float sphere_sweep(void *tree, const tree_probe *probe) { return sweep_body(tree, probe, ASK_SPHERE_SWEEP); }
static float capsule_sweep(void *tree, const tree_probe *probe) { return sweep_body(tree, probe, ASK_CAPSULE_SWEEP); }
static float aabb_sweep(void *tree, const tree_probe *probe) { return sweep_body(tree, probe, ASK_AABB_SWEEP); }
static float obb_sweep(void *tree, const tree_probe *probe) { return sweep_body(tree, probe, ASK_OBB_SWEEP); }

static float nearest(void *tree, const tree_probe *probe) {
    uint32_t ids[NEIGHBORS], found;
    float distances[NEIGHBORS];
    carom_bvh_nearest(tree_bvh(tree), origin_of(probe), INFINITY, NULL, ids, distances, NEIGHBORS, &found);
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

#define SINGLE_CALLS                                                                                                   \
    {                                                                                                                  \
        closest, any, capsule, sweep, nearest, frustum, contacts, box, sphere, sphere_sweep, capsule_sweep,            \
            aabb_sweep, obb_sweep                                                                                      \
    }

const tree_peer carom_tree = {.destroy = destroy, .ask = SINGLE_CALLS, .ask_batch = tree_ask_batch};

static void *create_alone(const tree_input *input, const peer_setting *setting) {
    (void)setting;
    return tree_create(input, NULL);
}

const tree_peer single_peer = {
    {.name = "single", .kind = OWN_VARIANT}, UINT32_MAX, create_alone, destroy, SINGLE_CALLS, NULL};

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

const tree_peer scan_peer = {{.name = "scan", .kind = OWN_VARIANT},
                             1U << OF_WORLD,
                             create_arrays,
                             destroy,
                             {[ASK_FRUSTUM] = scan_frustum},
                             NULL};
