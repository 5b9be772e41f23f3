/* The steps of the broadphase that each target compiles. All expect the default floating-point mode. */
#ifndef CAROM_BROADPHASE_FUNCTIONS_H
#define CAROM_BROADPHASE_FUNCTIONS_H

#include "../batch/all_pairs.h"
#include "../dispatch/dispatch.h"
#include "sweep.h"

struct partition_job;
struct cull_job;
struct cell_list;
struct sphere_measures;
struct cell_workspace;

typedef struct broadphase_functions {
    all_pairs_function *aabbs_all_pairs;
    void (*bound_boxes)(struct cull_job *job);
    void (*select_boxes)(struct cull_job *job);
    void (*count_boxes)(struct partition_job *job);
    void (*copy_boxes)(struct partition_job *job);
    uint64_t (*sort_column)(const record *records, const sweep_plan *plan, const sorted_column *out);
    bool (*sweep_column)(const sorted_column *sorted, uint64_t scanned, uint64_t false_budget, sweep_workspace *work,
                         pair_output *out);
    void (*gather_packed)(const shape_source *source, uint32_t quads, const carom_pair *pairs, uint32_t count,
                          bool second, float *rows);
    void (*measure_spheres)(const box_list *spheres, uint32_t begin, uint32_t end, struct sphere_measures *measures);
    uint64_t (*sort_tile)(const struct cell_list *cells, uint32_t tile, column spheres, uint32_t first);
    bool (*search_tile)(const struct cell_list *cells, uint32_t tile, struct cell_workspace *work, pair_output *out);
} broadphase_functions;

extern const broadphase_functions carom_broadphase_scalar, carom_broadphase_vec128, carom_broadphase_avx2,
    carom_broadphase_avx512;

CAROM_INLINE const broadphase_functions *current_broadphase_functions(void) {
    static const broadphase_functions *const tables[] = {TABLES_OF_ALL_TARGETS(carom_broadphase)};
    return tables[current_target()];
}

#endif
