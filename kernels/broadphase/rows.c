#include "rows.h"

#include "../containers/sort.h"

static column_method method_for(const row_search *search, cell_function *find, const void *data) {
    const column_search start = {.functions = current_broadphase_functions(),
                                 .out = {.filter = search->filter, .narrow = search->narrow}};
    return (column_method){find, data, start, search->max_pairs};
}

/* Testing every pair is quickest while there are no more rows than this. */
enum { FEW_ROWS = 28 };
_Static_assert((FEW_ROWS - 1) * FEW_ROWS / 2 + PADDING <= PAIR_SLACK, "all their pairs are committed at once");

static bool test_all_pairs(const void *data, column_search *search, uint32_t block) {
    (void)block;
    const box_list *const rows = data;
    pair_output *const out = &search->out;
    if (!take_narrow_scratch(search)) return false;
    carom_aabb boxes[FEW_ROWS];
    uint32_t indices[FEW_ROWS], valid = 0, written = 0;
    for (uint32_t i = 0; i < rows->count; i++) {
        carom_aabb *const own = &boxes[valid];
        if (!carom_read_bounds(rows, i, own)) continue;
        if (!has_room(out, written + valid)) return false;
        for (uint32_t k = 0; k < valid; k++) {
            uint32_t apart = 0;
            CAROM_UNROLL
            for (uint32_t axis = 0; axis < 3; axis++)
                apart |=
                    (uint32_t)(own->min[axis] > boxes[k].max[axis]) | (uint32_t)(boxes[k].min[axis] > own->max[axis]);
            out->pairs[out->count + written] = ordered_pair(indices[k], rows->indices[i]);
            written += !apart;
        }
        indices[valid++] = rows->indices[i];
    }
    if (written > 0) commit_pairs(out, written, out->narrow != NULL);
    return true;
}

carom_status carom_sweep_rows(carom_broadphase *broadphase, row_search *search, const box_list *rows, uint32_t front,
                              uint32_t tasks) {
    if (rows->count < 2 || front == rows->count) return CAROM_OK;
    if (front == 0 && rows->count <= FEW_ROWS)
        return carom_search_blocks(broadphase, search, test_all_pairs, rows, 1, 1);
    box_group group = {{*rows}};
    if (front > 0) {
        group.sides[1] = *rows;
        group.sides[1].indices += front;
        group.sides[1].count -= front;
        group.sides[0].count = front;
    }
    const worker_team workers = {current_broadphase_functions(), search->host, tasks};
    if (!carom_cut_into_columns(broadphase, workers, &group)) return CAROM_OUT_OF_MEMORY;
    column_method method = method_for(search, carom_search_top_column, &broadphase->top);
    method.start.form = rows->form;
    method.start.scratch.budget = scratch_budget(&broadphase->top, rows->count, 0);
    return carom_search_columns(broadphase, workers, &method, &search->totals);
}

carom_status carom_search_blocks(carom_broadphase *broadphase, row_search *search, cell_function *find_in_block,
                                 const void *data, uint32_t blocks, uint32_t tasks) {
    for (uint32_t task = 0; task < tasks; task++) {
        broadphase->tasks[task].next_cell = share_start(blocks, tasks, task);
        broadphase->tasks[task].end_cell = share_start(blocks, tasks, task + 1);
    }
    const column_method method = method_for(search, find_in_block, data);
    return carom_search_columns(broadphase, (worker_team){method.start.functions, search->host, tasks}, &method,
                                &search->totals);
}
