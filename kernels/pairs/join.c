/* The partitioned hash join: splitting lists of keys into parts, and matching each part's old and new keys. */
#include "join.h"

#include "../containers/bitset.h"
#include "../containers/functions.h"
#include "../containers/tasks.h"

enum {
    KEYS_PER_TASK = SPLIT_SIZE(12288),
    PART_KEYS = SPLIT_SIZE(5000),       /* old keys in a part, whose table then fits the L1 and L2 caches */
    UNSPLIT_KEYS = SPLIT_SIZE(1 << 18), /* up to this many, one table is quicker than splitting */
    MOST_PARTS = SPLIT_SIZE(2048),      /* more would make segments too short to read quickly */
    CHUNK_KEYS = SPLIT_SIZE(1 << 14),   /* a chunk and its copy fit the L2 cache */
    LEAST_SEGMENT = 32,                 /* keys; with very many parts the chunks grow to keep this */
    BUCKETS_PER_KEY = 2,                /* at least; more take longer to clear, and fewer make longer chains */
    SEGMENTS_AHEAD = 4                  /* fetched before they are read */
};

/* Loops that store to computed addresses work out a batch of addresses before the first store. A CPU that may not let
 * a load pass an unknown store, as in many virtual machines, would otherwise take one item at a time. */
enum { AT_ONCE = 8 };
#define FOR_BATCH(k, count) CAROM_UNROLL for (size_t k = 0; (k) < (count); (k)++)

/* A chunk's row: where each part's segment begins, where the last one ends, and then for each task where the unmatched
 * keys end. A task gathers those at the front of its own segments. */
static size_t row_length(const hash_join *join) { return (size_t)join->parts + 1 + join->tasks; }
static uint32_t *row_of(const hash_join *join, uint32_t chunk) {
    return (uint32_t *)join->segments.data + chunk * row_length(join);
}

static void choose_parts(const host_link *host, hash_join *join, uint32_t old_count, uint32_t new_count) {
    join->tasks = tasks_for(host, max_u32(old_count, new_count), KEYS_PER_TASK);
    const uint32_t parts =
        old_count <= UNSPLIT_KEYS && join->tasks == 1 ? 1 : min_u32(old_count / PART_KEYS + 1, MOST_PARTS);
    join->parts = (parts + join->tasks - 1) / join->tasks * join->tasks;
    join->chunks = 0;
}

/* Splitting */

typedef struct split_job {
    const hash_join *join;
    key_list from;
    carom_pair *keys;
    uint32_t *positions; /* NULL for new keys */
    uint32_t first_chunk, chunks, tasks;
    uint32_t longest; /* the most keys in one chunk */
    uint64_t task_bytes;
} split_job;

/* One chunk before it is split. Old keys are read where they are, and have no copy. */
typedef struct unsplit_chunk {
    carom_pair *copy;
    uint16_t *parts;
    const carom_pair *keys;
    uint32_t first; /* the position of the first key */
} unsplit_chunk;

static unsplit_chunk lay_out_chunk(arena *room, const split_job *job) {
    unsplit_chunk chunk = {0};
    chunk.copy = take_array(room, job->positions ? 0 : job->longest, sizeof *chunk.copy);
    chunk.parts = take_array(room, job->longest, sizeof *chunk.parts);
    return chunk;
}

CAROM_INLINE void count_batch(const uint16_t *parts, uint32_t count, uint32_t *sizes) {
    uint32_t batch[AT_ONCE];
    FOR_BATCH(k, count)
        batch[k] = parts[k]; /* NOLINT(clang-analyzer-core.NullDereference): the workspace is reserved */
    FOR_BATCH(k, count)
        sizes[batch[k]]++;
}

CAROM_INLINE void scatter_batch(unsplit_chunk from, size_t first, uint32_t count, uint32_t *next, carom_pair *keys,
                                uint32_t *positions) {
    uint32_t batch[AT_ONCE];
    FOR_BATCH(k, count)
        batch[k] = from.parts[first + k];
    FOR_BATCH(k, count)
        batch[k] = next[batch[k]]++;
    FOR_BATCH(k, count)
        keys[batch[k]] = from.keys[first + k];
    if (!positions) return;
    FOR_BATCH(k, count)
        positions[batch[k]] = from.first + (uint32_t)(first + k);
}

