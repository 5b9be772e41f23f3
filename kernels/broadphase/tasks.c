/* Shares the columns of a partition among tasks, runs the tasks, and joins their pairs. Only the calling thread
 * allocates. A task that runs out of room stops at its column, gets more, and runs again. */
#include "state.h"

void carom_share_columns(carom_broadphase *broadphase, worker_team workers) {
    const partition *const top = &broadphase->top;
    const uint32_t cells = top->copies ? cell_count(&top->grid) : 0;
    uint32_t cell = 0;
    for (uint32_t t = 0; t < workers.tasks; t++) {
        column_task *const task = &broadphase->tasks[t];
        task->next_cell = cell;
        const uint64_t share_end = (uint64_t)top->copies * (t + 1) / workers.tasks;
        for (cell = t + 1 == workers.tasks ? cells : cell; cell < cells; cell++) {
            const column next = carom_column_of(top, cell);
            if ((uint64_t)(next.records - top->records) + column_size(next) / 2 > share_end) break;
        }
        task->end_cell = cell;
    }
}

typedef struct task_job {
    carom_broadphase *broadphase;
    const column_method *method;
} task_job;

static void search_columns(void *data, uint32_t index) {
    const task_job *const job = data;
    column_task *const task = &job->broadphase->tasks[index];
    column_search *const search = &task->search;
    search->scratch = (scratch_arena){task->scratch.data, task->scratch.size, 0, search->scratch.budget};
    search->out.pairs = task->pairs.data;
    search->out.room = task->pairs.size / sizeof(carom_pair);
    for (; task->next_cell < task->end_cell; task->next_cell++) {
        const column_search before = *search;
        if (job->method->search(job->method->data, search, task->next_cell)) continue;
        task->wanted_scratch = search->scratch.used;
        task->known_pairs = search->out.count;
        *search = before;
        return;
    }
    task->known_pairs = search->out.count;
}

/* Gives a stopped task more of what it ran out of. */
static bool enlarge_task(host_link *host, column_task *task, uint32_t boxes, size_t max_pairs) {
    if (task->wanted_scratch > task->scratch.size) return reserve_bytes(host, &task->scratch, task->wanted_scratch, 0);
    const uint64_t wanted = task->known_pairs ? (uint64_t)task->known_pairs * 3 / 2 : boxes / 2;
    const uint64_t room = (wanted < max_pairs ? wanted : max_pairs) + PAIR_SLACK;
    return reserve_bytes(host, &task->pairs, room * sizeof(carom_pair), task->search.out.count * sizeof(carom_pair));
}

static carom_status run_tasks(carom_broadphase *broadphase, worker_team workers, const column_method *method) {
    task_job job = {broadphase, method};
    for (bool finished = false; !finished;) {
        carom_host_run(workers.host, workers.tasks, search_columns, &job);
        uint64_t known_pairs = 0;
        for (uint32_t t = 0; t < workers.tasks; t++)
            known_pairs += broadphase->tasks[t].known_pairs;
        if (known_pairs > method->max_pairs) return CAROM_LIMIT_EXCEEDED;
        finished = true;
        for (uint32_t t = 0; t < workers.tasks; t++) {
            column_task *const task = &broadphase->tasks[t];
            if (task->next_cell == task->end_cell) continue;
            finished = false;
            if (!enlarge_task(workers.host, task, broadphase->top.valid / workers.tasks, method->max_pairs))
                return CAROM_OUT_OF_MEMORY;
        }
    }
    return CAROM_OK;
}

/* Pairs that are worth waking one more thread to copy. */
enum { PAIRS_PER_COPIER = 1 << 15 };

typedef struct join_job {
    const column_task *tasks;
    uint32_t task_count, copiers;
} join_job;

/* Each copier takes a slice of every later task's pairs. */
static void append_pairs(void *data, uint32_t copier) {
    const join_job *const job = data;
    carom_pair *const result = job->tasks[0].pairs.data;
    for (uint32_t t = 1; t < job->task_count; t++) {
        const column_task *const task = &job->tasks[t];
        const carom_pair *const pairs = task->pairs.data;
        const size_t begin = (size_t)((uint64_t)task->known_pairs * copier / job->copiers);
        const size_t end = (size_t)((uint64_t)task->known_pairs * (copier + 1) / job->copiers);
        if (begin < end) memcpy(result + task->offset + begin, pairs + begin, (end - begin) * sizeof *pairs);
    }
}

static bool join_tasks(carom_broadphase *broadphase, worker_team workers, search_totals *out) {
    out->pairs = 0; /* the first task counts the earlier ones */
    for (uint32_t t = 0; t < workers.tasks; t++) {
        column_task *const task = &broadphase->tasks[t];
        task->offset = (size_t)out->pairs;
        out->pairs += task->known_pairs;
        out->columns += task->search.columns;
        out->copies += task->search.copies;
        out->candidates += task->search.out.candidates;
        out->allowed += task->search.out.allowed;
        out->rejected += task->search.out.rejected;
        out->depth = max_u32(out->depth, task->search.depth);
    }
    column_task *const first = &broadphase->tasks[0];
    if (!reserve_bytes(workers.host, &first->pairs, out->pairs * sizeof(carom_pair),
                       first->known_pairs * sizeof(carom_pair)))
        return false;
    const bool many = out->pairs - first->known_pairs >= (uint64_t)PAIRS_PER_COPIER * workers.tasks;
    join_job job = {broadphase->tasks, workers.tasks, many ? workers.tasks : workers.tasks - 1};
    carom_host_run(workers.host, job.copiers, append_pairs, &job);
    return true;
}

carom_status carom_search_columns(carom_broadphase *broadphase, worker_team workers, const column_method *method,
                                  search_totals *totals) {
    for (uint32_t t = 0; t < workers.tasks; t++)
        broadphase->tasks[t].search = method->start;
    broadphase->tasks[0].search.out.count = (size_t)totals->pairs;
    const carom_status status = run_tasks(broadphase, workers, method);
    if (status != CAROM_OK) return status;
    return join_tasks(broadphase, workers, totals) ? CAROM_OK : CAROM_OUT_OF_MEMORY;
}
