/* The loops of the cell list: measure the spheres, sort a tile, and search its rows. */
#ifndef CAROM_BROADPHASE_CELL_LIST_INL
#define CAROM_BROADPHASE_CELL_LIST_INL

#include "cell_list.h"
#include "record.inl"

/* Measuring */

static void measure_spheres(const box_list *spheres, uint32_t begin, uint32_t end, sphere_measures *measures) {
    box_list list = *spheres; /* its form and records become constants, so that load_boxes has no branch on them */
    list.form = SPHERE_FORM;
    list.records = NULL;
    list.rows = NULL;
    const vextent empty = empty_extent();
    const carom_aabb window = measures->window;
    const vfloat radius_limit = splat(measures->radius_limit);
    vextent centers[3] = {empty, empty, empty}, radii = empty;
    for (uint32_t first = begin; first < end; first += LANES) {
        vfloat sphere[RECORD_FIELDS];
        const vmask valid = load_boxes(&list, first, end - first, sphere),
                    large = less(radius_limit, sphere[RECORD_BACK]);
        for (uint32_t lanes = bits_of(both(valid, large)); CAROM_RARELY(lanes); lanes &= lanes - 1) {
            if (measures->large_count++ == LARGE_LIMIT) return;
            measures->large[measures->large_count - 1] = first + lowest_bit(lanes);
        }
        vmask usual = and_not(valid, large);
        radii = widened(radii, (vextent){sphere[RECORD_BACK], sphere[RECORD_BACK]}, usual);
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++)
            usual = both(usual, extents_overlap(extent_of(CENTER_FORM, sphere, k),
                                                (vextent){splat(window.min[k]), splat(window.max[k])}));
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++)
            centers[k] = widened(centers[k], extent_of(CENTER_FORM, sphere, k), usual);
    }
    for (uint32_t k = 0; k < 3; k++)
        store_extent(centers[k], &measures->centers.min[k], &measures->centers.max[k]);
    store_extent(radii, &measures->smallest, &measures->largest);
}

/* Sorting */

/* A sphere's key is the number of its bin, counted from the tile's first row. */
CAROM_INLINE void find_bins(const cell_list *cells, uint32_t first_row, column spheres, uint32_t *keys) {
    const vquantizer on_u = clamped_quantizer(cells->across[0], 0, (float)(cells->rows[0] - 1));
    const vquantizer on_v = clamped_quantizer(cells->across[1], 0, (float)(cells->rows[1] - 1));
    const vquantizer along = clamped_quantizer(cells->along, 0, (float)(cells->bins - 1));
    const uint32_t u_axis = cells->across[0].axis, v_axis = cells->across[1].axis, axis = cells->along.axis;
    const vfloat u_step = splat((float)cells->rows[1]), row_step = splat((float)(cells->bins + 1));
    const vfloat before = splat((float)first_row);
    for (size_t i = 0; i < spheres.counts[0]; i += LANES) {
        vfloat center[4];
        load_quads(spheres.records + i, sizeof(record), center);
        const vfloat u = to_float(quantize(on_u, center[u_axis])), v = to_float(quantize(on_v, center[v_axis]));
        const vfloat row = sub(add(mul(u, u_step), v), before);
        int_store(keys + i, int_add(to_int(mul(row, row_step)), quantize(along, center[axis])));
    }
}

/* Sorts a tile's spheres into the arrays from place first on. Returns the sum of the squares of its bins' counts. */
static uint64_t sort_tile(const cell_list *shared, uint32_t tile, column spheres, uint32_t first) {
    const cell_list cells = *shared; /* a copy that the stores cannot alias */
    const uint32_t first_row = first_row_of(&cells, tile), count = spheres.counts[0];
    uint32_t *const starts = starts_of_row(&cells, first_row);
    const size_t bins = (size_t)(starts_of_row(&cells, first_row_of(&cells, tile + 1)) - starts);
    CAROM_ASSERT(bins <= 1 << 24); /* so that the keys are exact as floats */

    /* Until they are filled, two of the arrays hold the keys and the sorted order. */
    uint32_t *const keys = (uint32_t *)(void *)(cells.center[X] + first), *const order = cells.ids;
    find_bins(&cells, first_row, spheres, keys);
    memset(starts, 0, bins * sizeof *starts);
    CAROM_UNROLL_A_LITTLE
    for (size_t i = 0; i < count; i++)
        starts[keys[i]]++;
    uint64_t squares = 0;
    uint32_t end = first;
    CAROM_UNROLL_A_LITTLE
    for (size_t bin = 0; bin < bins; bin++) {
        squares += (uint64_t)starts[bin] * starts[bin];
        starts[bin] = end += starts[bin];
    }
    CAROM_ASSERT(end == first + count);
    CAROM_UNROLL_A_LITTLE
    for (uint32_t i = count; i-- > 0;)
        order[--starts[keys[i]]] = i * (uint32_t)(sizeof(record) / OFFSET_UNIT);

    int_store(order + end, int_splat(0));
    for (size_t i = first; i < end; i += LANES) {
        vfloat front[4], back[4];
        gather_quads(spheres.records, order + i, OFFSET_UNIT, front);
        if (cells.radius) {
            gather_quads(spheres.records->back, order + i, OFFSET_UNIT, back);
            store(cells.radius + i, back[X]);
        }
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++)
            store(cells.center[k] + i, front[k]);
        int_store(cells.ids + i, as_int(front[RECORD_ID]));
    }
    for (uint32_t k = 0; k < 3; k++) /* the search loads whole vectors and clusters, and counts on finite numbers */
        memset(cells.center[k] + end, 0, PADDING * sizeof(float));
    if (cells.radius) memset(cells.radius + end, 0, PADDING * sizeof(float));
    return squares;
}

