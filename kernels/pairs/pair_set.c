/* Turning the result of the join into enter, stay and exit events. */
#include "pair_set.h"

#include "../containers/functions.h"
#include "../containers/tasks.h"

enum {
    EVENTS_PER_TASK = SPLIT_SIZE(1536),
    EVENTS_AHEAD = 16 /* whose memory is fetched before they are moved */
};

static bool reserve_marks(host_link *host, pair_set *self, uint32_t end) {
    const uint64_t words = words_for((size_t)end + 1);
    return reserve_zeroed(host, &self->marks, 64 * words) &&
           reserve_zeroed(host, &self->exiting, words * sizeof(uint64_t));
}

bool carom_pair_set_reserve(host_link *host, pair_set *self, uint32_t pairs) {
    const uint64_t room = max_u32(pairs, 1);
    const size_t kept = (size_t)touching_count(self) + self->last.exits;
    return reserve_bytes(host, &self->pairs, room * sizeof(carom_pair), kept * sizeof(carom_pair)) &&
           reserve_bytes(host, &self->slots, room * sizeof(uint32_t), kept * sizeof(uint32_t)) &&
           reserve_bytes(host, &self->keys, self->has_keys ? room * sizeof(carom_pair) : 0,
                         touching_count(self) * sizeof(carom_pair));
}

bool carom_pair_set_match(host_link *host, pair_set *self, key_list old, key_list now, buffer *scratch) {
    self->exits = self->join.count = 0;
    self->old_count = old.count;
    if (old.count == 0 && now.count == 0) return true;
    if (!reserve_marks(host, self, old.count) || !carom_join(host, &self->join, old, now, self->marks.data, scratch))
        return false;
    self->exits =
        current_containers_functions()->pack_marks(self->marks.data, words_for(old.count), self->exiting.data);
    return true;
}

/* A commit first stages the enters and exits in scratch, and closes the holes that exits leave with the last stays.
 * Then it sorts both lists into their places. */
typedef struct commit_job {
    pair_set *set;
    const uint32_t *ids;
    uint32_t stays, tasks;
    uint32_t *holes, *fillers; /* the positions of the exits, and of the stays that lie too far back */
    uint32_t filler_count;
    shared_sort enters, exits; /* an enter's tag is its position in the join, and an exit's is its slot */
} commit_job;

static void lay_out_sort(arena *room, shared_sort *sort, uint32_t count, uint32_t workers) {
    sort->count = count;
    sort->shares = carom_sort_shares(count, workers);
    sort->from.items = take_array(room, count, sizeof(carom_pair));
    sort->from.tags = take_array(room, count, sizeof(uint32_t));
    sort->room = take_array(room, sort->shares, carom_sort_room(count));
}

static uint64_t lay_out_commit(commit_job *job, const host_link *host, const pair_set *self, void *scratch) {
    const uint32_t enters = self->join.count, exits = self->exits, workers = host->options.workers;
    const uint32_t for_enters =
        workers == 1 ? 1 : (uint32_t)(((uint64_t)workers * enters + exits / 2) / max_u32(enters + exits, 1));
    arena room = {scratch, 0};
    job->holes = take_array(&room, exits, sizeof(uint32_t));
    job->fillers = take_array(&room, exits, sizeof(uint32_t));
    lay_out_sort(&room, &job->enters, self->has_keys ? enters : 0, for_enters);
    lay_out_sort(&room, &job->exits, exits, workers - for_enters);
    return room.used;
}

carom_status carom_pair_set_prepare(host_link *host, pair_set *self, buffer *scratch) {
    const uint64_t reported = (uint64_t)touching_count(self) + self->join.count;
    if (reported - self->exits > host->options.max_pairs) return CAROM_LIMIT_EXCEEDED;
    commit_job job;
    const bool reserved = reserve_bytes(host, scratch, lay_out_commit(&job, host, self, NULL), 0) &&
                          carom_pair_set_reserve(host, self, (uint32_t)reported) &&
                          cover_slots(host, &self->pool, (uint32_t)reported, self->slots.data, touching_count(self));
    return reserved ? CAROM_OK : CAROM_OUT_OF_MEMORY;
}

