/* Stage 4: from the findings to events. It picks the pairs of the last step that the findings speak for: those of a
 * searched object, and those that have parted. A hash join of the two lists gives the exits and the enters. */
#include "../../pairs/key_table.h"
#include "stages.h"

enum { PAIRS_PER_TASK = SPLIT_SIZE(8192) };

/* A pair is a suspect if the marks of its objects add up to IS_SEARCHED: either is searched, or both are in a pair that
 * has parted. Only suspects are looked up among the parted keys. */
enum { HAS_PARTED = 1, IS_SEARCHED = 2 * HAS_PARTED };

CAROM_INLINE bool is_suspect(const uint8_t *marks, carom_pair key) {
    return marks[key.a] + marks[key.b] >= IS_SEARCHED;
}

static void set_marks(carom_world *world, uint32_t parted, bool is_on) {
    uint8_t *const marks = world->lists.marks.data;
    const carom_pair *const keys = world->lists.parted.data;
    FOR_EACH_PAGE(&world->objects, busy, page)
        FOR_EACH_INDEX(page, ((const uint64_t *)world->lists.searched.data)[page], index)
            marks[index] = is_on ? IS_SEARCHED : 0;
    for (size_t i = 0; i < parted; i++)
        marks[keys[i].a] = marks[keys[i].b] = is_on ? HAS_PARTED : 0;
}

typedef struct pick_job {
    const carom_world *world;
    key_table parted;
    uint64_t *picked; /* a bit for each position */
    uint32_t tasks, counts[MAX_WORKERS];
} pick_job;

/* Of 64 pairs, it looks at those whose bit is set in `among`. */
CAROM_INLINE uint64_t pick_in_word(const pick_job *job, const carom_pair *keys, uint64_t among) {
    const uint8_t *const marks = job->world->lists.marks.data;
    uint64_t suspects = 0, picked = 0;
    if (among == UINT64_MAX) {
        for (uint32_t first = 0; first < 64; first += 8) {
            uint32_t eight = 0;
            CAROM_UNROLL
            for (uint32_t k = 8; k-- > 0;)
                eight = 2 * eight + is_suspect(marks, keys[first + k]);
            suspects |= (uint64_t)eight << first;
        }
    } else {
        FOR_EACH_INDEX(0, among, k)
            suspects |= (uint64_t)is_suspect(marks, keys[k]) << k;
    }
    FOR_EACH_INDEX(0, suspects, k) {
        const bool is_searched = (marks[keys[k].a] | marks[keys[k].b]) & IS_SEARCHED;
        picked |= (uint64_t)(is_searched | has_key(job->parted, &keys[k])) << k;
    }
    return picked;
}

static void pick_share(void *data, uint32_t task) {
    pick_job *const job = data;
    const uint32_t count = touching_count(&job->world->pairs), words = words_for(count);
    const carom_pair *const keys = keys_of(&job->world->pairs);
    const uint64_t *const linked = job->world->still.linked.data;
    uint32_t total = 0;
    for (uint32_t word = share_start(words, job->tasks, task), end = share_start(words, job->tasks, task + 1);
         word < end; word++) {
        job->picked[word] = 0;
        if (linked[word] == UINT64_MAX) continue;
        job->picked[word] = pick_in_word(job, keys + (size_t)word * 64, ~linked[word] & low_bits(count - word * 64));
        total += count_flags(job->picked[word]);
    }
    job->counts[task] = total;
}

static uint64_t lay_out_picking(pick_job *job, uint32_t parted, void *scratch) {
    arena room = {scratch, 0};
    job->picked = take_array(&room, words_for(touching_count(&job->world->pairs)), sizeof(uint64_t));
    job->parted = take_key_table(&room, parted);
    return room.used;
}

