/* Decides for each column whether to sweep it, to split it by its filter or to partition it again, and recurses. */
#include "search.h"

/* Levels of partition. Each takes a little stack. */
enum { DEPTH_LIMIT = 12 };
_Static_assert(SHELL_AXIS + DEPTH_LIMIT < 32, "each level's shells have a bit of record.continued");

/* A column is partitioned again if its mean scan range is longer than CROWDED_SCAN_LENGTH, or if its sweep meets more
 * than FALSE_CANDIDATE_BUDGET false candidates for each box. */
enum { CROWDED_SCAN_LENGTH = 256, FALSE_CANDIDATE_BUDGET = 12 };

/* A column this small is not worth a sample of its own, nor a partition. */
enum { SMALL_COLUMN = 64 };

/* What partitioning a column costs, in the planner's unit. */
#define PARTITION_COST 0.5f

/* A partition must leave no more than this share of the pairs to test, or copies could multiply without end. */
#define MOST_WORK_LEFT 0.9f

typedef enum attempt { ATTEMPT_DONE, ATTEMPT_DECLINED, ATTEMPT_OUT_OF_ROOM } attempt;

static sorted_column lay_out_sorted(scratch_arena *scratch, column boxes, uint32_t buckets) {
    const uint64_t count = column_size(boxes), sides = boxes.counts[1] ? 2 : 1;
    sorted_column sorted = {.count = column_size(boxes), .front = boxes.counts[0]};
    sorted.records = take_or_null(scratch, record_bytes(sorted.count));
    sorted.starts = take_or_null(scratch, (sides * buckets + 1 + PADDING) * sizeof(uint32_t));
    sorted.ends = take_or_null(scratch, (count + PADDING) * sizeof(uint32_t));
    if (sides == 2) sorted.begins = take_or_null(scratch, (count + PADDING) * sizeof(uint32_t));
    for (uint32_t c = 0; c < 2; c++) {
        sorted.quantized[c].min = take_or_null(scratch, count + WINDOW);
        sorted.quantized[c].max = take_or_null(scratch, count + WINDOW);
        sorted.quantized[c].size = take_or_null(scratch, count + WINDOW);
    }
    return sorted;
}

/* Boxes alone are swept in a workspace on the stack, which keeps their scratch small. */
CAROM_OUTLINE bool sweep_on_stack(column_search *search, const sorted_column *sorted, uint64_t scanned,
                                  uint64_t false_budget) {
    sweep_workspace work;
    return search->functions->sweep_column(sorted, scanned, false_budget, &work, &search->out);
}

/* Sorts and sweeps a column. Unless it is forced, it declines a column that proves crowded. */
CAROM_OUTLINE attempt try_sweep(column_search *search, column boxes, const sample_stats *stats, bool forced) {
    const uint64_t count = column_size(boxes), mark = search->scratch.used;
    const sweep_plan plan = carom_plan_sweep(stats, boxes.counts[1] ? column_size(boxes) / 2 : boxes.counts[0]);
    CAROM_ASSERT(plan.buckets > 0 && plan.along.scale > 0);
    sweep_workspace *work = NULL;
    if (search->out.narrow) { /* the exact kernels need the stack, so the workspace goes in scratch */
        work = take_or_null(&search->scratch, sizeof *work);
        take_narrow_scratch(search);
    }
    sorted_column sorted = lay_out_sorted(&search->scratch, boxes, plan.buckets);
    sorted.form = search->form;
    if (search->scratch.used > search->scratch.size) return ATTEMPT_OUT_OF_ROOM;
    search->scratch.used = mark;

    const uint64_t scanned = search->functions->sort_column(boxes.records, &plan, &sorted);
    if (!forced && scanned > count * CROWDED_SCAN_LENGTH) return ATTEMPT_DECLINED;
    const pair_output before = search->out;
    const uint64_t false_budget = forced ? scanned : count * FALSE_CANDIDATE_BUDGET;
    if (work ? search->functions->sweep_column(&sorted, scanned, false_budget, work, &search->out)
             : sweep_on_stack(search, &sorted, scanned, false_budget)) {
        search->columns++;
        return ATTEMPT_DONE;
    }
    if (search->out.full) return ATTEMPT_OUT_OF_ROOM;
    search->out.count = before.count;
    search->out.allowed = before.allowed;
    return ATTEMPT_DECLINED;
}

