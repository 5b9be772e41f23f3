/* Stage 3: the exact test of pairs of objects, and of the kept candidates with it. */
#include "stages.h"

enum {
    SHAPE_PAIRS = SHAPE_COUNT * SHAPE_COUNT,
    TEST_BLOCK = 448, /* candidates that are tested at once; a multiple of 64 */
    CANDIDATES_PER_TASK = SPLIT_SIZE(32768),
    CACHED_OBJECTS = 1 << 16 /* with more than this, a candidate's records are worth fetching ahead */
};
_Static_assert(TEST_BLOCK + PADDING <= PAIR_SLACK, "the narrow phase takes a block");

typedef struct test_workspace {
    float gathered[2 * CELL_FLOATS * NARROW_BLOCK];
    undecided_pairs undecided;
    carom_pair rows[PAIR_SLACK]; /* of the shapes of the undecided pairs of one kind */
    uint16_t sorted[PAIR_SLACK]; /* the undecided pairs by their kinds */
    carom_pair block[PAIR_SLACK];
} test_workspace;

/* A row is a cell for a wide shape, and else a record. */
CAROM_INLINE uint32_t row_of_shape(uint32_t handle) { return is_wide(handle) ? cell_of(handle) : index_of(handle); }

static void describe_rows(const object_table *table, carom_shape shape, shape_source *out) {
    const bool in_cells = is_wide(tag_of_shape(shape));
    out->packed = in_cells ? table->cells.data : table->edited.data;
    out->row_quads = (uint32_t)(in_cells ? sizeof(shape_cell) : sizeof(object_record)) / (4 * sizeof(float));
    out->set.fields = carom_shape_kernels[shape].fields;
    for (uint32_t k = 0; k < out->set.fields; k++)
        out->set.arrays[k] = out->packed; /* no field is missing */
}

/* Runs the kernel of two kinds of shape on some undecided pairs, and sets the bits of those that touch. */
static void test_one_kind(const object_table *table, test_workspace *work, const uint16_t *which, uint32_t count,
                          uint8_t *bits) {
    const undecided_pairs *const pairs = &work->undecided;
    const carom_shape lower = shape_of(pairs->lower[which[0]]), higher = shape_of(pairs->higher[which[0]]);
    const overlap_kernel kernel = carom_overlap_kernel(lower, higher);
    shape_pairing shapes;
    shapes.kernel = batch_form(kernel.forms);
    shapes.swapped = kernel.swapped;
    describe_rows(table, lower, &shapes.sides[0]);
    describe_rows(table, higher, &shapes.sides[1]);
    for (size_t i = 0; i < count; i++)
        work->rows[i] = (carom_pair){row_of_shape(pairs->lower[which[i]]), row_of_shape(pairs->higher[which[i]])};

    uint8_t hits[PAIR_SLACK / 8];
    carom_test_pairs(&shapes, work->gathered, work->rows, count, hits);
    uint32_t *const touching = (uint32_t *)(void *)work->rows;
    const uint32_t found = current_batch_functions()->list_bits(hits, count, 0, touching);
    for (size_t i = 0; i < found; i++) {
        const uint32_t place = pairs->places[which[touching[i]]];
        bits[place / 8] |= (uint8_t)(1U << place % 8);
    }
}

CAROM_INLINE uint32_t kind_of_pair(const undecided_pairs *pairs, size_t i) {
    return shape_of(pairs->lower[i]) * SHAPE_COUNT + shape_of(pairs->higher[i]);
}

/* Bounds decide most pairs. The others are sorted by their two shapes, so that each kind gets its batch kernel. */
static void test_objects(const void *objects, void *scratch, carom_pair *pairs, uint32_t count, uint8_t *bits) {
    const object_table *const table = objects;
    test_workspace *const work = scratch;
    for (uint32_t i = count; i % MAX_LANES != 0; i++)
        pairs[i] = pairs[0];
    const uint32_t undecided = current_world_functions()->compare_records(
        edited_records(table), table->shapes_used, pairs, count, table->count > CACHED_OBJECTS, bits, &work->undecided);
    if (undecided == 0) return;
    if ((table->shapes_used & (table->shapes_used - 1)) == 0) {
        for (uint32_t i = 0; i < undecided; i++)
            work->sorted[i] = (uint16_t)i;
        test_one_kind(table, work, work->sorted, undecided, bits);
        return;
    }

    uint16_t ends[SHAPE_PAIRS + 1] = {0}; /* a counting sort, after which ends[kind] is where that kind ends */
    for (size_t i = 0; i < undecided; i++)
        ends[kind_of_pair(&work->undecided, i) + 1]++;
    for (uint32_t kind = 1; kind <= SHAPE_PAIRS; kind++)
        ends[kind] = (uint16_t)(ends[kind] + ends[kind - 1]);
    for (uint32_t i = 0; i < undecided; i++)
        work->sorted[ends[kind_of_pair(&work->undecided, i)]++] = (uint16_t)i;
    for (uint32_t kind = 0, first = 0; kind < SHAPE_PAIRS; first = ends[kind++])
        if (ends[kind] > first) test_one_kind(table, work, work->sorted + first, ends[kind] - first, bits);
}

narrow_phase carom_narrow_phase_of_objects(const object_table *table) {
    return (narrow_phase){test_objects, table, sizeof(test_workspace)};
}

typedef struct test_job {
    const carom_world *world;
    bool skips_unchanged; /* only a candidate that has a changed object is tested */
    uint32_t tasks;
    test_workspace *workspaces;
    uint64_t *flips; /* a bit for each candidate that has begun or ceased to touch */
    uint32_t flip_counts[MAX_WORKERS], tested[MAX_WORKERS];
} test_job;