/* A counting sort by part. While it runs, row[part + 1] is where the part's next key goes. */
static void sort_by_part(const split_job *job, unsplit_chunk chunk, uint32_t count, uint32_t *row) {
    const uint32_t parts = job->join->parts, batched = count / AT_ONCE * AT_ONCE;
    uint32_t *const next = row + 1, *const positions = job->positions;
    carom_pair *const keys = job->keys;
    current_containers_functions()->hash_pairs(chunk.keys, count, parts, chunk.parts);
    memset(next, 0, parts * sizeof *next);
    for (size_t i = 0; i < batched; i += AT_ONCE) {
        prefetch(keys + row[0] + i); /* in order now, since they are about to be written out of order */
        if (positions) prefetch(positions + row[0] + i);
        count_batch(chunk.parts + i, AT_ONCE, next);
    }
    for (size_t i = batched; i < count; i++)
        count_batch(chunk.parts + i, 1, next);
    for (uint32_t part = 0, start = row[0]; part < parts; part++) {
        const uint32_t size = next[part];
        next[part] = start;
        start += size;
    }
    for (size_t i = 0; i < batched; i += AT_ONCE)
        scatter_batch(chunk, i, AT_ONCE, next, keys, positions);
    for (size_t i = batched; i < count; i++)
        scatter_batch(chunk, i, 1, next, keys, positions);
}

static void split_chunks(void *data, uint32_t task) {
    const split_job *const job = data;
    const uint32_t end_chunk = share_start(job->chunks, job->tasks, task + 1);
    for (uint32_t chunk = share_start(job->chunks, job->tasks, task); chunk < end_chunk; chunk++) {
        const uint32_t first = share_start(job->from.count, job->chunks, chunk),
                       count = share_start(job->from.count, job->chunks, chunk + 1) - first;
        uint32_t *const row = row_of(job->join, job->first_chunk + chunk);
        row[0] = first;
        if (job->join->parts == 1) {
            current_containers_functions()->order_pairs(job->from.keys + first, count, job->keys + first);
            row[1] = first + count;
            continue;
        }
        arena room = {job->join->workspace.data, task * job->task_bytes};
        unsplit_chunk unsplit = lay_out_chunk(&room, job);
        unsplit.first = first;
        unsplit.keys = job->positions ? job->from.keys + first : unsplit.copy;
        if (!job->positions) current_containers_functions()->order_pairs(job->from.keys + first, count, unsplit.copy);
        sort_by_part(job, unsplit, count, row);
    }
}

/* The caller fills in the list and where its keys go. The rows follow those of the new keys. */
static bool split_list(host_link *host, hash_join *join, split_job *job) {
    const uint32_t count = job->from.count;
    if (count == 0) return true;
    const uint32_t wanted = join->parts == 1 ? count : max_u32(CHUNK_KEYS, LEAST_SEGMENT * join->parts);
    job->join = join;
    job->first_chunk = join->chunks;
    job->tasks = max_u32(min_u32(join->tasks, count / KEYS_PER_TASK), 1);
    job->chunks = ((count - 1) / job->tasks / wanted + 1) * job->tasks;
    job->longest = count / job->chunks + 1;
    arena room = {NULL, 0};
    if (join->parts > 1) lay_out_chunk(&room, job);
    job->task_bytes = room.used;
    const size_t row_bytes = row_length(join) * sizeof(uint32_t);
    if (!reserve_bytes(host, &join->workspace, room.used * job->tasks, 0) ||
        !reserve_bytes(host, &join->segments, ((uint64_t)join->chunks + job->chunks) * row_bytes,
                       join->chunks * row_bytes))
        return false;
    carom_host_run(host, job->tasks, split_chunks, job);
    return true;
}

/* Matching */

/* The old keys of one part, chained by bucket. Entry 0 is the last of every chain, so no chain is empty. */
typedef struct part_table {
    const carom_pair *keys;
    const uint32_t *positions; /* NULL if they count up from 0 */
    uint32_t *next, *buckets;
    uint8_t *matched; /* all clear between parts; entry ABSENT has a byte too, just before the others */
    uint32_t shift;
} part_table;

