/* Decides from a sample whether culling a side pays, and shares the pass among tasks. */
#include "cull.h"
#include "state.h"

/* A side with fewer boxes is not worth a sample. */
enum { FEWEST_TO_CULL = 1024 };

/* A side is culled if at most one in this many of its sampled boxes would stay. */
enum { STAYING_ONE_IN = 4 };

static carom_aabb bounds_of_sampled(const box_sample *sample, uint32_t side) {
    carom_aabb bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t k = 0, half = sample->count / 2; k < 3; k++) {
        for (uint32_t i = side * half; i < (side + 1) * half; i++) {
            bounds.min[k] = min_f32(sample->min[k][i], bounds.min[k]);
            bounds.max[k] = max_f32(sample->max[k][i], bounds.max[k]);
        }
    }
    return bounds;
}

CAROM_OUTLINE bool would_few_stay(const box_sample *sample, uint32_t side, carom_aabb bounds) {
    const uint32_t half = sample->count / 2;
    uint32_t staying = 0;
    for (uint32_t i = side * half; i < (side + 1) * half; i++) {
        uint32_t axes = 0;
        for (uint32_t k = 0; k < 3; k++)
            axes += (uint32_t)(sample->min[k][i] <= bounds.max[k]) & (uint32_t)(bounds.min[k] <= sample->max[k][i]);
        staying += axes == 3;
    }
    return staying * STAYING_ONE_IN <= half;
}

typedef struct cull_pass {
    worker_team workers;
    cull_job whole;
    uint32_t valid[MAX_WORKERS], selected[MAX_WORKERS];
} cull_pass;

static cull_job share_of(const cull_pass *pass, uint32_t task) {
    cull_job job = pass->whole;
    job.begin = start_of_share(job.list->count, task, pass->workers.tasks);
    job.end = start_of_share(job.list->count, task + 1, pass->workers.tasks);
    job.indices += job.begin + (size_t)task * PADDING;
    return job;
}

static void select_share(void *data, uint32_t task) {
    cull_pass *const pass = data;
    cull_job job = share_of(pass, task);
    pass->workers.functions->select_boxes(&job);
    pass->valid[task] = job.valid;
    pass->selected[task] = job.selected;
}

/* Replaces a side with the records of its boxes that overlap the bounds. False if memory was refused. */
static bool cull_side(carom_broadphase *broadphase, pair_request *request, uint32_t side, carom_aabb bounds) {
    box_list *const list = &request->boxes.sides[side];
    const worker_team workers = request->workers;
    const uint64_t index_bytes = ((uint64_t)list->count + (uint64_t)workers.tasks * PADDING) * sizeof(uint32_t);
    if (!reserve_bytes(workers.host, &broadphase->records, index_bytes, 0)) return false;
    cull_pass pass = {.workers = workers,
                      .whole = {.list = list, .bounds = bounds, .indices = broadphase->records.data}};
    carom_host_run(workers.host, workers.tasks, select_share, &pass);

    uint32_t count = 0;
    for (uint32_t task = 0; task < workers.tasks; task++) {
        count += pass.selected[task];
        request->statistics.invalid -= pass.valid[task] - pass.selected[task];
    }
    if (!reserve_bytes(workers.host, &broadphase->culled[side], record_bytes(count), 0)) return false;
    record *next = broadphase->culled[side].data;
    for (uint32_t task = 0; task < workers.tasks; task++) {
        const uint32_t *const indices = share_of(&pass, task).indices;
        for (uint32_t i = 0; i < pass.selected[task]; i++)
            *next++ = read_record(list, indices[i]);
    }
    list->records = broadphase->culled[side].data;
    list->count = count;
    request->spent += record_bytes(count);
    return true;
}

bool carom_cull_sides(carom_broadphase *broadphase, pair_request *request) {
    box_list *const sides = request->boxes.sides;
    const uint32_t larger = sides[1].count > sides[0].count;
    for (uint32_t turn = 0; turn < SIDES; turn++) {
        const uint32_t side = larger ^ turn, other = 1 - side;
        if (sides[side].count < FEWEST_TO_CULL) continue;
        box_sample sample;
        carom_draw_sample(&request->boxes, 0, &sample);
        if (!sample.count || !would_few_stay(&sample, side, bounds_of_sampled(&sample, other))) continue;

        cull_job whole = {.list = &sides[other], .end = sides[other].count};
        request->workers.functions->bound_boxes(&whole);
        if (!would_few_stay(&sample, side, whole.bounds)) continue;
        if (!cull_side(broadphase, request, side, whole.bounds)) return false;
        if (sides[side].count == 0) {
            request->statistics.invalid -= whole.valid;
            break;
        }
    }
    return true;
}
