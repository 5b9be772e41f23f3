/* Stage 3: tests the kept candidates. */
#include "stages.h"

enum {
    TEST_BLOCK = 448, /* candidates that are tested at once; a multiple of 64 */
    CANDIDATES_PER_TASK = SPLIT_SIZE(16384)
};
_Static_assert(TEST_BLOCK + PADDING <= PAIR_SLACK, "the narrow phase takes a block");

typedef struct test_job {
    const carom_world *world;
    bool skips_unchanged; /* only a candidate that has a changed object is tested */
    uint32_t tasks;
    narrow_phase narrow;
    char *scratch;      /* for the narrow phase of each task */
    carom_pair *blocks; /* PAIR_SLACK for each task, where it gathers the candidates to test */
    uint64_t *flips;    /* a bit for each candidate that has begun or ceased to touch */
    uint32_t flip_counts[MAX_WORKERS], tested[MAX_WORKERS];
} test_job;

/* Brings the bits of a block of candidates up to date. Returns how many it tested. */
static uint32_t test_block(const test_job *job, size_t task, carom_pair *candidates, uint32_t count,
                           uint64_t *touching) {
    const object_table *const table = &job->world->objects;
    void *const scratch = job->scratch + task * job->narrow.scratch_bytes;
    carom_pair *const block = job->blocks + task * PAIR_SLACK;
    uint8_t bits[PAIR_SLACK / 8] = {0};
    if (!job->skips_unchanged) {
        job->narrow.test(table, scratch, candidates, count, bits);
        for (uint32_t word = 0; word < words_for(count); word++)
            touching[word] = load_little_endian(bits + 8 * word) & low_bits(count - 64 * word);
        return count;
    }
    uint16_t places[TEST_BLOCK] = {0};
    uint32_t wanted = 0;
    for (uint32_t i = 0; i < count; i++) {
        places[wanted] = (uint16_t)i;
        wanted += (uint32_t)(HAS_FLAG(table, changed, candidates[i].a) | HAS_FLAG(table, changed, candidates[i].b));
    }
    for (size_t i = 0; i < wanted; i++)
        block[i] = candidates[places[i]];
    job->narrow.test(table, scratch, block, wanted, bits);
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
        tested += test_block(job, task, (carom_pair *)holds->candidates.data + (size_t)word * 64, count, touching);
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
    job->scratch = take_array(&room, job->tasks, job->narrow.scratch_bytes);
    job->blocks = take_array(&room, job->tasks, PAIR_SLACK * sizeof(carom_pair));
    job->flips = take_array(&room, words_for(job->world->holds.candidate_count), sizeof(uint64_t));
    return room.used;
}

CAROM_INLINE uint64_t is_kept(const object_table *table, uint32_t index) {
    return HAS_FLAG(table, held, index) | HAS_FLAG(table, still, index);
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
    test_job job = {.world = world, .narrow = carom_narrow_phase_of_objects(&world->objects)};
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
