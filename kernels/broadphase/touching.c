/* carom_broadphase_find_touching: chooses how the true shapes travel through the broadphase. It is a file of its own,
 * so that a program that pairs only boxes links none of the shapes' kernels. */
#include "../shapes/geometry.h"
#include "state.h"

/* Spheres and segments become records as they are. */
static box_list list_of_shapes(carom_shape shape, const shape_view *set) {
    const float *const *const in = set->arrays;
    if (shape == CAROM_SHAPE_SPHERE)
        return (box_list){.fields = {in[X], in[Y], in[Z], in[RADIUS], in[RADIUS], in[RADIUS]},
                          .form = SPHERE_FORM,
                          .radius_limit = FLT_MAX};
    const float *const *const start = in + SEGMENT_START, *const *const end = in + SEGMENT_END;
    return (box_list){.fields = {start[X], start[Y], NULL, end[X], end[Y], NULL}, .form = SEGMENT_FORM};
}

/* One pass over a set whose shapes do not become records. It writes their bounds, and may pack their fields. */
typedef struct set_job {
    const shape_view *set;
    kernel_function *bounds_kernel; /* NULL for boxes */
    float *bounds;                  /* the six arrays of the bounds, one after the other */
    float *packed;                  /* as in a shape_source, or NULL */
    uint32_t tasks;
} set_job;

/* The shapes that are bounded and then packed at once, so that they are read from memory only once. */
enum { SET_BLOCK = 256 };

static void pack_block(const kernel_batch *batch, uint32_t fields, size_t stride, float *packed) {
    for (uint32_t k = 0; k < fields; k++) {
        const float *const from = batch->in[k];
        if (!from) continue;
        CAROM_UNROLL_A_LITTLE
        for (size_t i = 0, count = batch->count; i < count; i++)
            packed[i * stride] = from[i];
        packed++;
    }
}

static void prepare_share(void *data, uint32_t task) {
    const set_job *const job = data;
    const shape_view *const set = job->set;
    const size_t stride = (size_t)carom_quads_per_shape(set) * 4;
    const uint32_t end = start_of_share(set->count, task + 1, job->tasks);
    kernel_batch batch = {0};
    for (uint32_t first = start_of_share(set->count, task, job->tasks); first < end; first += batch.count) {
        batch.count = job->packed ? min_u32(end - first, SET_BLOCK) : end - first;
        start_inputs_at(set, first, &batch);
        for (uint32_t k = 0; job->bounds_kernel && k < BOX_FIELDS; k++)
            batch.values[k] = job->bounds + (size_t)k * set->count + first;
        if (job->bounds_kernel) job->bounds_kernel(&batch);
        if (job->packed) pack_block(&batch, set->fields, stride, job->packed + first * stride);
    }
}

/* A set is packed unless it is over this many times as large as the other, when most of its shapes are in no pair. */
enum { MOST_PACKED_RATIO = 4 };

/* Makes the bounds of the shapes the request's boxes, and packs the sets where that pays. False if memory was refused.
 */
