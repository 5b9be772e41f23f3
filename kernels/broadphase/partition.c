/* Shares the counting and the copying among tasks, and lays the columns out between the two passes. */
#include "partition.h"

/* A sample can miss the large boxes. A grid is coarsened while it makes more copies per box than this. */
enum { COPY_LIMIT = 3 };

/* One pass over a group, shared among tasks. */
typedef struct partition_pass {
    const broadphase_functions *functions;
    const box_group *boxes;
    const partition *split;
    record *records;
    struct {
        uint32_t valid, copies;
    } totals[MAX_WORKERS];
} partition_pass;

/* A task's cursors and histogram end with a spare cache line, so that no two tasks write to the same one. */
static size_t words_per_task(size_t cells, size_t sides) {
    return (sides + 4) * cells + 4 + CACHE_LINE / sizeof(uint32_t);
}

static uint32_t *cursors_of(const partition *split, uint32_t task, uint32_t side) {
    const size_t cells = cell_count(&split->grid);
    return split->cursors + task * words_per_task(cells, split->sides) + side * cells;
}

size_t carom_cursor_bytes(const cell_grid *grid, const box_group *boxes, uint32_t tasks) {
    const uint32_t cells = cell_count(grid) == 1 ? 1 : max_u32(cell_count(grid), SLAB_LIMIT);
    return tasks * words_per_task(cells, is_two_sided(boxes) ? 2 : 1) * sizeof(uint32_t);
}

static void run_share(void *data, uint32_t task) {
    partition_pass *const pass = data;
    const partition *const split = pass->split;
    partition_job job = {.grid = &split->grid, .records = pass->records, .limit = COPY_LIMIT * group_size(pass->boxes)};
    for (uint32_t side = 0; side < split->sides; side++) {
        job.list = &pass->boxes->sides[side];
        job.begin = start_of_share(job.list->count, task, split->tasks);
        job.end = start_of_share(job.list->count, task + 1, split->tasks);
        job.cursors = cursors_of(split, task, side);
        job.histogram = cursors_of(split, task, split->sides);
        (job.records ? pass->functions->copy_boxes : pass->functions->count_boxes)(&job);
    }
    pass->totals[task].valid = job.valid;
    pass->totals[task].copies = job.copies;
}

/* Returns the number of copies, or some number past the limit. */
static uint64_t run_pass(worker_team workers, const box_group *boxes, partition *split, record *records) {
    partition_pass pass;
    pass.functions = workers.functions;
    pass.boxes = boxes;
    pass.split = split;
    pass.records = records;
    if (workers.tasks > 1)
        carom_host_run(workers.host, workers.tasks, run_share, &pass);
    else
        run_share(&pass, 0);
    if (records) return split->copies;
    uint64_t copies = 0;
    split->valid = 0;
    for (uint32_t task = 0; task < workers.tasks; task++) {
        split->valid += pass.totals[task].valid;
        copies += pass.totals[task].copies;
    }
    return copies;
}

/* Turns the counts into the places where each task begins to write. */
static void place_columns(partition *split) {
    uint64_t pairs = 0;
    split->copies = split->largest = 0;
    for (uint32_t cell = 0; cell < cell_count(&split->grid); cell++) {
        uint32_t counts[SIDES] = {0, 0};
        for (uint32_t side = 0; side < split->sides; side++) {
            for (uint32_t task = 0; task < split->tasks; task++) {
                uint32_t *const cursor = cursors_of(split, task, side) + cell;
                const uint32_t count = *cursor;
                *cursor = split->copies;
                split->copies += count;
                counts[side] += count;
            }
        }
        split->largest = max_u32(split->largest, counts[0] + counts[1]);
        pairs += (uint64_t)counts[0] * counts[split->sides > 1];
    }
    split->work = (float)(int64_t)pairs;
}

static void count_on_grid(worker_team workers, const box_group *boxes, partition *split) {
    while (cell_count(&split->grid) > 1 &&
           run_pass(workers, boxes, split, NULL) > (uint64_t)COPY_LIMIT * group_size(boxes))
        carom_coarsen_grid(&split->grid);
    if (cell_count(&split->grid) == 1) {
        split->copies = split->largest = group_size(boxes); /* at most */
        split->work = 1;
        return;
    }
    place_columns(split);
    const float valid_share = (float)max_u32(split->valid, 1) / (float)group_size(boxes);
    split->work /=
        (float)boxes->sides[0].count * valid_share * (float)boxes->sides[split->sides - 1].count * valid_share;
}

CAROM_OUTLINE bool switch_to_slabs(const box_sample *sample, partition *split) {
    cell_grid slabs;
    carom_plan_slabs(sample, split->valid, &slabs);
    const bool better = slabs.cells[0] > 1 && slabs.share < split->work;
    if (better) split->grid = slabs;
    return better;
}

void carom_count_copies(worker_team workers, const box_group *boxes, const box_sample *sample, partition *split) {
    split->sides = is_two_sided(boxes) ? 2 : 1;
    split->tasks = workers.tasks;
    count_on_grid(workers, boxes, split);

    /* A uniform grid has failed if the share of pairs that it leaves is above the square root of the planned share. */
    const float planned = split->grid.share * split->grid.share * (float)cell_count(&split->grid);
    const bool failed = !split->grid.slabs && cell_count(&split->grid) > 1 && split->work * split->work > planned;
    if (failed && sample && switch_to_slabs(sample, split)) count_on_grid(workers, boxes, split);
}

void carom_make_copies(worker_team workers, const box_group *boxes, partition *split) {
    if (cell_count(&split->grid) > 1) {
        run_pass(workers, boxes, split, split->records);
        return;
    }
    /* One cell was not counted, so each side begins where the last turns out to end. */
    split->tasks = 1;
    split->valid = 0;
    for (uint32_t side = 0; side < split->sides; side++) {
        partition_job job = {.list = &boxes->sides[side],
                             .end = boxes->sides[side].count,
                             .grid = &split->grid,
                             .cursors = &split->valid,
                             .records = split->records};
        workers.functions->copy_boxes(&job);
        *cursors_of(split, 0, side) = split->copies = split->valid;
    }
}

/* After the copy, the last task's cursors point to the end of each side of each column. */
column carom_column_of(const partition *split, uint32_t cell) {
    const uint32_t *const middles = cursors_of(split, split->tasks - 1, 0);
    const uint32_t *const ends = cursors_of(split, split->tasks - 1, split->sides - 1);
    const uint32_t start = cell ? ends[cell - 1] : 0;
    CAROM_ASSERT(start <= middles[cell] && middles[cell] <= ends[cell] && ends[cell] <= split->copies);
    return (column){split->records + start, {middles[cell] - start, ends[cell] - middles[cell]}};
}
