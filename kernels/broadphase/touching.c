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

typedef struct bounds_job {
    kernel_function *kernel;
    const shape_view *set;
    float *bounds; /* one array after the other */
    uint32_t tasks;
} bounds_job;

static void bound_share(void *data, uint32_t task) {
    const bounds_job *const job = data;
    const uint32_t count = job->set->count, first = start_of_share(count, task, job->tasks);
    kernel_batch batch = {.count = start_of_share(count, task + 1, job->tasks) - first};
    for (uint32_t k = 0; k < job->set->fields; k++)
        batch.in[k] = job->set->arrays[k] ? job->set->arrays[k] + first : NULL;
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        batch.values[k] = job->bounds + (size_t)k * count + first;
    if (batch.count) job->kernel(&batch);
}

/* Any other shapes travel as their bounds. False if memory was refused. */
static bool list_bounds(carom_broadphase *broadphase, pair_request *request, const carom_shape shapes[SIDES]) {
    request->spent = request->statistics.boxes * BOX_FIELDS * sizeof(float);
    if (!reserve_bytes(&broadphase->host, &broadphase->shapes, request->spent, 0)) return false;
    for (uint32_t side = 0; side < SIDES; side++) {
        box_list *const list = &request->boxes.sides[side];
        const shape_view *const set = &request->narrow->sets[side];
        if (!list->count || shapes[side] == CAROM_SHAPE_AABB) {
            memcpy(list->fields, set->arrays, sizeof list->fields);
            continue;
        }
        bounds_job job = {batch_form(carom_shape_kernels[shapes[side]].bounds), set,
                          (float *)broadphase->shapes.data + (size_t)list->first_id * BOX_FIELDS,
                          request->workers.tasks};
        carom_host_run(&broadphase->host, job.tasks, bound_share, &job);
        for (uint32_t k = 0; k < BOX_FIELDS; k++)
            list->fields[k] = job.bounds + (size_t)k * list->count;
    }
    return true;
}

static carom_status find_touching(carom_broadphase *broadphase, pair_request *request,
                                  const carom_shape shapes[SIDES]) {
    const record_form form = request->boxes.sides[0].form;
    if (form == BOX_FORM && !list_bounds(broadphase, request, shapes)) return CAROM_OUT_OF_MEMORY;
    if (form == SPHERE_FORM) {
        request->all_pairs = current_shapes_functions()->spheres_all_pairs;
        request->sphere_query = BATCH(spheres_query);
        const carom_status status = request->between ? CAROM_UNSUPPORTED : carom_find_by_cell_list(broadphase, request);
        if (status != CAROM_UNSUPPORTED) return status;
    }
    return carom_run_request(broadphase, request);
}

carom_status carom_broadphase_find_touching(carom_broadphase *broadphase, const carom_geometries *a,
                                            const carom_geometries *b, carom_pairs *out) {
    narrow_phase narrow = {.sets = {carom_view_of_geometries(a), carom_view_of_geometries(b ? b : a)}};
    if (!broadphase || !out || !narrow.sets[0].usable || !narrow.sets[1].usable) return CAROM_INVALID_ARGUMENT;
    const carom_shape shapes[SIDES] = {a->shape, b ? b->shape : a->shape};
    const bool alike = shapes[0] == shapes[1];
    if (alike && shapes[0] == CAROM_SHAPE_AABB)
        return b ? carom_broadphase_find_between(broadphase, &a->as.aabbs, &b->as.aabbs, out)
                 : carom_broadphase_find(broadphase, &a->as.aabbs, out);

    const overlap_kernel test = carom_overlap_kernel(shapes[0], shapes[1]);
    narrow.kernel = batch_form(test.forms);
    narrow.swapped = test.swapped;
    pair_request request = {.between = b != NULL, .narrow = &narrow};
    for (uint32_t side = 0; side < (b ? 2U : 1U); side++) {
        box_list *const list = &request.boxes.sides[side];
        if (alike && (shapes[0] == CAROM_SHAPE_SPHERE || shapes[0] == CAROM_SHAPE_SEGMENT))
            *list = list_of_shapes(shapes[0], &narrow.sets[side]);
        list->first_id = side ? narrow.sets[0].count : 0;
        list->count = narrow.sets[side].count;
    }
    const carom_status status = carom_start_request(broadphase, &request);
    if (status != CAROM_OK) return status;
    return carom_finish_request(broadphase, &request, find_touching(broadphase, &request, shapes), out);
}
