#include "search.h"

/* Levels of partition. Each takes a little stack. */
enum { DEPTH_LIMIT = 12 };

/* A sweep gives way to a partition past so many followers, or so many candidates in vain, for each box. */
enum { CROWDED_FOLLOWERS = 256, WASTED_CANDIDATES = 12 };

/* A column this small is not worth a survey of its own, nor a partition. */
enum { SMALL_COLUMN = 64 };

/* What partitioning a column costs, in the planner's unit. */
#define PARTITION_PRICE 0.5f

/* A partition must leave no more than this share of the pairs to test, or copies could multiply without end. */
#define MOST_WORK_LEFT 0.9f

typedef enum attempt { ATTEMPT_DONE, ATTEMPT_DECLINED, ATTEMPT_OUT_OF_ROOM } attempt;

/* Returns an offset, since the arena may turn out too small. */
static uint64_t take_scratch(scratch_arena *scratch, uint64_t size) {
    const uint64_t offset = scratch->used;
    scratch->used += (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return offset;
}

static void *take_or_null(scratch_arena *scratch, uint64_t size) {
    const uint64_t offset = take_scratch(scratch, size);
    return scratch->used <= scratch->size ? scratch->start + offset : NULL;
}

static sorted_column lay_out_sorted(scratch_arena *scratch, column boxes, uint32_t buckets) {
    const uint64_t count = column_size(boxes), sides = boxes.counts[1] ? 2 : 1;
    sorted_column sorted = {.count = column_size(boxes), .front = boxes.counts[0]};
    sorted.records = take_or_null(scratch, record_bytes(sorted.count));
    sorted.starts = take_or_null(scratch, (sides * buckets + 1 + SPARE) * sizeof(uint32_t));
    sorted.ends = take_or_null(scratch, (count + SPARE) * sizeof(uint32_t));
    if (sides == 2) sorted.begins = take_or_null(scratch, (count + SPARE) * sizeof(uint32_t));
    for (uint32_t c = 0; c < 2; c++) {
        sorted.codes[c].min = take_or_null(scratch, count + WINDOW);
        sorted.codes[c].max = take_or_null(scratch, count + WINDOW);
        sorted.codes[c].size = take_or_null(scratch, count + WINDOW);
    }
    return sorted;
}

/* Unless it must sweep, it declines a column that proves crowded. */
CAROM_OUTLINE attempt try_sweep(column_search *search, column boxes, const survey *found, bool must) {
    const uint64_t count = column_size(boxes), mark = search->scratch.used;
    const sweep_plan plan = carom_plan_sweep(found, boxes.counts[1] ? column_size(boxes) / 2 : boxes.counts[0]);
    const sorted_column sorted = lay_out_sorted(&search->scratch, boxes, plan.buckets);
    if (search->scratch.used > search->scratch.size) return ATTEMPT_OUT_OF_ROOM;
    search->scratch.used = mark;

    const uint64_t followers = search->cpu->sort_column(boxes.records, &plan, &sorted);
    if (!must && followers > count * CROWDED_FOLLOWERS) return ATTEMPT_DECLINED;
    const size_t pairs_before = search->out.count;
    if (search->cpu->sweep_column(&sorted, followers, must ? followers : count * WASTED_CANDIDATES, &search->out)) {
        search->columns++;
        return ATTEMPT_DONE;
    }
    if (search->out.full) return ATTEMPT_OUT_OF_ROOM;
    search->out.count = pairs_before;
    return ATTEMPT_DECLINED;
}

/* Whether the budget holds the partition's copies, and a sweep of its largest column. */
static bool is_affordable(scratch_arena scratch, const partition *cut) {
    take_scratch(&scratch, record_bytes(cut->copies));
    scratch.size = 0;
    lay_out_sorted(&scratch, (column){.counts = {cut->largest, 1}}, cut->largest * BUCKETS_PER_BOX / 2 + 1);
    return scratch.used <= scratch.budget;
}

/* Surveys the column and counts its copies. It declines if no partition helps, or if a sweep has not been tried and
 * looks as good. */
CAROM_OUTLINE attempt try_counting(column_search *search, column boxes, uint32_t salt, bool swept, partition *cut) {
    const box_group group = group_of_column(boxes);
    box_sample sample;
    carom_draw_sample(&group, salt, &sample);
    carom_survey_sample(&sample, &cut->found);
    carom_plan_grid(&cut->found, &group, 1, swept ? 0 : PARTITION_PRICE, &cut->grid);
    if (cell_count(&cut->grid) == 1 && swept) carom_plan_slabs(&sample, column_size(boxes), &cut->grid);
    if (cell_count(&cut->grid) == 1) return ATTEMPT_DECLINED;

    cut->cursors = take_or_null(&search->scratch, carom_cursor_bytes(&cut->grid, &group, 1));
    if (!cut->cursors) return ATTEMPT_OUT_OF_ROOM;
    carom_count_copies((partition_crew){search->cpu, NULL, 1}, &group, &sample, cut);
    return cut->work <= MOST_WORK_LEFT && is_affordable(search->scratch, cut) ? ATTEMPT_DONE : ATTEMPT_DECLINED;
}

CAROM_OUTLINE bool make_copies(column_search *search, column boxes, partition *cut) {
    const box_group group = group_of_column(boxes);
    cut->records = take_or_null(&search->scratch, record_bytes(cut->copies));
    if (cut->records) carom_make_copies((partition_crew){search->cpu, NULL, 1}, &group, cut);
    search->copies += cut->copies;
    return cut->records;
}

/* Tries the survey that the column inherits. One far fuller than planned is unlike the rest, and needs its own. */
CAROM_OUTLINE attempt try_as_planned(column_search *search, column boxes, const partition *parent, uint32_t cell,
                                     uint32_t depth) {
    const bool must = column_size(boxes) <= SMALL_COLUMN || depth == DEPTH_LIMIT;
    const float planned = (float)parent->valid * parent->grid.share;
    if (!must && (parent->grid.slabs || (float)column_size(boxes) > 2 * planned)) return ATTEMPT_DECLINED;
    const survey inherited = carom_survey_cell(&parent->found, &parent->grid, cell);
    return try_sweep(search, boxes, &inherited, must);
}

/* NOLINTNEXTLINE(misc-no-recursion): DEPTH_LIMIT bounds it */
bool carom_search_cell(column_search *search, const partition *parent, uint32_t cell, uint32_t depth) {
    const column boxes = carom_column_of(parent, cell);
    if (column_size(boxes) < 2 || !boxes.counts[0] || !boxes.counts[parent->sides - 1]) return true;
    search->depth = max_u32(search->depth, depth);
    attempt result = try_as_planned(search, boxes, parent, cell, depth);
    if (result != ATTEMPT_DECLINED) return result == ATTEMPT_DONE;

    const uint64_t mark = search->scratch.used;
    partition *const cut = take_or_null(&search->scratch, sizeof *cut);
    if (!cut) return false;

    /* The first round prefers a sweep, and the second a partition. After that the sweep has to do. A column that
     * is its whole group has had its first round. */
    for (uint32_t round = cell_count(&parent->grid) == 1; round < 2 && result == ATTEMPT_DECLINED; round++) {
        const uint64_t round_mark = search->scratch.used;
        result = try_counting(search, boxes, 2 * depth + round, round == 1, cut);
        if (result == ATTEMPT_DECLINED) {
            search->scratch.used = round_mark;
            result = try_sweep(search, boxes, &cut->found, round == 1);
        } else if (result == ATTEMPT_DONE) {
            if (!make_copies(search, boxes, cut)) return false;
            for (uint32_t part = 0; part < cell_count(&cut->grid); part++)
                if (!carom_search_cell(search, cut, part, depth + 1)) return false;
        }
    }
    if (result == ATTEMPT_DONE) search->scratch.used = mark;
    return result == ATTEMPT_DONE;
}