typedef struct match_job {
    const hash_join *join;
    split_job old;
    uint8_t *marks;
    char *tables;
    uint64_t table_bytes;
    uint32_t largest;        /* the most old keys in one part */
    const carom_pair *whole; /* the old keys, if there is only one part */
} match_job;

/* Room for the old keys of one part. */
typedef struct gathered_keys {
    carom_pair *keys;
    uint32_t *positions;
} gathered_keys;

static uint32_t bucket_bits(uint32_t keys) { return highest_bit((uint64_t)keys * BUCKETS_PER_KEY + 1) + 1; }

/* With several parts, each task also has room to gather one part's old keys. */
static part_table lay_out_table(arena *room, uint32_t keys, uint32_t parts, gathered_keys *gathered) {
    part_table table = {0};
    gathered->keys = take_array(room, parts > 1 ? keys : 0, sizeof *gathered->keys);
    gathered->positions = take_array(room, parts > 1 ? keys : 0, sizeof *gathered->positions);
    table.next = take_array(room, keys, sizeof *table.next);
    table.buckets = take_array(room, UINT64_C(1) << bucket_bits(keys), sizeof *table.buckets);
    take_array(room, 1, sizeof *table.matched);
    table.matched = take_array(room, keys, sizeof *table.matched);
    return table;
}

/* ABSENT if the keys differ, and else 0. */
CAROM_INLINE uint32_t differs(const carom_pair *a, const carom_pair *b) { return 0U - (word_of(a) != word_of(b)); }

static void fetch_range(const void *first, size_t size) {
    for (size_t at = 0; at < size; at += CACHE_LINE)
        prefetch_ahead(first, at);
}

/* Returns how many there are. */
static uint32_t gather_old_keys(const match_job *job, uint32_t part, gathered_keys out) {
    const split_job *const old = &job->old;
    uint32_t end = 0;
    for (uint32_t chunk = 0; chunk < old->chunks; chunk++) {
        const uint32_t *const segment = row_of(job->join, old->first_chunk + chunk) + part;
        if (chunk + SEGMENTS_AHEAD < old->chunks) {
            const uint32_t *const ahead = segment + SEGMENTS_AHEAD * row_length(job->join);
            fetch_range(old->keys + ahead[0], (ahead[1] - ahead[0]) * sizeof *old->keys);
            fetch_range(old->positions + ahead[0], (ahead[1] - ahead[0]) * sizeof *old->positions);
        }
        const uint32_t count = segment[1] - segment[0];
        memcpy(out.keys + end, old->keys + segment[0], count * sizeof *out.keys);
        memcpy(out.positions + end, old->positions + segment[0], count * sizeof *out.positions);
        end += count;
    }
    return end;
}

CAROM_INLINE void chain_batch(part_table table, size_t first, uint32_t count) {
    size_t batch[AT_ONCE];
    FOR_BATCH(k, count)
        batch[k] = bucket_of_key(&table.keys[first + k], table.shift);
    FOR_BATCH(k, count) {
        table.next[first + k] = table.buckets[batch[k]];
        table.buckets[batch[k]] = (uint32_t)(first + k);
    }
}

static void chain_keys(part_table table, uint32_t end) {
    memset(table.buckets, 0, sizeof *table.buckets << (64 - table.shift));

    table.next[0] = 0;
    size_t entry = 1;
    for (; entry + AT_ONCE <= end; entry += AT_ONCE)
        chain_batch(table, entry, AT_ONCE);
    for (; entry < end; entry++)
        chain_batch(table, entry, 1);
}

CAROM_INLINE void mark_batch(uint8_t *matched, const uint32_t *entries, uint32_t count) {
    int32_t batch[AT_ONCE];
    FOR_BATCH(k, count)
        batch[k] = (int32_t)entries[k];
    FOR_BATCH(k, count)
        matched[batch[k]] = 1;
}

/* Looks up at most KEY_BLOCK keys, and appends the unmatched ones to out, which may trail keys in the same array.
 * Most keys match the head of their chain, which takes no branch. */