/* Whether the budget holds the partition's copies, and a sweep of its largest column. */
static bool is_affordable(scratch_arena scratch, const partition *split) {
    take_scratch(&scratch, record_bytes(split->copies));
    scratch.size = 0;
    lay_out_sorted(&scratch, (column){.counts = {split->largest, 1}}, split->largest * BUCKETS_PER_BOX / 2 + 1);
    return scratch.used <= scratch.budget;
}

/* Samples the column and counts its copies. It declines if no partition helps, or if a sweep has not been tried and
 * looks as good. */
CAROM_OUTLINE attempt try_counting(column_search *search, column boxes, uint32_t depth, bool swept, partition *split) {
    const box_group group = group_of_column(boxes, search->form);
    box_sample sample;
    carom_draw_sample(&group, 2 * depth + swept, &sample);
    carom_measure_sample(&sample, &split->stats);
    if (swept || !carom_plan_shells(&sample, &split->stats, column_size(boxes), depth, &split->grid))
        carom_plan_grid(&split->stats, &group, 1, swept ? 0 : PARTITION_COST, &split->grid);
    if (cell_count(&split->grid) == 1 && swept) carom_plan_slabs(&sample, column_size(boxes), &split->grid);
    if (cell_count(&split->grid) == 1) return ATTEMPT_DECLINED;

    split->cursors = take_or_null(&search->scratch, carom_cursor_bytes(&split->grid, &group, 1));
    if (!split->cursors) return ATTEMPT_OUT_OF_ROOM;
    carom_count_copies((worker_team){search->functions, NULL, 1}, &group, &sample, split);
    return split->work <= MOST_WORK_LEFT && is_affordable(search->scratch, split) ? ATTEMPT_DONE : ATTEMPT_DECLINED;
}

CAROM_OUTLINE bool make_copies(column_search *search, column boxes, partition *split) {
    const box_group group = group_of_column(boxes, search->form);
    split->records = take_or_null(&search->scratch, record_bytes(split->copies));
    if (split->records) carom_make_copies((worker_team){search->functions, NULL, 1}, &group, split);
    search->copies += split->copies;
    return split->records;
}

/* Tries a sweep with the statistics that the column inherits from its parent. It declines a column that is far
 * fuller than planned, which needs a sample of its own. */
CAROM_OUTLINE attempt try_as_planned(column_search *search, column boxes, const partition *parent, uint32_t cell,
                                     uint32_t depth) {
    const bool forced = column_size(boxes) <= SMALL_COLUMN || depth == DEPTH_LIMIT;
    const float planned = (float)parent->valid * parent->grid.share;
    if (!forced && (parent->grid.slabs || (float)column_size(boxes) > 2 * planned)) return ATTEMPT_DECLINED;
    const sample_stats inherited = carom_stats_of_cell(&parent->stats, &parent->grid, cell);
    return try_sweep(search, boxes, &inherited, forced);
}

/* A column, or a part of one, and the cell of a partition that it lies in. */
typedef struct column_place {
    const partition *parent;
    uint32_t cell, depth;
} column_place;

/* NOLINTBEGIN(misc-no-recursion): DEPTH_LIMIT bounds it */
static bool search_cell(column_search *search, const partition *parent, uint32_t cell, uint32_t depth);
static bool search_crowded(column_search *search, column boxes, column_place place);

/* Searches a column, or a part that a split by the filter has made. */
static bool search_part(column_search *search, column boxes, column_place place) {
    const attempt result = try_as_planned(search, boxes, place.parent, place.cell, place.depth);
    return result == ATTEMPT_DECLINED ? search_crowded(search, boxes, place) : result == ATTEMPT_DONE;
}

CAROM_INLINE bool search_within(column_search *search, const record *records, uint32_t count, column_place place) {
    return count < 2 || search_part(search, (column){records, {count, 0}}, place);
}

