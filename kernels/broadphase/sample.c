/* Draws a sample of boxes, and measures it in a way that a stray box cannot spoil. */
#include "sample.h"

/* Groups smaller than these get half, and a quarter, of the largest sample. */
enum { FEW_FOR_FULL_SAMPLE = 4096, FEW_FOR_HALF_SAMPLE = 400 };

/* The most draws for each box wanted. After that the sample repeats the valid boxes that it has. */
enum { DRAWS_PER_BOX = 4 };

/* Coordinates and ranges are kept within these, so that no sum or quotient of them overflows. */
#define FARTHEST 0x1p+120f
#define NARROWEST 0x1p-100f

/* A box may be infinite, but a sphere or a segment may not, and its bounds do not always show that it is invalid. The
 * sample must leave out the same shapes as load_boxes does, or the plan would be made for shapes that never arrive. */
static bool has_valid_fields(const box_list *list, uint32_t index, const record *box) {
    if (list->form == BOX_FORM || list->records) return true;
    for (uint32_t k = 0; k < BOX_FIELDS; k++) {
        const float field = list->fields[k] ? list->fields[k][index] : k < BOX_MAX ? box->front[k] : box->back[X];
        if (!(fabsf(field) <= FLT_MAX)) return false;
    }
    return list->form == SEGMENT_FORM || box->back[X] >= 0; /* a sphere's radius */
}

bool carom_read_bounds(const box_list *list, uint32_t index, carom_aabb *out) {
    const record box = read_record(list, index);
    bool valid = has_valid_fields(list, index, &box);
    for (uint32_t k = 0; k < 3; k++) {
        const float front = box.front[k], back = box.back[k];
        out->min[k] = list->form == SPHERE_FORM ? front - back : front;
        out->max[k] = list->form == SPHERE_FORM ? front + back : back;
        valid &= out->max[k] - out->min[k] >= 0;
    }
    return valid;
}

/* Writes the bounds of a shape to a place in the sample, and returns whether the shape is valid. */
static bool read_valid_box(const box_list *list, uint32_t index, box_sample *out, uint32_t place) {
    carom_aabb bounds;
    const bool valid = carom_read_bounds(list, index, &bounds);
    for (uint32_t k = 0; k < 3; k++) {
        out->min[k][place] = bounds.min[k];
        out->max[k][place] = bounds.max[k];
    }
    return valid;
}

/* Fills half of the sample, with repeats if valid boxes are rare. Returns the share of draws that were valid. */
static float draw_half(const box_list *list, uint32_t salt, box_sample *out, uint32_t first, uint32_t wanted) {
    uint32_t found = 0, draws = 0;
    for (; found < wanted && draws < DRAWS_PER_BOX * wanted; draws++)
        found += read_valid_box(list, index_of_draw(draws, salt, list->count), out, first + found);
    for (uint32_t place = first + found; found && place < first + wanted; place++) {
        for (uint32_t k = 0; k < 3; k++) {
            out->min[k][place] = out->min[k][place - found];
            out->max[k][place] = out->max[k][place - found];
        }
    }
    return (float)found / (float)draws;
}

void carom_draw_sample(const box_group *boxes, uint32_t salt, box_sample *out) {
    const uint32_t size = group_size(boxes);
    const uint32_t half = SAMPLE_LIMIT / (size >= FEW_FOR_FULL_SAMPLE ? 2U : size >= FEW_FOR_HALF_SAMPLE ? 4U : 8U);
    const float front = draw_half(&boxes->sides[0], 2 * salt, out, 0, half);
    const float back = draw_half(&boxes->sides[is_two_sided(boxes)], 2 * salt + 1, out, half, half);
    out->count = front > 0 && back > 0 ? 2 * half : 0;
    out->valid_share = (front + back) / 2;
}

/* The range that matters runs from the lowest max to the highest min, since boxes can be apart only there. Each end
 * is found twice, among the even and among the odd boxes. If the two differ by much, the outer one is an outlier and
 * is ignored. */
static void find_range(const float *min, const float *max, uint32_t count, float *from, float *to) {
    float lowest[2] = {FARTHEST, FARTHEST}, highest[2] = {-FARTHEST, -FARTHEST};
    for (uint32_t i = 0; i < count; i += 2) {
        for (uint32_t odd = 0; odd < 2; odd++) {
            lowest[odd] = min_f32(lowest[odd], max[i + odd]);
            highest[odd] = max_f32(highest[odd], min[i + odd]);
        }
    }
    const float inner_from = max_f32(lowest[0], lowest[1]), outer_from = min_f32(lowest[0], lowest[1]);
    const float inner_to = min_f32(highest[0], highest[1]), outer_to = max_f32(highest[0], highest[1]);
    const float allowance = (inner_to - inner_from) / 2;
    *from = max_f32(inner_from - outer_from < allowance ? outer_from : inner_from, -FARTHEST);
    *to = min_f32(outer_to - inner_to < allowance ? outer_to : inner_to, FARTHEST);
}

/* The mean size. It too is found twice, and is capped at 1.5 times the smaller of the two means. No box counts as
 * larger than the span. */
static float find_size(const float *min, const float *max, uint32_t count, float span) {
    float sums[2] = {0, 0};
    for (uint32_t i = 0; i < count; i += 2)
        for (uint32_t odd = 0; odd < 2; odd++)
            sums[odd] += min_f32(max[i + odd] - min[i + odd], span);
    return min_f32(sums[0] + sums[1], 3 * min_f32(sums[0], sums[1])) / (float)count;
}