/* Searching
 *
 * The float test is gap = distance^2 - (r1 + r2)^2 - slack, and a negative gap is a hit. With u = 2^-24 and R the
 * reach, a gap that is near zero is off by less than 12u R^2: 3u from each of the two squares, and u from each sum. The
 * slack is 16u R^2. So no touching pair is missed, and a hit is certain if its gap is below -2 slack. */

CAROM_INLINE float slack_of(const cell_list *cells) { return cells->reach * cells->reach * (16 * 0x1p-24f); }

/* The bin of a sphere in the arrays. It is the scalar form of quantize. */
CAROM_INLINE uint32_t bin_of(const cell_list *cells, const float *along, uint32_t sphere) {
    const float step = (along[sphere] - cells->along.origin) * cells->along.scale;
    return (uint32_t)(int32_t)min_f32(max_f32(step, 0), (float)(int32_t)(cells->bins - 1));
}

enum { LATER_ROWS = 4 };

/* Lists the bins' starts for each later neighbour of a row that is not empty, and returns how many. */
CAROM_INLINE uint32_t list_later_rows(const cell_list *cells, uint32_t row, const uint32_t *out[LATER_ROWS]) {
    const uint32_t width = cells->rows[1], u = row / width, v = row % width;
    const bool next_u = u + 1 < cells->rows[0], next_v = v + 1 < width;
    const bool exists[LATER_ROWS] = {next_v, next_u && v > 0, next_u, next_u && next_v};
    const uint32_t steps[LATER_ROWS] = {1, width - 1, width, width + 1};
    uint32_t count = 0;
    for (uint32_t k = 0; k < LATER_ROWS; k++) {
        if (!exists[k]) continue;
        out[count] = starts_of_row(cells, row + steps[k]);
        count += out[count][0] < out[count][cells->bins];
    }
    return count;
}

_Static_assert(64 == CLUSTER * MEMBER_BITS && LANES <= MEMBER_BITS, "the hits of a cluster fill one word");
_Static_assert(TEST_ROOM % LANES == 0, "a long run is split between whole vectors");

/* Lane 0 of every member, in the layout of vector_test.hits. */
#define EACH_MEMBER UINT64_C(0x0001000100010001)

/* The run in a cluster's own row begins at its second member. So the first k lanes hold member k itself and earlier
 * members, and are no hits of member k. */
#define SELF_AND_EARLIER UINT64_C(0x0007000300010000)

/* A search in progress. */
typedef struct row_search {
    const float *center[3], *radius;
    vector_test *next; /* in the log */
    size_t tested;     /* spheres, for each member, since the log was empty */
    uintptr_t ahead;   /* an address in the output, which is fetched while the tests leave memory idle */
    vfloat base;       /* the part of the gap that is the same for all pairs */
    vint closest;      /* the bits of the negative gap nearest to zero, which is the least as a signed integer */
} row_search;

/* One sphere in every lane. */
typedef struct cluster_member {
    vfloat center[3], radius;
} cluster_member;

CAROM_INLINE void load_cluster(const row_search *search, size_t first, bool equal_radii, cluster_member out[CLUSTER]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < CLUSTER; k++) {
        CAROM_UNROLL
        for (uint32_t axis = 0; axis < 3; axis++)
            out[k].center[axis] = splat(search->center[axis][first + k]);
        out[k].radius = equal_radii ? zero() : splat(search->radius[first + k]);
    }
}

