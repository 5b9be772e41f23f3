/* Decides whether spheres suit a cell list, plans its rows and bins, and shares its work among tasks. */
#include "cell_list.h"
#include "../shapes/primitives/sphere.h"
#include "state.h"

/* Fewer spheres do not pay for the passes, and would exceed the limit on scratch. */
enum { FEWEST_SPHERES = 1024 };

/* Radii are alike if none is more than this many times the mean. The work grows with its cube. */
#define RADIUS_RATIO 2.0f

/* The cost model, for each sphere. The columns cost the number of spheres in a cube of the mean diameter. The cell list
 * costs CELL_LIST_OVERHEAD, plus CELL_LIST_RATE times the number of spheres in a cube of the largest diameter. */
#define CELL_LIST_OVERHEAD 0.8f
#define CELL_LIST_RATE 0.17f

/* A sphere is large if its radius is this many times the sample's second largest. A higher ratio leaves fewer large
 * spheres, and may widen the rows. */
#define LARGE_RATIO 1.125f

/* The window reaches at least this many radii past the sample, so that a thin scene's outer layers are no outliers. */
#define WINDOW_RADII 8.0f

/* With fewer spheres in the average row, the bins would outnumber the spheres by too much. */
#define SHORTEST_ROW 4.0f

/* The columns take over if the sample's clumping is above this. */
#define SAMPLE_CLUMPING_LIMIT 4.0f

/* They also take over if, after the sort, a sphere shares its bin with this many times as many as in an even scene. */
#define BIN_CLUMPING_LIMIT 12.0f

/* The rounding of a quantizer moves two centres by less than 2^-22 of the range. With at most MOST_ROWS reaches in the
 * range, rows that are wider than the reach by ROW_MARGIN still put spheres that touch in adjacent rows. */
#define MOST_ROWS 4096.0f
#define ROW_MARGIN 0x1p-9f

/* Within these radii the float test neither overflows nor underflows to any effect. */
#define SMALLEST_RADIUS 0x1p-40f
#define LARGEST_RADIUS 0x1p+40f

/* The most bins in one reach. More shorten the runs, and take longer to clear and sum. */
#define MOST_BINS_IN_REACH 8.0f

/* The spheres that a tile is planned to hold, and the most tiles that are planned. A larger tile misses the cache in
 * its sort, and more tiles miss it in the partition. Rounding to powers of two makes up to four times as many tiles. */
enum { TILE_SPHERES = 4096, MOST_PLANNED_TILES = 512 };

/* Measuring */

/* One huge sphere in the sample spoils neither figure. */
typedef struct sampled_radii {
    float mean; /* of the even or of the odd spheres, whichever is smaller */
    float second_largest;
} sampled_radii;

static sampled_radii radii_of_sample(const box_sample *sample) {
    float sums[2] = {0, 0}, largest = 0, second = 0;
    for (uint32_t i = 0; i < sample->count; i++) {
        const float radius = (sample->max[X][i] - sample->min[X][i]) / 2;
        sums[i % 2] += radius;
        second = max_f32(min_f32(radius, largest), second);
        largest = max_f32(radius, largest);
    }
    return (sampled_radii){2 * min_f32(sums[0], sums[1]) / (float)sample->count, second};
}

/* The spheres in a cube, or in a square if the scene is flat. Clumping is measured along one axis, and is taken to hold
 * for two. */
static float spheres_in_cube(const sample_stats *stats, float spheres, float side) {
    for (uint32_t k = 0; k < 3; k++)
        spheres /= 1 + (stats->axes[k].range - stats->axes[k].size) / side;
    return spheres * stats->clumping * stats->clumping;
}

static bool looks_suitable(const sample_stats *stats, sampled_radii radii, float spheres) {
    const bool alike = radii.mean >= SMALLEST_RADIUS && radii.second_largest <= RADIUS_RATIO * radii.mean;
    return alike && stats->clumping <= SAMPLE_CLUMPING_LIMIT &&
           spheres_in_cube(stats, spheres, 2 * radii.mean) >=
               CELL_LIST_OVERHEAD + CELL_LIST_RATE * spheres_in_cube(stats, spheres, 2 * radii.second_largest);
}

typedef struct measure_pass {
    const pair_request *request;
    sphere_measures *shares; /* one for each task */
} measure_pass;

