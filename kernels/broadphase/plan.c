/* Plans a uniform grid by a cost model, and plans the sweep of one column. */
#include "plan.h"

/* The cost model. Its unit is the time to partition, sort and sweep one copy of a box whose scan range is short. */
#define FREE_SCAN_LENGTH 36.0f /* the mean length at which nearly every scan range fits one window */
#define SCAN_COST 0.005f       /* for each further box in a scan range */
#define CACHE_COST 0.000015f   /* for each box of the same column, since they push each other out of the cache */
#define COLUMN_COST 40.0f      /* to start and finish a column */
#define CLUMPING_LIMIT 8.0f    /* clumps leave most cells empty, so a grid gets up to this many times more */

/* More cells at once would make the partition miss the TLB. */
enum { CELL_LIMIT = 4096 };

/* Quantized bounds wrap around after at most this many box sizes. A longer period confuses fewer far boxes, and more
 * near ones. */
#define WRAP_PERIOD 64.0f

/* Buckets in the length of a box. More give fewer false candidates, and take longer to sum. */
#define BUCKETS_PER_SIZE 24.0f

static quantizer make_quantizer(uint32_t axis, float origin, float steps, float length) {
    return (quantizer){axis, origin, max_f32(min_f32(steps / length, 0x1p+120f), 0x1p-126f)};
}

typedef struct grid_model {
    float boxes;
    float partners; /* that each box could pair with */
    float sizes[3]; /* as shares of the range */
    float overlaps[3];
    float clumping;
} grid_model;

/* The share of the boxes that touch one of so many cells. */
static float share_of_cell(const grid_model *model, uint32_t axis, uint32_t cells) {
    return cells == 1 ? 1 : (1 + model->sizes[axis] * (float)(cells - 1)) / (float)cells;
}

/* The cost for each box. */
static float cost_of_grid(const grid_model *model, const uint32_t cells[3]) {
    float share = 1, best_overlap = 1;
    for (uint32_t k = 0; k < 3; k++) {
        const float on_axis = share_of_cell(model, k, cells[k]);
        share *= on_axis;
        best_overlap = min_f32(best_overlap, model->overlaps[k] / on_axis);
    }
    const float columns = (float)(cells[X] * cells[Y] * cells[Z]), load = model->boxes * share * model->clumping;
    const float scanned = model->partners * share * best_overlap / 2;
    return columns * share *
           (1 + max_f32(scanned - FREE_SCAN_LENGTH, 0) * SCAN_COST + load * CACHE_COST + COLUMN_COST / load);
}

/* Adds cells on the axis where that gains most, if it gains. One axis always stays whole. */
static bool add_cells(const grid_model *model, uint32_t cells[3], float *cost) {
    uint32_t best_axis = 3, best_count = 0;
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t finer[3] = {cells[X], cells[Y], cells[Z]};
        finer[k] += 1 + finer[k] / 6;
        if (model->sizes[k] >= 1 || (finer[X] > 1 && finer[Y] > 1 && finer[Z] > 1)) continue;
        const float finer_cost = cost_of_grid(model, finer);
        if (finer[X] * finer[Y] * finer[Z] > CELL_LIMIT || !(finer_cost < *cost)) continue;
        *cost = finer_cost;
        best_axis = k;
        best_count = finer[k];
    }
    if (best_axis < 3) cells[best_axis] = best_count;
    return best_axis < 3;
}

void carom_plan_grid(const sample_stats *stats, const box_group *boxes, float valid_share, float overhead,
                     cell_grid *out) {
    const float front = (float)boxes->sides[0].count, back = (float)boxes->sides[1].count;
    grid_model model = {.boxes = max_f32((front + back) * valid_share, 1),
                        .partners = (back > 0 ? 2 * front * back / (front + back) : front) * valid_share,
                        .clumping = 1};
    for (uint32_t k = 0; k < 3; k++) {
        model.sizes[k] = stats->axes[k].size / stats->axes[k].range;
        model.overlaps[k] = stats->axes[k].overlap;
    }

    uint32_t cells[3] = {1, 1, 1};
    const float uncut_cost = cost_of_grid(&model, cells);
    model.clumping = min_f32(stats->clumping, CLUMPING_LIMIT); /* it makes cells fuller, but not the whole */
    float cost = cost_of_grid(&model, cells);
    while (uncut_cost > 1 + overhead && add_cells(&model, cells, &cost)) {
    }
    if (cost + overhead > uncut_cost) cells[X] = cells[Y] = cells[Z] = 1;

    const uint32_t whole_axis = cells[X] == 1 ? X : cells[Y] == 1 ? Y : Z;
    out->slabs = false;
    out->share = 1;
    for (uint32_t r = 0; r < 2; r++) {
        const uint32_t k = (whole_axis + 1 + r) % 3;
        out->quantizers[r] = make_quantizer(k, stats->axes[k].origin, (float)cells[k], stats->axes[k].range);
        out->cells[r] = cells[k];
        out->share *= share_of_cell(&model, k, cells[k]);
    }
}