/* Returns the hits of a cluster among the vector of spheres that begins at `at`. */
CAROM_INLINE uint64_t test_vector(row_search *search, const cluster_member members[CLUSTER], size_t at,
                                  bool equal_radii) {
    const vfloat center[3] = {load(search->center[X] + at), load(search->center[Y] + at), load(search->center[Z] + at)};
    const vfloat radius = equal_radii ? zero() : load(search->radius + at);
    uint64_t hits = 0;
    CAROM_UNROLL
    for (uint32_t k = 0; k < CLUSTER; k++) {
        const vfloat radii = add(radius, members[k].radius);
        vfloat gap = equal_radii ? search->base : sub_product(search->base, radii, radii);
        CAROM_UNROLL
        for (uint32_t axis = 0; axis < 3; axis++) {
            const vfloat offset = sub(center[axis], members[k].center[axis]);
            gap = add_product(gap, offset, offset);
        }
        search->closest = int_minimum(search->closest, as_int(gap));
        hits |= (uint64_t)bits_of(has_sign(gap)) << MEMBER_BITS * k;
    }
    return hits;
}

/* Appends each member's hits in one test to its list. */
CAROM_INLINE void list_test(const uint32_t *ids, vector_test test, uint32_t *ends[CLUSTER]) {
    const vint others = int_load(ids + test.at);
    uint32_t lanes[CLUSTER];
    vint hits[CLUSTER];
    CAROM_UNROLL
    for (size_t k = 0; k < CLUSTER; k++) {
        lanes[k] = (uint32_t)(test.hits >> MEMBER_BITS * k) & ALL_LANES;
        hits[k] = compress(others, lanes[k]);
    }
    CAROM_UNROLL
    for (size_t k = 0; k < CLUSTER; k++) {
        int_store(ends[k], hits[k]);
        ends[k] += count_lanes(lanes[k]);
    }
}

/* Writes each member's id beside its hits, which run from begins[k] up to ends[k]. What it writes past them is
 * overwritten later. */
CAROM_INLINE void write_owners(const uint32_t members[CLUSTER], uint32_t *const begins[CLUSTER],
                               uint32_t *const ends[CLUSTER]) {
    size_t most = 0, at = 0;
    vint owners[CLUSTER];
    CAROM_UNROLL
    for (size_t k = 0; k < CLUSTER; k++) {
        most = (size_t)(ends[k] - begins[k]) > most ? (size_t)(ends[k] - begins[k]) : most;
        owners[k] = int_splat(members[k]);
    }
    do {
        CAROM_UNROLL
        for (size_t k = 0; k < CLUSTER; k++) {
            int_store(begins[k] + OWNERS + at, owners[k]);
            int_store(begins[k] + OWNERS + at + LANES, owners[k]);
        }
    } while ((at += (size_t)2 * LANES) < most);
}

/* Lists the hits of the first count tests of the log, and gives the length of each member's list. */
CAROM_INLINE void list_hits(const uint32_t *ids, cell_workspace *work, size_t count, size_t lengths[CLUSTER]) {
    uint32_t *begins[CLUSTER], *ends[CLUSTER];
    CAROM_UNROLL
    for (size_t k = 0; k < CLUSTER; k++)
        ends[k] = work->lists[k];
    work->tests[count].cluster = UINT32_MAX; /* ends the last cluster */
    for (const vector_test *next = work->tests; next->cluster != UINT32_MAX;) {
        const uint32_t cluster = next->cluster;
        CAROM_UNROLL
        for (size_t k = 0; k < CLUSTER; k++)
            begins[k] = ends[k];
        do
            list_test(ids, *next++, ends);
        while (next->cluster == cluster);
        write_owners(ids + cluster, begins, ends);
    }
    CAROM_UNROLL
    for (size_t k = 0; k < CLUSTER; k++) {
        lengths[k] = (size_t)(ends[k] - work->lists[k]);
        CAROM_ASSERT(lengths[k] <= TEST_ROOM);
    }
}

/* Turns the first count tests of the log into pairs. False if the output is full. */
CAROM_OUTLINE bool write_hits(const uint32_t *ids, cell_workspace *work, size_t count, bool uncertain,
                              pair_output *out) {
    size_t lengths[CLUSTER];
    list_hits(ids, work, count, lengths);
    CAROM_KEEP_LOOP
    for (uint32_t member = 0; member < CLUSTER; member++) {
        const uint32_t listed = (uint32_t)lengths[member];
        for (uint32_t first = 0; first < listed; first += PAIR_SLACK - PADDING) {
            const uint32_t size = min_u32(listed - first, PAIR_SLACK - PADDING);
            if (!has_room(out, size)) return false;
            carom_pair *const pairs = out->pairs + out->count;
            for (size_t i = 0; i < size; i += LANES) {
                const vint id = int_load(work->lists[member] + first + i),
                           owner = int_load(work->lists[member] + OWNERS + first + i);
                store_interleaved((uint32_t *)(pairs + i), int_minimum(id, owner), int_maximum(id, owner));
            }
            commit_pairs(out, size, uncertain);
        }
    }
    return true;
}

