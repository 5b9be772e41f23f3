#include "plan.h"

/* The cost model. Its unit is the time to partition, sort and sweep one copy of a box that has few followers. */
#define FREE_FOLLOWERS 36.0f /* on average, so that nearly every box's fit in one window */
#define FOLLOWER_COST 0.005f /* each, past those */
#define CACHE_COST 0.000015f /* for each box of the same column, since they push each other out of the cache */
#define COLUMN_COST 40.0f    /* to start and finish a column */
#define CLUMPING_LIMIT 8.0f  /* clumps leave most cells empty, so a grid gets up to this many times more */

/* More cells at once would make the partition miss the TLB. */
enum { CELL_LIMIT = 4096 };

/* Codes repeat after at most this many box sizes. A longer period confuses fewer far boxes, and more near ones. */
#define CODE_PERIOD 64.0f

/* Buckets in the length of a box. More give fewer false candidates, and take longer to sum. */
#define BUCKETS_PER_SIZE 24.0f

static ruler make_ruler(uint32_t axis, float origin, float marks, float length) {
    return (ruler){axis, origin, max_f32(min_f32(marks / length, 0x1p+120f), 0x1p-126f)};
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

/* For each box. */
static float cost_of_grid(const grid_model *model, const uint32_t cells[3]) {
    float share = 1, best_overlap = 1;
    for (uint32_t k = 0; k < 3; k++) {
        const float on_axis = share_of_cell(model, k, cells[k]);
        share *= on_axis;
        best_overlap = min_f32(best_overlap, model->overlaps[k] / on_axis);
    }
    const float columns = (float)(cells[X] * cells[Y] * cells[Z]), load = model->boxes * share * model->clumping;
    const float followers = model->partners * share * best_overlap / 2;
    return columns * share *
           (1 + max_f32(followers - FREE_FOLLOWERS, 0) * FOLLOWER_COST + load * CACHE_COST + COLUMN_COST / load);
}

/* Adds cells on the axis where that gains most, if it gains. One axis always stays whole. */
static bool refine(const grid_model *model, uint32_t cells[3], float *cost) {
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

void carom_plan_grid(const survey *found, const box_group *boxes, float valid_share, float price, cell_grid *out) {
    const float front = (float)boxes->sides[0].count, back = (float)boxes->sides[1].count;
    grid_model model = {.boxes = max_f32((front + back) * valid_share, 1),
                        .partners = (back > 0 ? 2 * front * back / (front + back) : front) * valid_share,
                        .clumping = 1};
    for (uint32_t k = 0; k < 3; k++) {
        model.sizes[k] = found->axes[k].size / found->axes[k].range;
        model.overlaps[k] = found->axes[k].overlap;
    }

    uint32_t cells[3] = {1, 1, 1};
    const float uncut_cost = cost_of_grid(&model, cells);
    model.clumping = min_f32(found->clumping, CLUMPING_LIMIT); /* it makes cells fuller, but not the whole */
    float cost = cost_of_grid(&model, cells);
    while (uncut_cost > 1 + price && refine(&model, cells, &cost)) {
    }
    if (cost + price > uncut_cost) cells[X] = cells[Y] = cells[Z] = 1;

    const uint32_t whole_axis = cells[X] == 1 ? X : cells[Y] == 1 ? Y : Z;
    out->slabs = false;
    out->share = 1;
    for (uint32_t r = 0; r < 2; r++) {
        const uint32_t k = (whole_axis + 1 + r) % 3;
        out->rulers[r] = make_ruler(k, found->axes[k].origin, (float)cells[k], found->axes[k].range);
        out->cells[r] = cells[k];
        out->share *= share_of_cell(&model, k, cells[k]);
    }
}

void carom_coarsen_grid(cell_grid *grid) {
    for (uint32_t r = 0; r < 2; r++) {
        const uint32_t cells = (grid->cells[r] + 1) / 2;
        const ruler was = grid->rulers[r];
        grid->rulers[r] = make_ruler(was.axis, was.origin, was.scale, (float)grid->cells[r] / (float)cells);
        grid->share = min_f32(grid->share * (float)grid->cells[r] / (float)cells, 1);
        grid->cells[r] = cells;
    }
    for (uint32_t cut = 0; grid->slabs && cut + 1 < grid->cells[0]; cut++)
        grid->cuts[cut] = grid->cuts[2 * cut + 1];
}

survey carom_survey_cell(const survey *whole, const cell_grid *grid, uint32_t cell) {
    const uint32_t places[2] = {cell / grid->cells[1], cell % grid->cells[1]};
    survey part = *whole;
    for (uint32_t r = 0; r < 2 && !grid->slabs; r++) {
        if (grid->cells[r] == 1) continue;
        axis_survey *const axis = &part.axes[grid->rulers[r].axis];
        const float width = axis->range / (float)grid->cells[r], range = width + axis->size;
        axis->origin += width * (float)places[r] - axis->size / 2;
        axis->overlap = min_f32(axis->overlap * (axis->range / range), 1);
        axis->range = range;
    }
    return part;
}

/* A period as long as the column is wide confuses no far boxes. Points have no size, so there is a shortest one too. */
static ruler plan_code(const survey *found, uint32_t k, float period) {
    const axis_survey axis = found->axes[k];
    const float length = min_f32(axis.range + axis.size, max_f32(period * axis.size, axis.range * period / 100003));
    return make_ruler(k, axis.origin, 256, length);
}

static bool is_flat(axis_survey axis) { return axis.size >= axis.range; }

sweep_plan carom_plan_sweep(const survey *found, uint32_t boxes) {
    /* The axes from best to worst. */
    uint32_t order[3] = {X, Y, Z};
    for (uint32_t pass = 0; pass < 3; pass++) {
        const uint32_t at = pass % 2, k = order[at];
        if (!(found->axes[order[at + 1]].overlap < found->axes[k].overlap)) continue;
        order[at] = order[at + 1];
        order[at + 1] = k;
    }

    const axis_survey along = found->axes[order[0]];
    const float margin = along.range / 16 + along.size / 2, length = along.range + 2 * margin;
    const float most = min_f32((float)boxes * min_f32(found->clumping, BUCKETS_PER_BOX), 0x1p+23f);
    const uint32_t buckets =
        1 + (uint32_t)(along.size > 0 ? min_f32(BUCKETS_PER_SIZE * (length / along.size), most) : most);

    /* In a flat scene the third axis tells nothing, so both codes measure the second, one of them finely. In a row the
     * second tells nothing either. */
    const bool flat = is_flat(found->axes[order[2]]);
    if (is_flat(found->axes[order[1]])) order[1] = order[0];
    return (sweep_plan){make_ruler(order[0], along.origin - margin, (float)buckets, length),
                        buckets,
                        {plan_code(found, order[1], CODE_PERIOD),
                         flat ? plan_code(found, order[1], CODE_PERIOD / 7) : plan_code(found, order[2], CODE_PERIOD)}};
}