static bool prepare_sets(carom_broadphase *broadphase, pair_request *request, const carom_shape shapes[SIDES],
                         shape_pairing *pairing) {
    box_list *const lists = request->boxes.sides;
    uint64_t packed_floats[SIDES];
    for (uint32_t side = 0; side < SIDES; side++) {
        const bool pays = lists[side].count <= (uint64_t)MOST_PACKED_RATIO * pairing->sides[1 - side].set.count;
        packed_floats[side] =
            pays ? (uint64_t)lists[side].count * carom_quads_per_shape(&pairing->sides[side].set) * 4 : 0;
    }
    request->spent = (packed_floats[0] + packed_floats[1] + request->statistics.boxes * BOX_FIELDS) * sizeof(float);
    if (!reserve_bytes(&broadphase->host, &broadphase->shapes, request->spent, 0)) return false;

    float *const memory = broadphase->shapes.data;
    CAROM_KEEP_LOOP
    for (uint32_t side = 0; side < SIDES; side++) {
        box_list *const list = &lists[side];
        if (!list->count) continue;
        const bool are_boxes = shapes[side] == CAROM_SHAPE_AABB;
        set_job job = {&pairing->sides[side].set,
                       are_boxes ? NULL : batch_form(carom_shape_kernels[shapes[side]].bounds),
                       memory + packed_floats[0] + packed_floats[1] + (size_t)list->first_id * BOX_FIELDS,
                       packed_floats[side] ? memory + side * packed_floats[0] : NULL, request->workers.tasks};
        carom_host_run(&broadphase->host, job.tasks, prepare_share, &job);
        pairing->sides[side].packed = job.packed;
        pairing->sides[side].row_quads = carom_quads_per_shape(job.set);
        for (uint32_t k = 0; k < BOX_FIELDS; k++)
            list->fields[k] = are_boxes ? job.set->arrays[k] : job.bounds + (size_t)k * list->count;
    }
    if (!request->between) pairing->sides[1] = pairing->sides[0];
    return true;
}

static carom_status find_touching(carom_broadphase *broadphase, pair_request *request, const carom_shape shapes[SIDES],
                                  shape_pairing *pairing) {
    const record_form form = request->boxes.sides[0].form;
    if (form == BOX_FORM && !prepare_sets(broadphase, request, shapes, pairing)) return CAROM_OUT_OF_MEMORY;
    if (form == SPHERE_FORM) {
        request->all_pairs = current_shapes_functions()->spheres_all_pairs;
        request->spheres = &pairing->sides[0].set;
        request->sphere_query = BATCH(spheres_query);
        const carom_status status = request->between ? CAROM_UNSUPPORTED : carom_find_by_cell_list(broadphase, request);
        if (status != CAROM_UNSUPPORTED) return status;
    }
    return carom_run_request(broadphase, request);
}

carom_status carom_broadphase_find_touching(carom_broadphase *broadphase, const carom_geometries *a,
                                            const carom_geometries *b, carom_pairs *out) {
    shape_pairing pairing = {
        .sides = {{.set = carom_view_of_geometries(a)}, {.set = carom_view_of_geometries(b ? b : a)}}};
    if (!broadphase || !out || !pairing.sides[0].set.usable || !pairing.sides[1].set.usable)
        return CAROM_INVALID_ARGUMENT;
    const carom_shape shapes[SIDES] = {a->shape, b ? b->shape : a->shape};
    const bool same_shape = shapes[0] == shapes[1];
    if (same_shape && shapes[0] == CAROM_SHAPE_AABB)
        return b ? carom_broadphase_find_between(broadphase, &a->as.aabbs, &b->as.aabbs, out)
                 : carom_broadphase_find(broadphase, &a->as.aabbs, out);

    const overlap_kernel test = carom_overlap_kernel(shapes[0], shapes[1]);
    pairing.kernel = batch_form(test.forms);
    pairing.swapped = test.swapped;
    const narrow_phase narrow = carom_narrow_phase_of(&pairing);
    pair_request request = {.between = b != NULL, .narrow = &narrow};
    for (uint32_t side = 0; side < (b ? 2U : 1U); side++) {
        box_list *const list = &request.boxes.sides[side];
        if (same_shape && (shapes[0] == CAROM_SHAPE_SPHERE || shapes[0] == CAROM_SHAPE_SEGMENT))
            *list = list_of_shapes(shapes[0], &pairing.sides[side].set);
        list->first_id = side ? pairing.sides[0].set.count : 0;
        list->count = pairing.sides[side].set.count;
    }
    const carom_status status = carom_start_request(broadphase, &request);
    if (status != CAROM_OK) return status;
    return carom_finish_request(broadphase, &request, find_touching(broadphase, &request, shapes, &pairing), out);
}