/* The holes ascend, so those among the stays come first, and there is a filler for each. */
static void stage_exits(const commit_job *job, uint32_t first, uint32_t end) {
    carom_pair *const pairs = job->set->pairs.data, *const keys = keys_of(job->set);
    uint32_t *const slots = job->set->slots.data;
    const tagged_pairs staged = job->exits.from;
    for (uint32_t k = first; k < end; k++) {
        const uint32_t hole = job->holes[k], ahead = job->holes[min_u32(k + EVENTS_AHEAD, end - 1)];
        prefetch(&pairs[ahead]);
        prefetch(&slots[ahead]);
        prefetch(&keys[ahead]);
        staged.items[k] = pairs[hole];
        staged.tags[k] = slots[hole];
        if (k >= job->filler_count) continue;
        pairs[hole] = pairs[job->fillers[k]];
        slots[hole] = slots[job->fillers[k]];
        keys[hole] = keys[job->fillers[k]];
    }
}

static void stage_enters(const commit_job *job, uint32_t first, uint32_t end) {
    const carom_pair *const keys = job->set->join.keys.data;
    const uint32_t *const ids = job->ids;
    const tagged_pairs staged = job->enters.from;
    for (uint32_t k = first; k < end; k++) {
        staged.items[k] = ordered_pair(ids[keys[k].a], ids[keys[k].b]);
        staged.tags[k] = k;
    }
}

static void stage_events(void *data, uint32_t task) {
    const commit_job *const job = data;
    stage_exits(job, share_start(job->exits.count, job->tasks, task),
                share_start(job->exits.count, job->tasks, task + 1));
    stage_enters(job, share_start(job->enters.count, job->tasks, task),
                 share_start(job->enters.count, job->tasks, task + 1));
}

static void sort_events(void *data, uint32_t task) {
    const commit_job *const job = data;
    if (task >= job->enters.shares) {
        carom_sort_share(&job->exits, task - job->enters.shares);
        return;
    }
    const carom_pair filled = carom_sort_share(&job->enters, task), *const found = job->set->join.keys.data;
    carom_pair *const keys = keys_of(job->set) + job->stays;
    for (uint32_t k = filled.a; k < filled.b; k++)
        keys[k] = found[job->enters.to.tags[k]];
}

/* The fillers are the pairs behind the last stay that do not exit. */
static void list_holes_and_fillers(commit_job *job, const uint32_t *positions) {
    const uint32_t exits = job->set->exits, end = touching_count(job->set);
    uint32_t *const holes = job->holes, among_stays = exits;
    list_set_bits(job->set->exiting.data, job->set->old_count, holes);
    for (uint32_t k = 0; positions && k < exits; k++)
        holes[k] = positions[holes[k]];
    for (uint32_t position = end, filled = 0; position-- > job->stays;) {
        if (among_stays > 0 && holes[among_stays - 1] == position)
            among_stays--;
        else
            job->fillers[filled++] = position;
    }
    job->filler_count = among_stays;
}

/* The sort keeps each enter's tag in the array of slots, until take_slots overwrites it. */
static void place_events(host_link *host, commit_job *job) {
    pair_set *const self = job->set;
    const uint32_t enters = self->join.count, exits = self->exits;
    const tagged_pairs behind_stays = {(carom_pair *)self->pairs.data + job->stays,
                                       (uint32_t *)self->slots.data + job->stays};
    job->enters.to = behind_stays;
    job->exits.to = (tagged_pairs){behind_stays.items + enters, behind_stays.tags + enters};
    if (!self->has_keys) {
        if (enters) memcpy(behind_stays.items, self->join.keys.data, enters * sizeof(carom_pair));
        if (exits) memcpy(job->exits.to.items, job->exits.from.items, exits * sizeof(carom_pair));
        if (exits) memcpy(job->exits.to.tags, job->exits.from.tags, exits * sizeof(uint32_t));
    } else if (job->tasks > 1) {
        carom_host_run(host, job->enters.shares + job->exits.shares, sort_events, job);
    } else {
        for (uint32_t task = 0; task < job->enters.shares + job->exits.shares; task++)
            sort_events(job, task);
    }
    take_slots(&self->pool, job->enters.to.tags, enters);
    free_slots(&self->pool, job->exits.to.tags, exits);
}

