#include "rows.h"

static column_method method_for(const row_search *search, cell_function *find, const void *data) {
    const column_search start = {.functions = current_broadphase_functions(),
                                 .out = {.filter = search->filter, .narrow = search->narrow}};
    return (column_method){find, data, start, search->max_pairs};
}

carom_status carom_sweep_rows(carom_broadphase *broadphase, row_search *search, const box_list *rows, uint32_t tasks) {
    if (rows->count < 2) return CAROM_OK;
    const worker_team workers = {current_broadphase_functions(), search->host, tasks};
    if (!carom_cut_into_columns(broadphase, workers, &(box_group){{*rows}})) return CAROM_OUT_OF_MEMORY;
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
