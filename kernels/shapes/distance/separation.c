/* Takes pairs through the stages of a separation, and the public functions that give separations and contacts. */
#include "functions.h"
#include "proximity.h"

/* Up to this many pairs are quicker one by one: for an estimate, and for an exact test. */
enum { FEW_ESTIMATES = 1, FEW_TESTS = 3 };

CAROM_INLINE void give_sign(bool touches, float *distance) {
    *distance = touches ? min_f32(*distance, 0) : max_f32(*distance, 0x1p-149f);
}

CAROM_OUTLINE void settle_doubts(shape_pair *pair, separation_options options, bool has_failed) {
    if (has_failed) carom_separate_in_doubles(pair, options);
    float *const distance = &pair->measured.separation.distance;
    if (options.is_displaced || *distance == INFINITY) return;
    if (fabsf(*distance) <= pair->measured.size * SEPARATION_ERROR + 0x1p-149f)
        give_sign(carom_fields_overlap(pair->shapes[0], pair->fields[0], pair->shapes[1], pair->fields[1]), distance);
}

CAROM_INLINE void separate_pair(shape_pair *pair, separation_options options) {
    const estimate_doubts doubts = separation_functions_for(1)->estimate_one_pair(pair, options);
    if (CAROM_RARELY(doubts.failed | doubts.near_zero)) settle_doubts(pair, options, doubts.failed);
}

/* Blocks */

/* Returns a bit for each pair of the block that touches. */
CAROM_OUTLINE uint32_t test_whole_block(const pair_block *block) {
    const overlap_kernel kernel = carom_overlap_kernel(block->shapes[0], block->shapes[1]);
    uint8_t bits[sizeof(uint64_t)] = {0};
    kernel_batch batch = {.output = bits, .count = block->count};
    for (uint32_t turn = 0, inputs = 0; turn < 2; turn++) {
        const uint32_t side = kernel.swapped ? 1 - turn : turn;
        for (size_t k = 0; k < fields_in_shape(block->shapes[side]); k++)
            batch.in[inputs++] = block->fields[side] + k * PAIR_ROW;
    }
    batch_form(kernel.forms)(&batch);
    return (uint32_t)load_little_endian(bits);
}

CAROM_OUTLINE void settle_lane(const pair_block *block, uint32_t lane, bool has_failed, measurement *measured) {
    float fields[2][MAX_SHAPE_FIELDS], moved[DISPLACEMENT_FIELDS];
    shape_pair pair = {.fields = {fields[0], fields[1]}, .measured = *measured};
    for (uint32_t side = 0; side < 2; side++) {
        pair.shapes[side] = (uint8_t)block->shapes[side];
        for (size_t k = 0; k < fields_in_shape(block->shapes[side]); k++)
            fields[side][k] = block->fields[side][k * PAIR_ROW + lane];
    }
    for (size_t k = 0; k < DISPLACEMENT_FIELDS; k++)
        moved[k] = block->moved ? block->moved[k * PAIR_ROW + lane] : 0;
    memcpy(&pair.progress.moved, moved, sizeof pair.progress.moved);
    settle_doubts(&pair, (separation_options){block->is_3d, block->moved != NULL}, has_failed);
    *measured = pair.measured;
}

static void separate_block(const pair_block *block, measurement *out) {
    const estimate_doubts doubts = separation_functions_for(block->count)->estimate_separations(block, out);
    const uint32_t live = (uint32_t)low_bits(block->count), failed = doubts.failed & live;
    uint32_t near_zero = block->moved ? 0 : doubts.near_zero & live & ~failed;
    if (!CAROM_RARELY(failed | near_zero)) return;
    if (count_bits_slowly(near_zero) > FEW_TESTS) {
        for (const uint32_t touching = test_whole_block(block); near_zero; near_zero &= near_zero - 1)
            give_sign(touching >> lowest_bit(near_zero) & 1, &out[lowest_bit(near_zero)].separation.distance);
    }
    for (uint32_t left = failed | near_zero; left; left &= left - 1)
        settle_lane(block, lowest_bit(left), failed >> lowest_bit(left) & 1, &out[lowest_bit(left)]);
}

CAROM_INLINE void fill_padded_rows(const float **shapes, uint32_t count, uint32_t fields, float *rows) {
    for (uint32_t i = count; i % MAX_LANES != 0; i++)
        shapes[i] = shapes[count - 1];
    separation_functions_for(count)->fill_rows(shapes, count, fields, rows);
}

void carom_separate_like_pairs(like_pairs *pairs, uint32_t count, separation_options options, pair_rows *rows) {
    const pair_block block = block_of_rows(rows, pairs->shapes[0], pairs->shapes[1], count, options);
    for (uint32_t side = 0; side < 2; side++)
        fill_padded_rows(pairs->fields[side], count, fields_in_shape(block.shapes[side]), rows->fields[side][0]);
    if (options.is_displaced) fill_padded_rows(pairs->moved, count, DISPLACEMENT_FIELDS, rows->moved[0]);
    separate_block(&block, rows->measured);
}

/* Lists */

CAROM_OUTLINE void separate_part_of_list(shape_pair *const *pairs, uint32_t count, separation_options options) {
    like_pairs part;
    pair_rows rows;
    part.shapes[0] = pairs[0]->shapes[0];
    part.shapes[1] = pairs[0]->shapes[1];
    for (uint32_t i = 0; i < count; i++) {
        part.fields[0][i] = pairs[i]->fields[0];
        part.fields[1][i] = pairs[i]->fields[1];
        part.moved[i] = fields_of_displacement(&pairs[i]->progress.moved);
    }
    carom_separate_like_pairs(&part, count, options, &rows);
    for (uint32_t i = 0; i < count; i++)
        pairs[i]->measured = rows.measured[i];
}