pair_moves carom_pair_set_commit(host_link *host, pair_set *self, const uint32_t *positions, const uint32_t *ids,
                                 buffer scratch) {
    const uint32_t enters = self->join.count, exits = self->exits, stays = touching_count(self) - exits;
    commit_job job = {
        .set = self, .ids = ids, .stays = stays, .tasks = tasks_for(host, enters + exits, EVENTS_PER_TASK)};
    if (enters + exits > 0) {
        lay_out_commit(&job, host, self, scratch.data);
        if (exits > 0) list_holes_and_fillers(&job, positions);
        carom_host_run(host, job.tasks, stage_events, &job);
        place_events(host, &job);
    }
    self->last = (event_counts){stays, enters, exits, max_u32(self->last.slot_limit, stays + enters + exits)};
    CAROM_ASSERT(self->last.slot_limit > MOST_CHECKED || carom_pair_set_is_sound(self));
    return (pair_moves){job.fillers, job.holes, job.filler_count};
}

bool carom_pair_set_is_sound(const pair_set *self) {
    const uint32_t *const slots = self->slots.data;
    uint64_t used[MOST_CHECKED / 64] = {0};
    for (uint32_t position = 0; position < touching_count(self); position++) {
        if (slots[position] >= self->last.slot_limit || has_bit(used, slots[position])) return false;
        set_bit(used, slots[position]);
    }
    for (uint32_t word = 0; word < min_u32(self->pool.words, MOST_CHECKED / 64); word++) {
        if (used[word] != ((const uint64_t *)self->pool.used.data)[word]) return false;
        if (word < self->pool.first_word && used[word] != UINT64_MAX) return false;
    }
    return true;
}

carom_events carom_pair_set_events(const pair_set *self) {
    const carom_pair *const pairs = self->pairs.data;
    const event_counts last = self->last;
    return (carom_events){.enter = {pairs + last.stays, last.enters},
                          .stay = {pairs, last.stays},
                          .exit = {pairs + last.stays + last.enters, last.exits}};
}

carom_slots carom_pair_set_slots(const pair_set *self) {
    const uint32_t *const slots = self->slots.data;
    const event_counts last = self->last;
    return (carom_slots){
        .enter = slots + last.stays, .stay = slots, .exit = slots + last.stays + last.enters, .limit = last.slot_limit};
}

/* Enough of the pool for the next frames, however many slots a past peak had. */
static uint32_t pool_words_to_copy(const pair_set *from) {
    return min_u32(from->pool.words, words_for(2 * (size_t)touching_count(from)));
}

bool carom_pair_set_reserve_copy(host_link *host, pair_set *to, const pair_set *from) {
    return carom_pair_set_reserve(host, to, touching_count(from)) &&
           reserve_kept(host, &to->pool.used, pool_words_to_copy(from) * sizeof(uint64_t));
}

void carom_pair_set_copy(pair_set *to, const pair_set *from) {
    const size_t count = touching_count(from);
    copy_bytes(&to->pairs, &from->pairs, count * sizeof(carom_pair));
    copy_bytes(&to->slots, &from->slots, count * sizeof(uint32_t));
    copy_bytes(&to->keys, &from->keys, from->has_keys ? count * sizeof(carom_pair) : 0);
    to->pool.words = pool_words_to_copy(from);
    to->pool.first_word = min_u32(from->pool.first_word, to->pool.words);
    copy_bytes(&to->pool.used, &from->pool.used, to->pool.words * sizeof(uint64_t));
    to->last = from->last;
    to->last.exits = 0;
}

void carom_pair_set_release(host_link *host, pair_set *self) {
    RELEASE_BUFFERS(host, &self->pairs, &self->slots, &self->keys, &self->pool.used, &self->marks, &self->exiting);
    carom_join_release(host, &self->join);
}