static carom_pair *probe_block(part_table table, const carom_pair *keys, uint32_t count, carom_pair *out) {
    uint32_t heads[KEY_BLOCK], hits[KEY_BLOCK + AT_ONCE];
    CAROM_UNROLL_A_LITTLE
    for (size_t i = 0; i < count; i++)
        heads[i] = table.buckets[bucket_of_key(&keys[i], table.shift)];
    CAROM_UNROLL_A_LITTLE
    for (size_t i = 0; i < count; i++)
        hits[i] = heads[i] | differs(&table.keys[heads[i]], &keys[i]);

    uint32_t open[KEY_BLOCK], seconds[KEY_BLOCK];
    const uint32_t open_count = current_containers_functions()->list_absent(hits, count, open);
    for (size_t k = 0; k < open_count; k++)
        seconds[k] = table.next[heads[open[k]]];
    for (size_t k = 0; k < open_count; k++) {
        const carom_pair *const key = &keys[open[k]];
        uint32_t entry = seconds[k];
        while (CAROM_RARELY(entry & differs(&table.keys[entry], key)))
            entry = table.next[entry];
        hits[open[k]] = seconds[k] = entry | differs(&table.keys[entry], key);
    }
    const uint32_t unmatched = current_containers_functions()->list_absent(seconds, open_count, heads);
    for (size_t k = 0; k < unmatched; k++)
        *out++ = keys[open[heads[k]]];

    memset(hits + count, 0xFF, AT_ONCE * sizeof *hits);
    for (size_t i = 0; i < count; i += AT_ONCE)
        mark_batch(table.matched, hits + i, AT_ONCE);
    return out;
}

static void probe_part(const hash_join *join, uint32_t part, uint32_t task, part_table table, bool is_empty) {
    carom_pair *const keys = join->keys.data;
    for (uint32_t chunk = 0; chunk < join->chunks; chunk++) {
        uint32_t *const row = row_of(join, chunk), *const unmatched_end = &row[join->parts + 1 + task];
        if (chunk + SEGMENTS_AHEAD < join->chunks && join->parts > 1) {
            const uint32_t *const ahead = row + part + SEGMENTS_AHEAD * row_length(join);
            fetch_range(keys + ahead[0], min_u32(ahead[1] - ahead[0], KEY_BLOCK) * sizeof *keys);
        }
        carom_pair *out = keys + *unmatched_end;
        const uint32_t end = row[part + 1];
        for (uint32_t first = row[part]; first < end && is_empty; first++)
            *out++ = keys[first];
        for (uint32_t first = row[part]; first < end && !is_empty; first += block_length(first, end))
            out = probe_block(table, keys + first, block_length(first, end), out);
        *unmatched_end = (uint32_t)(out - keys);
    }
}

static void mark_unmatched(part_table table, uint32_t end, uint8_t *marks) {
    enum { WORDS = 32 };

    for (uint32_t first = 0; first < end; first += 64 * WORDS) {
        uint64_t matched[WORDS];
        const uint32_t words = min_u32(words_for(end - first), WORDS);
        current_containers_functions()->pack_marks(table.matched + first, words, matched);
        for (uint32_t word = 0, entry = first; word < words; word++, entry += 64)
            for (uint64_t left = ~matched[word] & low_bits(end - entry); left; left &= left - 1)
                marks[table.positions ? table.positions[entry + lowest_bit(left)] : entry + lowest_bit(left)] = 1;
    }
}

static uint32_t first_part_of(const hash_join *join, uint32_t task) { return join->parts / join->tasks * task; }

static void match_parts(void *data, uint32_t task) {
    const match_job *const job = data;
    const hash_join *const join = job->join;
    arena room = {job->tables, task * job->table_bytes};
    gathered_keys gathered;
    part_table table = lay_out_table(&room, job->largest, join->parts, &gathered);
    table.keys = join->parts > 1 ? gathered.keys : job->whole;
    table.positions = join->parts > 1 ? gathered.positions : NULL;
    memset(table.matched, 0, (size_t)whole_lines(job->largest)); /* NOLINT(clang-analyzer-core.NonNullParamChecker) */
    for (uint32_t chunk = 0; chunk < join->chunks; chunk++)
        row_of(join, chunk)[join->parts + 1 + task] = row_of(join, chunk)[first_part_of(join, task)];
    for (uint32_t part = first_part_of(join, task); part < first_part_of(join, task + 1); part++) {
        const uint32_t end = join->parts > 1 ? gather_old_keys(job, part, gathered) : job->largest;
        table.shift = 64 - bucket_bits(end);
        if (end > 0) chain_keys(table, end);
        probe_part(join, part, task, table, end == 0);
        mark_unmatched(table, end, job->marks);
    }
}