/* Moves the pairs that have the shapes of the first one to the front, and returns how many they are. */
static uint32_t bring_like_pairs_forward(shape_pair **pairs, uint32_t count) {
    uint8_t wanted[2];
    uint32_t like = 1;
    memcpy(wanted, pairs[0]->shapes, sizeof wanted);
    while (like < count && memcmp(pairs[like]->shapes, wanted, sizeof wanted) == 0)
        like++;
    for (uint32_t i = like + 1; i < count; i++) {
        shape_pair *const pair = pairs[i];
        pairs[i] = pairs[like];
        pairs[like] = pair;
        like += memcmp(pair->shapes, wanted, sizeof wanted) == 0;
    }
    return like;
}

void carom_separate_list(shape_pair **pairs, uint32_t count, separation_options options) {
    for (uint32_t done = 0, like_end = 0; done < count;) {
        if (done == like_end) like_end += bring_like_pairs_forward(pairs + done, count - done);
        const uint32_t some = min_u32(like_end - done, PAIR_ROW);
        if (some > FEW_ESTIMATES)
            separate_part_of_list(pairs + done, some, options);
        else
            separate_pair(pairs[done], options);
        done += some;
    }
}

/* The public functions */

CAROM_INLINE carom_separation separate_geometries(const carom_geometry *a, const carom_geometry *b) {
    shape_pair pair;
    pair.fields[0] = fields_of(a);
    pair.fields[1] = fields_of(b);
    pair.shapes[0] = (uint8_t)a->shape;
    pair.shapes[1] = (uint8_t)b->shape;
    separate_pair(&pair, (separation_options){false, false});
    return pair.measured.separation;
}

carom_status carom_geometry_separation(const carom_geometry *a, const carom_geometry *b, carom_separation *out) {
    if (!is_geometry(a) || !is_geometry(b) || !out) return CAROM_INVALID_ARGUMENT;
    const float_mode host = enter_float_mode();
    *out = separate_geometries(a, b);
    leave_float_mode(host);
    return CAROM_OK;
}

/* A missing array's row is filled once, for the first count pairs and their padding. */
static void plan_rows(const shape_view *set, size_t count, float rows[][PAIR_ROW], gather_plan *out) {
    uint32_t present = 0;
    for (uint32_t k = 0; k < set->fields; k++) {
        out->rows[present] = rows[k];
        if (set->arrays[k])
            out->arrays[present++] = set->arrays[k];
        else
            for (size_t i = 0; i < (count > MAX_LANES ? PAIR_ROW : MAX_LANES); i++)
                rows[k][i] = missing_value(k);
    }
    out->arrays[present] = NULL;
}

carom_status carom_geometries_separation(const carom_geometries *a, const carom_geometries *b, carom_pairs pairs,
                                         carom_separation *out) {
    const shape_view sets[2] = {carom_view_of_geometries(a), carom_view_of_geometries(b)};
    if (!sets[0].usable || !sets[1].usable || (pairs.count && (!pairs.items || !out))) return CAROM_INVALID_ARGUMENT;
    const batch_functions *const cpu =
        batch_functions_of(target_for_row(pairs.count < PAIR_ROW ? pairs.count : PAIR_ROW));
    const carom_pair largest = cpu->find_largest(pairs.items, pairs.count);
    if (pairs.count && (largest.a >= sets[0].count || largest.b >= sets[1].count)) return CAROM_INVALID_ARGUMENT;
    pair_rows rows;
    gather_plan plans[2];
    for (uint32_t side = 0; side < 2; side++)
        plan_rows(&sets[side], pairs.count, rows.fields[side], &plans[side]);
    pair_block block = block_of_rows(&rows, a->shape, b->shape, 0, (separation_options){false, false});
    const float_mode host = enter_float_mode();
    for (size_t first = 0; first < pairs.count; first += PAIR_ROW) {
        block.count = pairs.count - first < PAIR_ROW ? (uint32_t)(pairs.count - first) : PAIR_ROW;
        cpu->gather_pairs(&plans[0], &plans[1], pairs.items + first, block.count);
        separate_block(&block, rows.measured);
        for (uint32_t i = 0; i < block.count; i++)
            out[first + i] = rows.measured[i].separation;
    }
    leave_float_mode(host);
    return CAROM_OK;
}

/* The depth of two axis-aligned boxes is one difference, so their estimate is as good as doubles. */
CAROM_OUTLINE carom_contact find_contact(const carom_geometry *a, const carom_geometry *b) {
    if (a->shape == CAROM_SHAPE_SPHERE && b->shape == CAROM_SHAPE_SPHERE)
        return carom_sphere_contact(a->as.sphere, b->as.sphere);
    if (a->shape != CAROM_SHAPE_AABB || b->shape != CAROM_SHAPE_AABB) return carom_contact_in_doubles(a, b);
    const carom_separation boxes = separate_geometries(a, b);
    return boxes.distance <= 0 ? (carom_contact){fabsf(boxes.distance), boxes.normal}
                               : (carom_contact){-INFINITY, {0, 0, 0}};
}

carom_status carom_geometry_contact(const carom_geometry *a, const carom_geometry *b, carom_contact *out) {
    if (!is_geometry(a) || !is_geometry(b) || !out) return CAROM_INVALID_ARGUMENT;
    const float_mode host = enter_float_mode();
    *out = find_contact(a, b);
    leave_float_mode(host);
    return CAROM_OK;
}
