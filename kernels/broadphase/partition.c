#include "partition.h"

/* A sample can miss the large boxes. A grid is coarsened while it makes more copies per box than this. */
enum { COPY_LIMIT = 3 };

/* One pass over a group, shared among tasks. */
typedef struct partition_pass {
    const broadphase_functions *cpu;
    const box_group *boxes;
    const partition *cut;
    record *records;
    struct {
        uint32_t valid, copies;
    } totals[MAX_WORKERS];
} partition_pass;

/* A task's cursors and tallies end with a cache line of their own. */
static size_t words_per_task(size_t cells, size_t sides) {
    return (sides + 4) * cells + 4 + CACHE_LINE / sizeof(uint32_t);
}

static uint32_t *cursors_of(const partition *cut, uint32_t task, uint32_t side) {
    const size_t cells = cell_count(&cut->grid);
    return cut->cursors + task * words_per_task(cells, cut->sides) + side * cells;
}

size_t carom_cursor_bytes(const cell_grid *grid, const box_group *boxes, uint32_t tasks) {
    const uint32_t cells = cell_count(grid) == 1 ? 1 : max_u32(cell_count(grid), SLAB_LIMIT);
    return tasks * words_per_task(cells, is_two_sided(boxes) ? 2 : 1) * sizeof(uint32_t);
}

static uint32_t start_of_share(uint32_t count, uint32_t task, uint32_t tasks) {
    const uint64_t blocks = (count + PARTITION_BLOCK - 1) / PARTITION_BLOCK;
    return min_u32((uint32_t)(blocks * task / tasks) * PARTITION_BLOCK, count);
}

static void run_share(void *data, uint32_t task) {
    partition_pass *const pass = data;
    const partition *const cut = pass->cut;
    partition_job job = {.grid = &cut->grid, .records = pass->records, .limit = COPY_LIMIT * group_size(pass->boxes)};
    for (uint32_t side = 0; side < cut->sides; side++) {
        job.list = &pass->boxes->sides[side];
        job.begin = start_of_share(job.list->count, task, cut->tasks);
        job.end = start_of_share(job.list->count, task + 1, cut->tasks);
        job.cursors = cursors_of(cut, task, side);
        job.tallies = cursors_of(cut, task, cut->sides);
        (job.records ? pass->cpu->copy_boxes : pass->cpu->count_boxes)(&job);
    }
    pass->totals[task].valid = job.valid;
    pass->totals[task].copies = job.copies;
}

/* Returns the number of copies, or some number past the limit. */
static uint64_t run_pass(partition_crew crew, const box_group *boxes, partition *cut, record *records) {
    partition_pass pass;
    pass.cpu = crew.cpu;
    pass.boxes = boxes;
    pass.cut = cut;
    pass.records = records;
    if (crew.tasks > 1)
        carom_host_run(crew.host, crew.tasks, run_share, &pass);
    else
        run_share(&pass, 0);
    if (records) return cut->copies;
    uint64_t copies = 0;
    cut->valid = 0;
    for (uint32_t task = 0; task < crew.tasks; task++) {
        cut->valid += pass.totals[task].valid;
        copies += pass.totals[task].copies;
    }
    return copies;
}

/* Turns the counts into the places where each task begins to write. */
static void place_columns(partition *cut) {
    uint64_t pairs = 0;
    cut->copies = cut->largest = 0;
    for (uint32_t cell = 0; cell < cell_count(&cut->grid); cell++) {
        uint32_t counts[SIDES] = {0, 0};
        for (uint32_t side = 0; side < cut->sides; side++) {
            for (uint32_t task = 0; task < cut->tasks; task++) {
                uint32_t *const cursor = cursors_of(cut, task, side) + cell;
                const uint32_t count = *cursor;
                *cursor = cut->copies;
                cut->copies += count;
                counts[side] += count;
            }
        }
        cut->largest = max_u32(cut->largest, counts[0] + counts[1]);
        pairs += (uint64_t)counts[0] * counts[cut->sides > 1];
    }
    cut->work = (float)(int64_t)pairs;
}

static void count_on_grid(partition_crew crew, const box_group *boxes, partition *cut) {
    while (cell_count(&cut->grid) > 1 && run_pass(crew, boxes, cut, NULL) > (uint64_t)COPY_LIMIT * group_size(boxes))
        carom_coarsen_grid(&cut->grid);
    if (cell_count(&cut->grid) == 1) {
        cut->copies = cut->largest = group_size(boxes); /* at most */
        cut->work = 1;
        return;
    }
    place_columns(cut);
    const float valid_share = (float)max_u32(cut->valid, 1) / (float)group_size(boxes);
    cut->work /= (float)boxes->sides[0].count * valid_share * (float)boxes->sides[cut->sides - 1].count * valid_share;
}

CAROM_OUTLINE bool trade_for_slabs(const box_sample *sample, partition *cut) {
    cell_grid slabs;
    carom_plan_slabs(sample, cut->valid, &slabs);
    const bool better = slabs.cells[0] > 1 && slabs.share < cut->work;
    if (better) cut->grid = slabs;
    return better;
}

void carom_count_copies(partition_crew crew, const box_group *boxes, const box_sample *sample, partition *cut) {
    cut->sides = is_two_sided(boxes) ? 2 : 1;
    cut->tasks = crew.tasks;
    count_on_grid(crew, boxes, cut);

    /* Even cells have failed if they went less than half of the planned way, on a scale of ratios. */
    const float planned = cut->grid.share * cut->grid.share * (float)cell_count(&cut->grid);
    const bool failed = !cut->grid.slabs && cell_count(&cut->grid) > 1 && cut->work * cut->work > planned;
    if (failed && trade_for_slabs(sample, cut)) count_on_grid(crew, boxes, cut);
}

void carom_make_copies(partition_crew crew, const box_group *boxes, partition *cut) {
    if (cell_count(&cut->grid) > 1) {
        run_pass(crew, boxes, cut, cut->records);
        return;
    }
    /* One cell was not counted, so each side begins where the last turns out to end. */
    cut->tasks = 1;
    cut->valid = 0;
    for (uint32_t side = 0; side < cut->sides; side++) {
        partition_job job = {.list = &boxes->sides[side],
                             .end = boxes->sides[side].count,
                             .grid = &cut->grid,
                             .cursors = &cut->valid,
                             .records = cut->records};
        crew.cpu->copy_boxes(&job);
        *cursors_of(cut, 0, side) = cut->copies = cut->valid;
    }
}

/* The last task's cursors have come to rest at the ends of the columns' sides. */
column carom_column_of(const partition *cut, uint32_t cell) {
    const uint32_t *const middles = cursors_of(cut, cut->tasks - 1, 0);
    const uint32_t *const ends = cursors_of(cut, cut->tasks - 1, cut->sides - 1);
    const uint32_t start = cell ? ends[cell - 1] : 0;
    return (column){cut->records + start, {middles[cell] - start, ends[cell] - middles[cell]}};
}