void carom_coarsen_grid(cell_grid *grid) {
    for (uint32_t r = 0; r < 2; r++) {
        const uint32_t cells = (grid->cells[r] + 1) / 2;
        const quantizer was = grid->quantizers[r];
        grid->quantizers[r] = make_quantizer(was.axis, was.origin, was.scale, (float)grid->cells[r] / (float)cells);
        grid->share = min_f32(grid->share * (float)grid->cells[r] / (float)cells, 1);
        grid->cells[r] = cells;
    }
    for (uint32_t cut = 0; grid->slabs && cut + 1 < grid->cells[0]; cut++)
        grid->cuts[cut] = grid->cuts[2 * cut + 1];
}

sample_stats carom_stats_of_cell(const sample_stats *whole, const cell_grid *grid, uint32_t cell) {
    const uint32_t places[2] = {cell / grid->cells[1], cell % grid->cells[1]};
    sample_stats part = *whole;
    for (uint32_t r = 0; r < 2 && !grid->slabs; r++) {
        if (grid->cells[r] == 1) continue;
        axis_stats *const axis = &part.axes[grid->quantizers[r].axis];
        const float width = axis->range / (float)grid->cells[r], range = width + axis->size;
        axis->origin += width * (float)places[r] - axis->size / 2;
        axis->overlap = min_f32(axis->overlap * (axis->range / range), 1);
        axis->range = range;
    }
    return part;
}

/* On a lattice, a box all but touches its neighbours, and a step that held a gap would make each of them a candidate.
 * So this shortens or lengthens the steps until the edges between them fall into the gaps. */
static quantizer aligned_to_lattice(quantizer plain, axis_stats axis) {
    if (axis.pitch == 0) return plain;
    const float steps = plain.scale * axis.pitch, lines = (plain.origin - axis.gap_middle) / axis.pitch;
    if (!(steps > 0x1p-20f && steps < 0x1p+20f && fabsf(lines) < 0x1p+20f)) return plain;
    const float whole_steps = steps >= 1 ? (float)(int32_t)(steps + 0.125f) : 1 / (float)(int32_t)(1 / steps + 0.875f);
    return make_quantizer(plain.axis, axis.gap_middle + (float)(int32_t)lines * axis.pitch, whole_steps, axis.pitch);
}

/* The period need not be longer than the column is wide. It has a lower limit too, since points have no size. */
static quantizer plan_byte_quantizer(const sample_stats *stats, uint32_t k, float period) {
    const axis_stats axis = stats->axes[k];
    const float length = min_f32(axis.range + axis.size, max_f32(period * axis.size, axis.range * period / 100003));
    return aligned_to_lattice(make_quantizer(k, axis.origin, 256, length), axis);
}

static bool is_flat(axis_stats axis) { return axis.size >= axis.range; }

sweep_plan carom_plan_sweep(const sample_stats *stats, uint32_t boxes) {
    /* The axes from best to worst. */
    uint32_t order[3] = {X, Y, Z};
    for (uint32_t pass = 0; pass < 3; pass++) {
        const uint32_t at = pass % 2, k = order[at];
        if (!(stats->axes[order[at + 1]].overlap < stats->axes[k].overlap)) continue;
        order[at] = order[at + 1];
        order[at + 1] = k;
    }

    const axis_stats along = stats->axes[order[0]];
    const float margin = along.range / 16 + along.size / 2, length = along.range + 2 * margin;
    const float most = min_f32((float)boxes * min_f32(stats->clumping, BUCKETS_PER_BOX), 0x1p+23f);
    const uint32_t buckets =
        1 + (uint32_t)(along.size > 0 ? min_f32(BUCKETS_PER_SIZE * (length / along.size), most) : most);

    /* In a flat scene the third axis tells no boxes apart, so both quantizers measure the second axis, one of them
     * finely. In a row of boxes the second axis is as useless, and both measure the first. */
    const bool flat = is_flat(stats->axes[order[2]]);
    if (is_flat(stats->axes[order[1]])) order[1] = order[0];
    return (sweep_plan){
        aligned_to_lattice(make_quantizer(order[0], along.origin - margin, (float)buckets, length), along),
        buckets,
        {plan_byte_quantizer(stats, order[1], WRAP_PERIOD), flat ? plan_byte_quantizer(stats, order[1], WRAP_PERIOD / 7)
                                                                 : plan_byte_quantizer(stats, order[2], WRAP_PERIOD)}};
}