static void measure_share(void *data, uint32_t task) {
    const measure_pass *const pass = data;
    const box_list *const spheres = &pass->request->boxes.sides[0];
    const worker_team workers = pass->request->workers;
    workers.functions->measure_spheres(spheres, start_of_share(spheres->count, task, workers.tasks),
                                       start_of_share(spheres->count, task + 1, workers.tasks), &pass->shares[task]);
}

/* Leaves the measures of all spheres in the first share. False if too many are large. */
static bool measure(measure_pass pass, carom_aabb window, float radius_limit) {
    const worker_team workers = pass.request->workers;
    for (uint32_t task = 0; task < workers.tasks; task++)
        pass.shares[task] = (sphere_measures){.window = window, .radius_limit = radius_limit};
    carom_host_run(workers.host, workers.tasks, measure_share, &pass);
    sphere_measures *const all = &pass.shares[0];
    for (uint32_t task = 1; task < workers.tasks; task++) {
        const sphere_measures *const share = &pass.shares[task];
        if (all->large_count + share->large_count > LARGE_LIMIT) return false;
        memcpy(all->large + all->large_count, share->large, share->large_count * sizeof *share->large);
        all->large_count += share->large_count;
        all->smallest = min_f32(all->smallest, share->smallest);
        all->largest = max_f32(all->largest, share->largest);
        for (uint32_t k = 0; k < 3; k++) {
            all->centers.min[k] = min_f32(all->centers.min[k], share->centers.min[k]);
            all->centers.max[k] = max_f32(all->centers.max[k], share->centers.max[k]);
        }
    }
    return all->large_count <= LARGE_LIMIT;
}

/* The sample's range, with room for what the sample missed. Outliers end up in the outer rows and bins. */
static carom_aabb window_of(const sample_stats *stats, sampled_radii radii) {
    carom_aabb window;
    for (uint32_t k = 0; k < 3; k++) {
        const axis_stats axis = stats->axes[k];
        const float margin = (axis.range - axis.size) / 2 + WINDOW_RADII * radii.second_largest;
        window.min[k] = axis.origin - margin;
        window.max[k] = axis.origin + (axis.range > axis.size ? axis.range : 0) + margin;
    }
    return window;
}

/* Returns CAROM_UNSUPPORTED if the spheres do not suit a cell list. The first radius limit lies just above the sample's
 * radii. If that makes too many spheres large, the highest limit that RADIUS_RATIO allows is tried. */
static carom_status measure_if_suitable(carom_broadphase *broadphase, const pair_request *request,
                                        sphere_measures *out) {
    box_sample sample;
    sample_stats stats;
    carom_draw_sample(&request->boxes, 0, &sample);
    if (!sample.count) return CAROM_UNSUPPORTED;
    carom_measure_sample(&sample, &stats);
    const sampled_radii radii = radii_of_sample(&sample);
    if (!looks_suitable(&stats, radii, (float)request->boxes.sides[0].count * sample.valid_share))
        return CAROM_UNSUPPORTED;

    /* The partition has not begun, so the tasks' measures borrow the memory of its cursors. */
    if (!reserve_bytes(&broadphase->host, &broadphase->cursors, request->workers.tasks * sizeof *out, 0))
        return CAROM_OUT_OF_MEMORY;
    const measure_pass pass = {request, broadphase->cursors.data};
    const carom_aabb window = window_of(&stats, radii);
    if (!measure(pass, window, LARGE_RATIO * radii.second_largest) && !measure(pass, window, RADIUS_RATIO * radii.mean))
        return CAROM_UNSUPPORTED;
    *out = pass.shares[0];
    const bool in_range = out->largest >= SMALLEST_RADIUS && out->largest <= LARGEST_RADIUS;
    return in_range && out->centers.min[X] <= out->centers.max[X] ? CAROM_OK : CAROM_UNSUPPORTED;
}

/* Planning */

