/* Plans shells, for a scene whose boxes shrink and crowd toward one point, as a galaxy's or a detailed model's in a
 * coarse level do. No cut along an axis parts such scales, since each slab would hold all of them. Shells are nested
 * cubes around that point, and the boxes of one shell are of like size. */
#include "plan.h"

/* A scene has a core if one box in CORE_ONE_IN is CORE_RATIO times nearer to the smallest box than the scene is wide.
 */
enum { CORE_ONE_IN = 8 };
#define CORE_RATIO 32.0f

/* A shell's outer radius over its inner one. More make fewer copies, and leave sizes less alike. */
#define SHELL_RATIO 3.0f

/* A shell, and what lies within it, should each have this many of the sample's boxes. */
enum { FEWEST_SAMPLED = 3 };

/* The bits of a positive float are about its logarithm. This much more means twice as large. */
enum { OCTAVE = 1 << 23 };

/* Shells are not tried unless the sampled sizes span this many octaves. */
enum { FEWEST_OCTAVES = 3 };

typedef struct sampled_box {
    float distance;    /* from the centre to its nearest point, along the axis where that is furthest */
    uint32_t log_size; /* the bits of the sum of its sides */
} sampled_box;

CAROM_OUTLINE uint32_t mean_log_size(const sampled_box *boxes, uint32_t begin, uint32_t end) {
    uint64_t sum = 0;
    for (uint32_t i = begin; i < end; i++)
        sum += boxes[i].log_size;
    return (uint32_t)(sum / (end - begin));
}

/* Measures the boxes from the smallest one. False if no box is far smaller than the largest. */
static bool measure_from_smallest(const box_sample *sample, float center[3], sampled_box *out) {
    uint32_t smallest = 0, least = UINT32_MAX, most = 0;
    for (uint32_t i = 0; i < sample->count; i++) {
        float size = 0;
        for (uint32_t k = 0; k < 3; k++)
            size += sample->max[k][i] - sample->min[k][i];
        out[i].log_size = float_bits(size);
        smallest = out[i].log_size < least ? i : smallest;
        least = min_u32(least, out[i].log_size);
        most = max_u32(most, out[i].log_size);
    }
    if (!sample->count || most - least < FEWEST_OCTAVES * OCTAVE) return false;
    for (uint32_t i = 0; i < sample->count; i++)
        out[i].distance = 0;
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        const float at = center[k] = sample->min[k][smallest];
        for (uint32_t i = 0; i < sample->count; i++)
            out[i].distance = max_f32(max_f32(sample->min[k][i] - at, at - sample->max[k][i]), out[i].distance);
    }
    return true;
}

static bool has_core(const sampled_box *boxes, uint32_t count, const sample_stats *stats) {
    float width = 0;
    for (uint32_t k = 0; k < 3; k++)
        width = max_f32(stats->axes[k].range - stats->axes[k].size, width);
    uint32_t in_core = 0;
    for (uint32_t i = 0; i < count; i++)
        in_core += boxes[i].distance * CORE_RATIO < width;
    return in_core > max_u32(count / CORE_ONE_IN, FEWEST_SAMPLED);
}

/* Sorts by counting each box's rank, which has no branch to mispredict. Of two at one distance, the earlier stays
 * first. */
static void sort_outermost_first(const sampled_box *boxes, uint32_t count, sampled_box *out) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t rank = 0;
        for (uint32_t other = 0; other < count; other++)
            rank += float_bits(boxes[other].distance) + (other < i) > float_bits(boxes[i].distance);
        out[rank] = boxes[i];
    }
}

/* Returns the outermost box that lies inside the shell that begins at box `first`, or count if that shell is the
 * innermost. A shell ends where the boxes are SHELL_RATIO times nearer and an octave smaller, but not at a stray box
 * that lies far outside the next ones. */
static uint32_t end_of_shell(const sampled_box *boxes, uint32_t count, uint32_t first, uint32_t fewest) {
    for (uint32_t end = first + fewest; end + fewest <= count; end++) {
        const bool nearer = boxes[end].distance * SHELL_RATIO < boxes[first + 1].distance;
        const bool stray = boxes[end].distance > CORE_RATIO * boxes[end + FEWEST_SAMPLED - 1].distance &&
                           boxes[end + FEWEST_SAMPLED - 1].distance > 0;
        if (nearer && !stray && mean_log_size(boxes, end, count) + OCTAVE < mean_log_size(boxes, first, end))
            return end;
    }
    return count;
}

bool carom_plan_shells(const box_sample *sample, const sample_stats *stats, uint32_t boxes, uint32_t depth,
                       cell_grid *out) {
    sampled_box measured[SAMPLE_LIMIT];
    float center[3], cuts[SLAB_LIMIT];
    const uint32_t count = sample->count;
    if (!measure_from_smallest(sample, center, measured) || !has_core(measured, count, stats)) return false;
    sampled_box sorted[SAMPLE_LIMIT] = {{0, 0}};
    sort_outermost_first(measured, count, sorted);

    const uint32_t fewest = max_u32(FEWEST_IN_SLAB * count / boxes, FEWEST_SAMPLED);
    uint32_t shells = 1;
    for (uint32_t first = 0; (first = end_of_shell(sorted, count, first, fewest)) < count; shells++)
        cuts[shells - 1] = min_f32(sorted[first - 1].distance, 2 * sorted[first].distance + FLT_MIN);
    if (shells == 1) return false;
    *out = (cell_grid){.quantizers = {{SHELL_AXIS + depth, 0, 1}, {X, 0, 1}},
                       .cells = {shells, 1},
                       .slabs = true,
                       .center = {center[X], center[Y], center[Z]},
                       .share = 1 / (float)shells};
    for (uint32_t cut = 0; cut + 1 < shells; cut++)
        out->cuts[cut] = cuts[shells - 2 - cut];
    return true;
}