/* Fills lists.picked_keys and lists.picked_positions. False if out of memory. */
static bool pick_pairs(carom_world *world, uint32_t parted, uint32_t *count) {
    host_link *const host = &world->host;
    step_lists *const lists = &world->lists;
    const uint32_t touching = touching_count(&world->pairs);
    pick_job job;
    job.world = world;
    job.tasks = tasks_for(host, unlinked_count(world), PAIRS_PER_TASK);
    if (!reserve_bytes(host, &world->scratch, lay_out_picking(&job, parted, NULL), 0)) return false;
    lay_out_picking(&job, parted, world->scratch.data);
    fill_key_table(job.parted, (key_list){lists->parted.data, parted});
    set_marks(world, parted, true);
    carom_host_run(host, job.tasks, pick_share, &job);
    set_marks(world, parted, false);

    for (uint32_t task = 0; task < job.tasks; task++)
        *count += job.counts[task];
    if (!reserve_bytes(host, &lists->picked_positions, (uint64_t)*count * sizeof(uint32_t), 0) ||
        !reserve_bytes(host, &lists->picked_keys, (uint64_t)*count * sizeof(carom_pair), 0))
        return false;
    uint32_t *const positions = lists->picked_positions.data;
    carom_pair *const picked = lists->picked_keys.data;
    list_set_bits(job.picked, touching, positions);
    for (size_t i = 0, end = *count; i < end; i++)
        picked[i] = keys_of(&world->pairs)[positions[i]];
    return true;
}

static void mark_removed(carom_world *world, uint8_t mark) {
    FOR_EACH_PAGE(&world->objects, busy, page)
        FOR_EACH_INDEX(page, page_at(&world->objects, page)->removed, index)
            ((uint8_t *)world->lists.marks.data)[index] = mark;
}

/* Copies keys to lists.picked_keys, where they may lie already, with DEAD_KEY in those that have a removed object. */
static const carom_pair *kill_keys(carom_world *world, const carom_pair *keys, uint32_t count) {
    const uint8_t *const marks = world->lists.marks.data;
    carom_pair *const copies = world->lists.picked_keys.data;
    mark_removed(world, 1);
    for (size_t i = 0; i < count; i++) {
        const carom_pair key = keys[i];
        copies[i] = (carom_pair){key.a & DEAD_KEY ? key.a : key.a | (marks[key.a] | marks[key.b]) * DEAD_KEY, key.b};
    }
    mark_removed(world, 0);
    return copies;
}

/* Whether every pair has a searched object. A pair of two still objects is linked, unless all are searched. */
static bool picks_all(const carom_world *world, const selection *chosen) {
    return chosen->searches_all ||
           (chosen->searched + world->still.count == world->objects.count && world->still.linked_count == 0);
}

carom_status carom_prepare_report(carom_world *world, const selection *chosen, findings found, report *out) {
    pair_set *const set = &world->pairs;
    const bool has_searched = chosen->searched > 0 || chosen->has_removed;
    const carom_pair *keys = keys_of(set);
    uint32_t count = 0;
    out->positions = NULL;
    if (!reserve_zeroed(&world->host, &world->lists.marks, index_limit_of(&world->objects))) return CAROM_OUT_OF_MEMORY;
    if (picks_all(world, chosen)) {
        count = touching_count(set);
    } else if (has_searched || found.parted > 0) {
        if (!pick_pairs(world, found.parted, &count)) return CAROM_OUT_OF_MEMORY;
        keys = world->lists.picked_keys.data;
        out->positions = world->lists.picked_positions.data;
    }
    if (chosen->has_removed) {
        if (!reserve_bytes(&world->host, &world->lists.picked_keys, (uint64_t)count * sizeof *keys, 0))
            return CAROM_OUT_OF_MEMORY;
        keys = kill_keys(world, keys, count);
    }

    const key_list touching = {found_pairs(world->broadphase)->data, found.touching};
    if (!carom_pair_set_match(&world->host, set, (key_list){keys, count}, touching, &world->scratch))
        return CAROM_OUT_OF_MEMORY;
    return carom_pair_set_prepare(&world->host, set, &world->scratch);
}

void carom_commit_report(carom_world *world, report prepared) {
    carom_move_links(world, carom_pair_set_commit(&world->host, &world->pairs, prepared.positions,
                                                  edited_ids(&world->objects), world->scratch));
}