/* Tests each box of the sample's first half against each of its second half. The count is lowered by its usual
 * sampling error. */
static float overlap_chance(const float *min, const float *max, uint32_t count) {
    const uint32_t half = count / 2;
    uint32_t lanes[8] = {0};
    for (uint32_t first = half; first < count; first += 8)
        for (uint32_t i = 0; i < half; i++)
            for (uint32_t lane = 0; lane < 8; lane++)
                lanes[lane] += (uint32_t)(min[i] <= max[first + lane]) & (uint32_t)(min[first + lane] <= max[i]);
    uint32_t overlaps = 0;
    for (uint32_t lane = 0; lane < 8; lane++)
        overlaps += lanes[lane];
    return max_f32((float)overlaps * 0.75f - 1.5f, 0) / (float)(half * half);
}

/* On a lattice, the boxes begin at evenly spaced lines. Two sizes count as equal within SIZE_TOLERANCE of the mean
 * size. A gap is thin below THIN_GAP of the pitch, and a box may begin LINE_TOLERANCE of the pitch off its line. Looser
 * limits find more lattices, and align steps to more that gain nothing. */
#define SIZE_TOLERANCE 0x1p-10f
#define THIN_GAP 0.25f
#define LINE_TOLERANCE 0.125f

/* The least distance above `same_line` between the mins of two boxes, which is the pitch if there is a lattice. A group
 * with a small sample has few lines, so testing a few pairs is enough to find two adjacent lines. */
static float least_step(const float *min, uint32_t count, float same_line) {
    float lanes[8] = {FARTHEST, FARTHEST, FARTHEST, FARTHEST, FARTHEST, FARTHEST, FARTHEST, FARTHEST}, least = FARTHEST;
    const uint32_t rows = count == SAMPLE_LIMIT ? count / 2 : 4;
    for (uint32_t first = count / 2; first < count; first += 8) {
        for (uint32_t i = 0; i < rows; i++) {
            for (uint32_t lane = 0; lane < 8; lane++) {
                const float step = fabsf(min[first + lane] - min[i]);
                lanes[lane] = min_f32(step > same_line ? step : FARTHEST, lanes[lane]);
            }
        }
    }
    for (uint32_t lane = 0; lane < 8; lane++)
        least = min_f32(lanes[lane], least);
    return least;
}

/* The nearest whole number, for a value within 2^22. */
static float nearest_whole(float value) { return value + 0x1.8p+23f - 0x1.8p+23f; }

/* Whether two of the first boxes are equally long, but for rounding. Few scenes but lattices pass this quick test. */
static bool has_equal_sizes(const float *min, const float *max, float size) {
    const float sizes[3] = {max[0] - min[0], max[1] - min[1], max[2] - min[2]};
    const float nearest =
        min_f32(min_f32(fabsf(sizes[0] - sizes[1]), fabsf(sizes[1] - sizes[2])), fabsf(sizes[0] - sizes[2]));
    return nearest < size * SIZE_TOLERANCE;
}

/* Finds a lattice on which every sampled box begins at a line, and ends just short of one. */
static void find_lattice(const float *min, const float *max, uint32_t count, axis_stats *axis) {
    if (!has_equal_sizes(min, max, axis->size)) return;
    const float size = max[0] - min[0];
    float pitch = least_step(min, count, axis->size / 5), gap = nearest_whole(size / pitch) * pitch - size;
    if (!(gap > 0 && gap < pitch * THIN_GAP)) return;

    /* Each box that lies further from the first than the others so far makes the pitch more precise. */
    float furthest = 1;
    for (uint32_t i = 1; i < count; i++) {
        const float offset = min[i] - min[0], lines = nearest_whole(offset / pitch);
        if (!(fabsf(offset - lines * pitch) < pitch * LINE_TOLERANCE)) return;
        if (fabsf(lines) > furthest) {
            furthest = fabsf(lines);
            pitch = offset / lines;
        }
    }
    gap = nearest_whole(size / pitch) * pitch - size;
    const float middle = min[0] - gap / 2;
    for (uint32_t i = 0; i < count; i++) {
        const float begin = (min[i] - middle) / pitch, end = (max[i] - middle) / pitch;
        const float after = begin - nearest_whole(begin), before = nearest_whole(end) - end;
        if (!(after > 0 && before > 0 && after + before < THIN_GAP)) return;
    }
    axis->pitch = pitch;
    axis->gap_middle = middle;
}

void carom_measure_sample(const box_sample *sample, sample_stats *out) {
    float counted_sum = 0, even_sum = 0;
    for (uint32_t k = 0; k < 3; k++) {
        const float *const min = sample->min[k], *const max = sample->max[k];
        float from, to;
        find_range(min, max, sample->count, &from, &to);
        if (!(from < to)) {
            out->axes[k] = (axis_stats){.origin = from, .range = 1, .size = 1, .overlap = 1};
            continue;
        }
        /* The ends of a sample fall short of the true ones by about one gap between its boxes. */
        const float span = max_f32(to - from, NARROWEST), margin = span / (float)sample->count;
        const float size = find_size(min, max, sample->count, span), range = span + 2 * margin + size;
        const float even = size / range * (2 - size / range), counted = overlap_chance(min, max, sample->count);
        out->axes[k] = (axis_stats){from - margin - size / 2, range, size, max_f32(even, counted), 0, 0};
        find_lattice(min, max, sample->count, &out->axes[k]);
        counted_sum += counted;
        even_sum += even;
    }
    out->clumping = counted_sum > even_sum ? counted_sum / max_f32(even_sum, 1e-6f) : 1;
}