CAROM_INLINE bool search_between(column_search *search, const record *records, uint32_t front, uint32_t back,
                                 column_place place) {
    return front == 0 || back == 0 || search_part(search, (column){records, {front, back}}, place);
}

/* Searches all of a column but the pairs that a split by its filter leaves out. Other tasks read a little way into the
 * top partition's columns, so those are split in a copy. */
CAROM_OUTLINE attempt try_splitting_by_filter(column_search *search, column boxes, column_place place) {
    if (!search->out.filter || ++place.depth >= DEPTH_LIMIT) return ATTEMPT_DECLINED;
    const uint64_t mark = search->scratch.used;
    record *const records =
        place.depth == 2 ? take_or_null(&search->scratch, record_bytes(column_size(boxes))) : (record *)boxes.records;
    if (!records) return ATTEMPT_OUT_OF_ROOM;
    filter_split split;
    if (!carom_split_by_filter(search->out.filter, boxes, records, &split)) {
        search->scratch.used = mark;
        return ATTEMPT_DECLINED;
    }

    const uint32_t *const excluded = split.sizes;
    const uint32_t front = boxes.counts[0], back = boxes.counts[1], others = front - excluded[0];
    bool fits;
    if (back == 0) {
        fits = search_within(search, records, others, place) &&
               search_within(search, records + others, split.only_halves ? excluded[0] : 0, place) &&
               search_between(search, records, others, excluded[0], place);
    } else {
        /* The first side's part meets the rest of the second side. The rest of the first side then trades places with
         * that part, to meet all of the second side. */
        fits = search_between(search, records + others, excluded[0], back - excluded[1], place);
        for (uint32_t i = 0; i < front / 2; i++)
            swap_records(&records[i], &records[front - 1 - i]);
        fits = fits && search_between(search, records + excluded[0], others, back, place);
    }
    if (fits) search->scratch.used = mark;
    return fits ? ATTEMPT_DONE : ATTEMPT_OUT_OF_ROOM;
}

/* The first round prefers a sweep, and the second a partition. If that is declined too, the sweep is forced. A column
 * that is its whole group has had its first round. */
static bool search_crowded(column_search *search, column boxes, column_place place) {
    const uint32_t depth = place.depth, first_round = cell_count(&place.parent->grid) == 1;
    CAROM_ASSERT(depth < DEPTH_LIMIT);
    attempt result = try_splitting_by_filter(search, boxes, place);
    if (result != ATTEMPT_DECLINED) return result == ATTEMPT_DONE;

    const uint64_t mark = search->scratch.used;
    partition *const split = take_or_null(&search->scratch, sizeof *split);
    if (!split) return false;
    for (uint32_t round = first_round; round < 2 && result == ATTEMPT_DECLINED; round++) {
        const uint64_t round_mark = search->scratch.used;
        result = try_counting(search, boxes, depth, round == 1, split);
        if (result == ATTEMPT_DECLINED) {
            search->scratch.used = round_mark;
            result = try_sweep(search, boxes, &split->stats, round == 1);
        } else if (result == ATTEMPT_DONE) {
            if (!make_copies(search, boxes, split)) return false;
            for (uint32_t part = 0; part < cell_count(&split->grid); part++)
                if (!search_cell(search, split, part, depth + 1)) return false;
        }
    }
    if (result == ATTEMPT_DONE) search->scratch.used = mark;
    return result == ATTEMPT_DONE;
}

/* Searches one column of a partition that is depth levels down. */
static bool search_cell(column_search *search, const partition *parent, uint32_t cell, uint32_t depth) {
    const column boxes = carom_column_of(parent, cell);
    if (column_size(boxes) < 2 || !boxes.counts[0] || !boxes.counts[parent->sides - 1]) return true;
    search->depth = max_u32(search->depth, depth);
    return search_part(search, boxes, (column_place){parent, cell, depth});
}
/* NOLINTEND(misc-no-recursion) */

bool carom_search_top_column(const void *top, column_search *search, uint32_t cell) {
    return search_cell(search, top, cell, 1);
}