CAROM_INLINE void start_log(row_search *search, cell_workspace *work, const pair_output *out) {
    search->next = work->tests;
    search->tested = 0;
    search->ahead = (uintptr_t)out->pairs + out->count * sizeof(carom_pair);
    search->closest = int_splat(0);
}

/* Turns the log into pairs, and empties it. False if the output is full. */
CAROM_INLINE bool flush_log(row_search *search, const cell_list *cells, cell_workspace *work, pair_output *out) {
    const bool uncertain = !all(int_less(as_int(splat(-2 * slack_of(cells))), search->closest));
    out->candidates += search->tested * CLUSTER;
    const bool fits = write_hits(cells->ids, work, (size_t)(search->next - work->tests), uncertain, out);
    start_log(search, work, out);
    return fits;
}

/* Tests a cluster against the spheres from `at` up to end, and logs the hits. present has bit 0 of each member that
 * lies within the row, and skipped has the hits that are not wanted in the first vector. */
CAROM_INLINE void test_run(row_search *search, const cluster_member members[CLUSTER], uint32_t first, uint64_t present,
                           uint64_t skipped, size_t at, size_t end, bool equal_radii) {
    do {
        const uint64_t live = (present << min_u32((uint32_t)(end - at), LANES)) - present;
        *search->next++ =
            (vector_test){test_vector(search, members, at, equal_radii) & live & ~skipped, first, (uint32_t)at};
        prefetch_ahead(NULL, search->ahead);
        search->ahead += LANES * sizeof(carom_pair);
        skipped = LANES < CLUSTER ? skipped >> LANES & SELF_AND_EARLIER : 0;
    } while ((at += LANES) < end);
}

/* Tests each cluster of a row against its runs. A run that is longer than the log goes in pieces. */
CAROM_INLINE bool search_row(row_search *search, const cell_list *cells, uint32_t row, bool equal_radii,
                             cell_workspace *work, pair_output *out) {
    const float *const along = cells->center[cells->along.axis];
    const uint32_t *near_rows[1 + LATER_ROWS] = {starts_of_row(cells, row)};
    const uint32_t near_count = 1 + list_later_rows(cells, row, near_rows + 1);
    const uint32_t row_end = near_rows[0][cells->bins], bins_in_reach = cells->bins_in_reach;
    for (uint32_t first = near_rows[0][0]; first < row_end; first += CLUSTER) {
        const uint32_t size = min_u32(row_end - first, CLUSTER);
        const uint64_t present = EACH_MEMBER >> MEMBER_BITS * (CLUSTER - size);
        const uint32_t low = max_u32(bin_of(cells, along, first), bins_in_reach) - bins_in_reach;
        const uint32_t high = min_u32(bin_of(cells, along, first + size - 1) + bins_in_reach + 1, cells->bins);
        cluster_member members[CLUSTER];
        load_cluster(search, first, equal_radii, members);
        uint64_t skipped = SELF_AND_EARLIER;
        for (size_t n = 0, at = first + 1;;) {
            const size_t end = near_rows[n][high];
            size_t stop = end;
            if (CAROM_RARELY(search->tested + (end - at) >= TEST_ROOM)) {
                if (!flush_log(search, cells, work, out)) return false;
                stop = at + min_u32((uint32_t)(end - at), TEST_ROOM);
                load_cluster(search, first, equal_radii, members); /* so that no vector has to outlive the call */
            }
            search->tested += stop - at + 1; /* an empty run takes a place in the log too */
            test_run(search, members, first, present, skipped, at, stop, equal_radii);
            skipped = 0;
            at = stop;
            if (CAROM_RARELY(stop < end)) continue;
            if (++n == near_count) break;
            at = near_rows[n][low];
        }
    }
    return true;
}

CAROM_INLINE bool search_rows_of_tile(const cell_list *cells, uint32_t tile, bool equal_radii, cell_workspace *work,
                                      pair_output *out) {
    const float base = -slack_of(cells) - (equal_radii ? cells->reach * cells->reach : 0);
    row_search search = {{cells->center[X], cells->center[Y], cells->center[Z]}, cells->radius, .base = splat(base)};
    start_log(&search, work, out);
    for (uint32_t row = first_row_of(cells, tile), end = first_row_of(cells, tile + 1); row < end; row++)
        if (!search_row(&search, cells, row, equal_radii, work, out)) return false;
    return flush_log(&search, cells, work, out);
}

/* Finds the pairs of a tile's spheres with their later neighbours. False if the output is full. */
static bool search_tile(const cell_list *cells, uint32_t tile, cell_workspace *work, pair_output *out) {
    return cells->radius ? search_rows_of_tile(cells, tile, false, work, out)
                         : search_rows_of_tile(cells, tile, true, work, out);
}

#endif