CAROM_INLINE bool has_changed_object(const object_table *table, carom_pair key) {
    return (page_of(table, key.a)->changed >> key.a % PAGE_OBJECTS |
            page_of(table, key.b)->changed >> key.b % PAGE_OBJECTS) &
           1;
}

/* Brings the bits of a block of candidates up to date. Returns how many it tested. */
static uint32_t test_block(const test_job *job, test_workspace *work, carom_pair *candidates, uint32_t count,
                           uint64_t *touching) {
    const object_table *const table = &job->world->objects;
    uint8_t bits[PAIR_SLACK / 8] = {0};
    if (!job->skips_unchanged) {
        test_objects(table, work, candidates, count, bits);
        for (uint32_t word = 0; word < words_for(count); word++)
            touching[word] = load_little_endian(bits + 8 * word) & low_bits(count - 64 * word);
        return count;
    }
    uint16_t places[TEST_BLOCK];
    uint32_t wanted = 0;
    for (uint32_t i = 0; i < count; i++) {
        places[wanted] = (uint16_t)i;
        wanted += has_changed_object(table, candidates[i]);
    }
    for (size_t i = 0; i < wanted; i++)
        work->block[i] = candidates[places[i]];
    test_objects(table, work, work->block, wanted, bits);
    for (size_t i = 0; i < wanted; i++) {
        clear_bit(touching, places[i]);
        touching[places[i] / 64] |= (uint64_t)(bits[i / 8] >> i % 8 & 1) << places[i] % 64;
    }
    return wanted;
}

static void test_share(void *data, uint32_t task) {
    test_job *const job = data;
    const held_objects *const holds = &job->world->holds;
    const uint32_t words = words_for(holds->candidate_count), end_word = share_start(words, job->tasks, task + 1);
    uint32_t flips = 0, tested = 0;
    for (uint32_t word = share_start(words, job->tasks, task); word < end_word; word += TEST_BLOCK / 64) {
        const uint32_t count = min_u32(min_u32(end_word * 64, holds->candidate_count) - word * 64, TEST_BLOCK);
        uint64_t *const touching = (uint64_t *)holds->touching.data + word, before[TEST_BLOCK / 64];
        memcpy(before, touching, words_for(count) * sizeof *touching);
        tested += test_block(job, &job->workspaces[task], (carom_pair *)holds->candidates.data + (size_t)word * 64,
                             count, touching);
        for (uint32_t k = 0; k < words_for(count); k++) {
            job->flips[word + k] = before[k] ^ touching[k];
            flips += count_bits_slowly(before[k] ^ touching[k]);
        }
    }
    job->flip_counts[task] = flips;
    job->tested[task] = tested;
}

static uint64_t lay_out_test(test_job *job, void *scratch) {
    arena room = {scratch, 0};
    job->workspaces = take_array(&room, job->tasks, sizeof(test_workspace));
    job->flips = take_array(&room, words_for(job->world->holds.candidate_count), sizeof(uint64_t));
    return room.used;
}

CAROM_INLINE uint64_t is_kept(const object_table *table, uint32_t index) {
    return (page_of(table, index)->held | page_of(table, index)->still) >> index % PAGE_OBJECTS & 1;
}

/* The candidates of a free or removed object count for nothing, since the search has found its pairs. But in a renewal
 * these are the pairs that the search has found, and each that touches has flipped. */
static void list_flips(carom_world *world, const uint64_t *flips, bool all_count, findings *found) {
    const held_objects *const holds = &world->holds;
    const carom_pair *const candidates = holds->candidates.data;
    const uint64_t *const touching = holds->touching.data;
    carom_pair *const met = found_pairs(world->broadphase)->data, *const parted = world->lists.parted.data;
    uint32_t met_count = found->touching, parted_count = 0;
    for (uint32_t word = 0; word < words_for(holds->candidate_count); word++) {
        FOR_EACH_INDEX(word, flips[word], place) {
            const carom_pair key = candidates[place];
            const bool counts = all_count || is_kept(&world->objects, key.a) & is_kept(&world->objects, key.b);
            const bool touches = touching[word] >> place % 64 & 1;
            met[met_count] = parted[parted_count] = key;
            met_count += counts & touches;
            parted_count += counts & !touches;
        }
    }
    found->touching = met_count;
    found->parted = parted_count;
}

bool carom_test_candidates(carom_world *world, const selection *chosen, findings *found) {
    host_link *const host = &world->host;
    if (chosen->renews_holds) {
        if (!carom_keep_candidates(world, found->touching)) return false;
        *found = (findings){0};
    } else if (chosen->changed_held == 0) {
        return true;
    }
    test_job job;
    job.world = world;
    job.skips_unchanged = !chosen->renews_holds && chosen->changed_held < world->holds.count / 2;
    job.tasks = tasks_for(host, world->holds.candidate_count, CANDIDATES_PER_TASK);
    if (!reserve_bytes(host, &world->scratch, lay_out_test(&job, NULL), 0)) return false;
    lay_out_test(&job, world->scratch.data);
    carom_host_run(host, job.tasks, test_share, &job);

    uint64_t flips = 1; /* one more, which list_flips may write and not count */
    for (uint32_t task = 0; task < job.tasks; task++) {
        flips += job.flip_counts[task];
        found->candidates += job.tested[task];
    }
    const size_t kept = found->touching * sizeof(carom_pair);
    if (!reserve_bytes(host, found_pairs(world->broadphase), kept + flips * sizeof(carom_pair), kept) ||
        !reserve_bytes(host, &world->lists.parted, (chosen->renews_holds ? 1 : flips) * sizeof(carom_pair), 0))
        return false;
    list_flips(world, job.flips, chosen->renews_holds || world->holds.count == world->holds.intact_count, found);
    return true;
}