/* Tiles are runs of whole rows: parts of one line of rows along v, or several whole lines. */
static void plan_tiles(cell_list *cells, uint32_t spheres, cell_grid *grid) {
    const uint32_t rows = cells->rows[0] * cells->rows[1];
    const uint32_t tile_rows = max_u32(rows / min_u32(max_u32(spheres / TILE_SPHERES, 1), MOST_PLANNED_TILES), 1);
    const bool whole_lines = tile_rows >= cells->rows[1];
    cells->tile_shifts[0] = tile_rows == rows ? highest_bit(cells->rows[0]) + 1
                            : whole_lines     ? highest_bit(tile_rows / cells->rows[1])
                                              : 0;
    cells->tile_shifts[1] = whole_lines ? highest_bit(cells->rows[1]) + 1 : highest_bit(tile_rows);
    grid->slabs = false;
    grid->share = 1;
    for (uint32_t r = 0; r < 2; r++) {
        grid->cells[r] = cells->tiles[r] = ((cells->rows[r] - 1) >> cells->tile_shifts[r]) + 1;
        grid->quantizers[r] = cells->across[r];
        grid->quantizers[r].scale /= (float)(1U << cells->tile_shifts[r]); /* exactly, so tiles and rows agree */
    }
}

static uint32_t longest_axis(const float lengths[3]) {
    const uint32_t axis = lengths[Y] > lengths[X] ? Y : X;
    return lengths[Z] > lengths[axis] ? Z : axis;
}

/* False if the rows would be too many or too short. */
static bool plan_rows(const sphere_measures *measures, uint32_t spheres, cell_list *out) {
    const float *const origin = measures->centers.min;
    out->reach = 2 * measures->largest;
    const float row_scale = 1 / (out->reach * (1 + ROW_MARGIN));
    float lengths[3];
    for (uint32_t k = 0; k < 3; k++) {
        lengths[k] = measures->centers.max[k] - origin[k];
        if (!(lengths[k] * row_scale < MOST_ROWS)) return false;
    }
    const uint32_t along = longest_axis(lengths);
    for (uint32_t r = 0; r < 2; r++) {
        const uint32_t k = (along + 2 - r) % 3;
        out->across[r] = (quantizer){k, origin[k], row_scale};
        out->rows[r] = (uint32_t)(lengths[k] * row_scale) + 1;
    }
    const float in_row = (float)spheres / (float)(out->rows[0] * out->rows[1]);
    if (in_row < SHORTEST_ROW) return false;

    /* There is about one sphere to a bin. Bins that are finer than a row's width divide it evenly. */
    const float in_reach = in_row / (lengths[along] * row_scale + 1);
    out->bins_in_reach = (uint32_t)max_f32(min_f32(in_reach + 0.5f, MOST_BINS_IN_REACH), 1);
    const float scale = row_scale * min_f32((float)out->bins_in_reach, 2 * in_reach);
    out->along = (quantizer){along, origin[along], scale};
    out->bins = (uint32_t)(lengths[along] * scale) + 1;
    return true;
}

/* False if memory was refused. */
static bool lay_out_arrays(carom_broadphase *broadphase, pair_request *request, bool equal_radii, cell_list *cells) {
    const uint64_t items = broadphase->top.copies + (uint64_t)cell_count(&broadphase->top.grid) * PADDING;
    const uint64_t bins = (uint64_t)cells->rows[0] * cells->rows[1] * (cells->bins + 1);
    request->spent = (items * (equal_radii ? 4 : 5) + bins) * sizeof(float);
    if (!reserve_bytes(&broadphase->host, &broadphase->shapes, request->spent, 0)) return false;
    cells->starts = broadphase->shapes.data;
    cells->ids = cells->starts + bins;
    for (uint32_t k = 0; k < 3; k++)
        cells->center[k] = (float *)(void *)(cells->ids + (k + 1) * items);
    cells->radius = equal_radii ? NULL : cells->center[Z] + items;
    return true;
}

/* Sorting and searching */

typedef struct cell_job {
    const carom_broadphase *broadphase;
    const pair_request *request;
    sphere_measures measures;
    cell_list cells;
    uint64_t squares[MAX_WORKERS]; /* for each task, the sum of the squares of its bins' counts */
} cell_job;

static void sort_share(void *data, uint32_t task) {
    cell_job *const job = data;
    const partition *const top = &job->broadphase->top;
    const column_task *const share = &job->broadphase->tasks[task];
    uint64_t squares = 0;
    for (uint32_t tile = share->next_cell; tile < share->end_cell; tile++) {
        const column spheres = carom_column_of(top, tile);
        const uint32_t first = (uint32_t)(spheres.records - top->records) + tile * PADDING;
        squares += job->request->workers.functions->sort_tile(&job->cells, tile, spheres, first);
    }
    job->squares[task] = squares;
}