static uint32_t largest_part(const hash_join *join, const split_job *old) {
    enum { BLOCK = 256 };
    uint32_t largest = 0;
    for (uint32_t first = 0; first < join->parts; first += BLOCK) {
        const uint32_t count = min_u32(join->parts - first, BLOCK);
        uint32_t sizes[BLOCK];
        memset(sizes, 0, count * sizeof *sizes);
        for (uint32_t chunk = 0; chunk < old->chunks; chunk++) {
            const uint32_t *const starts = row_of(join, old->first_chunk + chunk) + first;
            for (size_t k = 0; k < count; k++)
                sizes[k] += starts[k + 1] - starts[k];
        }
        for (uint32_t k = 0; k < count; k++)
            largest = max_u32(largest, sizes[k]);
    }
    return largest;
}

static void gather_unmatched(hash_join *join) {
    carom_pair *const keys = join->keys.data;
    join->count = 0;
    for (uint32_t chunk = 0; chunk < join->chunks; chunk++) {
        const uint32_t *const row = row_of(join, chunk);
        for (uint32_t task = 0; task < join->tasks; task++) {
            const uint32_t first = row[first_part_of(join, task)], count = row[join->parts + 1 + task] - first;
            memmove(keys + join->count, keys + first, count * sizeof *keys);
            join->count += count;
        }
    }
}

/* Returns the bytes that they take. */
static uint64_t lay_out_old_keys(split_job *old, void *scratch) {
    arena room = {scratch, 0};
    old->keys = take_array(&room, old->from.count, sizeof *old->keys);
    old->positions = take_array(&room, old->from.count, sizeof *old->positions);
    return room.used;
}

static uint64_t table_bytes(uint32_t keys, uint32_t parts) {
    arena room = {NULL, 0};
    lay_out_table(&room, keys, parts, &(gathered_keys){0});
    return room.used;
}

bool carom_join_reserve(host_link *host, hash_join *join, uint32_t count, buffer *scratch) {
    const uint64_t old_bytes = lay_out_old_keys(&(split_job){.from.count = count}, NULL);
    return reserve_bytes(host, &join->keys, (uint64_t)count * sizeof(carom_pair), 0) &&
           reserve_bytes(host, scratch, old_bytes + table_bytes(min_u32(count, UNSPLIT_KEYS), 1), 0);
}

/* With one part, the old keys are used where they are. */
bool carom_join(host_link *host, hash_join *join, key_list old, key_list now, uint8_t *marks, buffer *scratch) {
    choose_parts(host, join, old.count, now.count);
    if (!reserve_bytes(host, &join->keys, (uint64_t)now.count * sizeof(carom_pair), 0)) return false;
    split_job added = {.from = now, .keys = join->keys.data};
    if (!split_list(host, join, &added)) return false;
    join->chunks = added.chunks;

    match_job job = {
        .join = join, .old.from = {old.keys, join->parts > 1 ? old.count : 0}, .marks = marks, .whole = old.keys};
    const uint64_t old_bytes = lay_out_old_keys(&job.old, NULL);
    if (!reserve_bytes(host, scratch, old_bytes, 0)) return false;
    lay_out_old_keys(&job.old, scratch->data);
    if (!split_list(host, join, &job.old)) return false;

    job.largest = join->parts > 1 ? largest_part(join, &job.old) : old.count;
    job.table_bytes = table_bytes(job.largest, join->parts);
    if (!reserve_bytes(host, scratch, old_bytes + job.table_bytes * join->tasks, (size_t)old_bytes)) return false;
    job.tables = (char *)scratch->data + lay_out_old_keys(&job.old, scratch->data);
    carom_host_run(host, join->tasks, match_parts, &job);
    gather_unmatched(join);
    return true;
}

void carom_join_release(host_link *host, hash_join *join) {
    RELEASE_BUFFERS(host, &join->keys, &join->segments, &join->workspace);
}
