/* The public functions that take any shape, and the tables through which they find its kernels. */
#include "distance/proximity.h"

#define FORMS(name)                                                                                                    \
    { KERNEL_##name, SINGLE(name) }

/* A ray against one sphere or box is quicker without the float filter. */
const shape_kernels carom_shape_kernels[SHAPE_COUNT] = {
    [CAROM_SHAPE_AABB] = {BOX_FIELDS,
                          FORMS(aabbs_validate),
                          FORMS(aabbs_bounds),
                          {KERNEL_aabbs_raycast, SINGLE(aabb_raycast)},
                          carom_explain_box},
    [CAROM_SHAPE_SPHERE] = {SPHERE_FIELDS,
                            FORMS(spheres_validate),
                            FORMS(spheres_bounds),
                            {KERNEL_spheres_raycast, SINGLE(sphere_raycast)},
                            carom_explain_round},
    [CAROM_SHAPE_SEGMENT] = {SEGMENT_FIELDS, FORMS(segments_validate), FORMS(segments_bounds), FORMS(segments_raycast),
                             carom_explain_shape},
    [CAROM_SHAPE_CAPSULE] = {CAPSULE_FIELDS, FORMS(capsules_validate), FORMS(capsules_bounds), FORMS(capsules_raycast),
                             carom_explain_round},
    [CAROM_SHAPE_OBB] = {OBB_FIELDS, FORMS(obbs_validate), FORMS(obbs_bounds), FORMS(obbs_raycast), carom_explain_obb},
    [CAROM_SHAPE_TRIANGLE] = {TRIANGLE_FIELDS, FORMS(triangles_validate), FORMS(triangles_bounds),
                              FORMS(triangles_raycast), carom_explain_shape},
};

/* The tags, under the names that the layouts use. */
enum {
    BOX_TAG = CAROM_SHAPE_AABB,
    SPHERE_TAG = CAROM_SHAPE_SPHERE,
    SEGMENT_TAG = CAROM_SHAPE_SEGMENT,
    CAPSULE_TAG = CAROM_SHAPE_CAPSULE,
    OBB_TAG = CAROM_SHAPE_OBB,
    TRIANGLE_TAG = CAROM_SHAPE_TRIANGLE
};

/* Each pair of shapes has a test in one order or the other. */
static const kernel_forms pair_tests[SHAPE_COUNT][SHAPE_COUNT] = {
#define PAIR_TEST(name, filter, predicate, a, b, ...) [a##_TAG][b##_TAG] = FORMS(name),
#define KERNEL(...)
#define SINGLE_KERNEL(...)
#include "kernel_list.h"
};

/* The cheapest pairs also have a loop that keeps a probe in registers. */
static const kernel_forms probe_tests[SHAPE_COUNT][SHAPE_COUNT] = {
#define PROBE_TEST(name, filter, predicate, set, probe, ...) [set##_TAG][probe##_TAG] = FORMS(name),
#define KERNEL(...)
#define SINGLE_KERNEL(...)
#include "kernel_list.h"
};

overlap_kernel carom_overlap_kernel(carom_shape a, carom_shape b) {
    const bool swapped = !pair_tests[a][b].single;
    CAROM_ASSERT(!swapped || pair_tests[b][a].single);
    return (overlap_kernel){swapped ? pair_tests[b][a] : pair_tests[a][b], swapped};
}

void carom_write_geometry(carom_shape shape, const float *fields, carom_geometry *out) {
    uint32_t words[MAX_SHAPE_FIELDS] = {0};
    _Static_assert(sizeof words == sizeof out->as, "the largest shape fills a geometry");
    for (uint32_t k = 0; k < carom_shape_kernels[shape].fields; k++)
        words[k] = standard_bits(bits_at(fields + k));
    out->shape = shape;
    memcpy(&out->as, words, sizeof words);
}

shape_view carom_view_of_geometries(const carom_geometries *set) {
    switch (set ? set->shape : CAROM_SHAPE_MAX) {
    case CAROM_SHAPE_AABB:
        return view_of_aabbs(&set->as.aabbs);
    case CAROM_SHAPE_SPHERE:
        return view_of_spheres(&set->as.spheres);
    case CAROM_SHAPE_SEGMENT:
        return view_of_segments(&set->as.segments);
    case CAROM_SHAPE_CAPSULE:
        return view_of_capsules(&set->as.capsules);
    case CAROM_SHAPE_OBB:
        return view_of_obbs(&set->as.obbs);
    case CAROM_SHAPE_TRIANGLE:
        return view_of_triangles(&set->as.triangles);
    default:
        return (shape_view){.usable = false};
    }
}

carom_status carom_geometries_overlap(const carom_geometries *a, const carom_geometries *b, uint8_t *hits) {
    const shape_view views[2] = {carom_view_of_geometries(a), carom_view_of_geometries(b)};
    if (!views[0].usable || !views[1].usable) return CAROM_INVALID_ARGUMENT;
    const overlap_kernel kernel = carom_overlap_kernel(a->shape, b->shape);
    return call_overlap(batch_form(kernel.forms), views[kernel.swapped], views[!kernel.swapped], hits);
}

/* Copies of a probe that are tested at once. More spread the cost of a call further, and take more stack. */
enum { PROBE_COPIES = 128 };

/* Runs the element-by-element test against arrays that repeat the probe. Beside a long filter, loading those costs
 * little, and a loop of its own for each order of each pair would triple the code. */
static uint32_t query_by_copies(overlap_kernel kernel, const shape_view *set, const carom_geometry *probe,
                                uint32_t *indices) {
    const uint32_t probe_fields = carom_shape_kernels[probe->shape].fields;
    _Alignas(CACHE_LINE) float copies[MAX_SHAPE_FIELDS][PROBE_COPIES];
    uint8_t bits[PROBE_COPIES / 8];
    kernel_batch batch = {.output = bits};
    const float **const set_inputs = batch.in + (kernel.swapped ? probe_fields : 0);
    const float **const probe_inputs = batch.in + (kernel.swapped ? 0 : set->fields);
    for (uint32_t k = 0; k < probe_fields; k++) {
        for (uint32_t i = 0; i < min_u32(set->count, PROBE_COPIES); i++)
            copies[k][i] = fields_of(probe)[k];
        probe_inputs[k] = copies[k];
    }
    uint32_t found = 0;
    for (uint32_t first = 0; first < set->count; first += batch.count) {
        for (uint32_t k = 0; k < set->fields; k++)
            set_inputs[k] = set->arrays[k] ? set->arrays[k] + first : NULL;
        batch.count = min_u32(set->count - first, PROBE_COPIES);
        batch_form(kernel.forms)(&batch);
        found += current_batch_functions()->list_bits(bits, batch.count, first, indices + found);
    }
    return found;
}

carom_status carom_geometries_query(const carom_geometries *set, const carom_geometry *probe, uint32_t *indices,
                                    uint32_t *found) {
    const shape_view view = carom_view_of_geometries(set);
    if (!view.usable || !probe || !is_known_shape(probe->shape) || !found || (!indices && view.count))
        return CAROM_INVALID_ARGUMENT;
    const kernel_forms own_loop = probe_tests[set->shape][probe->shape];
    if (own_loop.single)
        return call_query(batch_form(own_loop), view, fields_of(probe),
                          carom_shape_kernels[probe->shape].fields * sizeof(float), indices, found);
    const float_mode host = enter_float_mode();
    *found = query_by_copies(carom_overlap_kernel(set->shape, probe->shape), &view, probe, indices);
    leave_float_mode(host);
    return CAROM_OK;
}

/* Candidates that are turned round at once, for a kernel that takes its shapes in the other order. */
enum { SWAP_BLOCK = 512 };

static void swap_pairs(const carom_pair *from, size_t count, carom_pair *to) {
    for (size_t i = 0; i < count; i++)
        to[i] = (carom_pair){from[i].b, from[i].a};
}

carom_status carom_geometries_filter(const carom_geometries *a, const carom_geometries *b, carom_pairs candidates,
                                     carom_pair *kept, size_t *found) {
    const shape_view first = carom_view_of_geometries(a), second = carom_view_of_geometries(b);
    if (!first.usable || !second.usable) return CAROM_INVALID_ARGUMENT;
    const overlap_kernel kernel = carom_overlap_kernel(a->shape, b->shape);
    if (!kernel.swapped || candidates.count == 0)
        return call_candidates(batch_form(kernel.forms), first, second, candidates, kept, found);

    /* A later block must not fail once an earlier one has written. */
    if (!candidates.items || !kept || !found) return CAROM_INVALID_ARGUMENT;
    const carom_pair largest = current_batch_functions()->find_largest(candidates.items, candidates.count);
    if (largest.a >= first.count || largest.b >= second.count) return CAROM_INVALID_ARGUMENT;
    size_t total = 0;
    for (size_t done = 0; done < candidates.count; done += SWAP_BLOCK) {
        carom_pair block[SWAP_BLOCK];
        size_t count = candidates.count - done < SWAP_BLOCK ? candidates.count - done : SWAP_BLOCK;
        swap_pairs(candidates.items + done, count, block);
        (void)call_candidates(batch_form(kernel.forms), second, first, (carom_pairs){block, count}, block, &count);
        swap_pairs(block, count, kept + total);
        total += count;
    }
    *found = total;
    return CAROM_OK;
}

carom_status carom_geometries_raycast(const carom_geometries *set, carom_ray ray, float *t) {
    const shape_view view = carom_view_of_geometries(set);
    if (!view.usable) return CAROM_INVALID_ARGUMENT;
    return call_raycast(batch_form(carom_shape_kernels[set->shape].raycast), view, &ray, t);
}

carom_status carom_geometries_bounds(const carom_geometries *set, const carom_aabb_arrays *out) {
    const shape_view view = carom_view_of_geometries(set);
    if (!view.usable) return CAROM_INVALID_ARGUMENT;
    return call_bounds(batch_form(carom_shape_kernels[set->shape].bounds), view, out);
}

carom_status carom_geometries_validate(const carom_geometries *set, carom_invalid *first) {
    const shape_view view = carom_view_of_geometries(set);
    if (!view.usable) return CAROM_INVALID_ARGUMENT;
    const shape_kernels *const kernels = &carom_shape_kernels[set->shape];
    return carom_call_validate(batch_form(kernels->validate), view, kernels->explain, first);
}

bool carom_fields_overlap(carom_shape a_shape, const float *a, carom_shape b_shape, const float *b) {
    const overlap_kernel kernel = carom_overlap_kernel(a_shape, b_shape);
    const uint32_t a_fields = carom_shape_kernels[a_shape].fields, b_fields = carom_shape_kernels[b_shape].fields;
    float in[MAX_INPUTS];
    memcpy(in + (kernel.swapped ? b_fields : 0), a, a_fields * sizeof(float));
    memcpy(in + (kernel.swapped ? 0 : a_fields), b, b_fields * sizeof(float));
    return kernel.forms.single(in).code;
}

bool carom_geometry_overlaps(const carom_geometry *a, const carom_geometry *b) {
    if (!is_geometry(a) || !is_geometry(b)) return false;
    const float_mode host = enter_float_mode();
    const bool hit = carom_fields_overlap(a->shape, fields_of(a), b->shape, fields_of(b));
    leave_float_mode(host);
    return hit;
}

float carom_geometry_sweep_sphere(const carom_geometry *target, carom_sphere sphere, carom_vector move) {
    if (!is_geometry(target)) return INFINITY;
    const float path[PATH_FIELDS] = {sphere.x, sphere.y, sphere.z, sphere.radius, move.x, move.y, move.z, 1};
    const float_mode host = enter_float_mode();
    const float t = carom_time_of_impact(target->shape, fields_of(target), path);
    leave_float_mode(host);
    return t;
}