/* The sum of the squares, less the spheres, counts the other spheres in each sphere's bin. */
static bool is_too_clumped(const cell_job *job) {
    const cell_list *const cells = &job->cells;
    const uint32_t spheres = job->broadphase->top.valid;
    uint64_t squares = 0;
    for (uint32_t task = 0; task < job->request->workers.tasks; task++)
        squares += job->squares[task];
    const float even = (float)spheres / ((float)(cells->rows[0] * cells->rows[1]) * (float)cells->bins);
    return (float)(int64_t)(squares - spheres) > (float)spheres * BIN_CLUMPING_LIMIT * max_f32(even, 1);
}

/* The spheres that a large one is tested against at once. */
enum { LARGE_BLOCK = 2048 };

/* Tests a large sphere against all that are not large, and against the later large ones. */
static bool search_large_sphere(const cell_job *job, uint32_t large, pair_output *out) {
    const shape_view *const set = job->request->spheres;
    const record probe = read_record(&job->request->boxes.sides[0], large);
    uint8_t bits[LARGE_BLOCK / 8];
    kernel_batch batch = {.in = {[SPHERE_FIELDS] = &probe.front[X], &probe.front[Y], &probe.front[Z], probe.back},
                          .output = bits};
    for (uint32_t first = 0; first < set->count; first += LARGE_BLOCK) {
        start_inputs_at(set, first, &batch);
        batch.count = min_u32(set->count - first, LARGE_BLOCK);
        job->request->sphere_query(&batch);
        for (uint32_t at = 0; at < batch.count; at += 8) {
            if (bits[at / 8] && !has_room(out, 8)) return false;
            for (uint32_t hits = bits[at / 8]; hits; hits &= hits - 1) {
                const uint32_t other = first + at + lowest_bit(hits);
                const bool other_is_large = set->arrays[RADIUS][other] > job->measures.largest;
                if (other_is_large && other <= large) continue;
                out->pairs[out->count++] = (carom_pair){min_u32(large, other), max_u32(large, other)};
            }
        }
    }
    out->candidates += set->count;
    return true;
}

/* The items are the tiles, and then the large spheres. */
static bool search_item(const void *data, column_search *search, uint32_t item) {
    const cell_job *const job = data;
    const uint32_t tiles = cell_count(&job->broadphase->top.grid);
    if (item >= tiles) return search_large_sphere(job, job->measures.large[item - tiles], &search->out);
    search->scratch.used = 0;
    take_narrow_scratch(search);
    cell_workspace *const work = take_or_null(&search->scratch, sizeof *work);
    search->columns++;
    return work && search->functions->search_tile(&job->cells, item, work, &search->out);
}

carom_status carom_find_by_cell_list(carom_broadphase *broadphase, pair_request *request) {
    const worker_team workers = request->workers;
    const uint32_t count = request->boxes.sides[0].count;
    if (count < FEWEST_SPHERES) return CAROM_UNSUPPORTED;
    cell_job job = {.broadphase = broadphase, .request = request};
    const carom_status status = measure_if_suitable(broadphase, request, &job.measures);
    if (status != CAROM_OK) return status;
    if (!plan_rows(&job.measures, count, &job.cells)) return CAROM_UNSUPPORTED;
    plan_tiles(&job.cells, count, &broadphase->top.grid);

    box_group centers = request->boxes;
    centers.sides[0].form = CENTER_FORM;
    centers.sides[0].radius_limit = job.measures.largest;
    if (!carom_partition_boxes(broadphase, workers, &centers, NULL) ||
        !lay_out_arrays(broadphase, request, job.measures.smallest == job.measures.largest, &job.cells))
        return CAROM_OUT_OF_MEMORY;
    carom_share_columns(broadphase, workers);
    carom_host_run(workers.host, workers.tasks, sort_share, &job);
    if (is_too_clumped(&job)) return CAROM_UNSUPPORTED;

    broadphase->tasks[workers.tasks - 1].end_cell += job.measures.large_count;
    request->statistics.invalid -= job.measures.large_count;
    return carom_search_for_request(broadphase, request, search_item, &job, (column_search){.form = SPHERE_FORM});
}
