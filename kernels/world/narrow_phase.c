/* The narrow phase: of the candidates, whose bounds overlap, it keeps those that really touch. */
#include "functions.h"
#include "state.h"

CAROM_INLINE void set_candidate(candidates *list, uint32_t at, uint32_t a, uint32_t b) {
    list->a[at] = a;
    list->b[at] = b;
}

static void drop_same_group(const object_record *records, candidates *list) {
    uint32_t kept = 0;
    for (uint32_t i = 0, count = list->count; i < count; i++) {
        const uint32_t a = list->a[i], b = list->b[i];
        set_candidate(list, kept, a, b);
        kept += !(a & b & IS_GROUPED) || records[index_of(a)].group != records[index_of(b)].group;
    }
    list->count = kept;
}

/* Appends the candidates that a kernel hits to kept, which may be the same list if its count is 0. Each a is a sphere.
 */
static void keep_hits(const object_record *records, kernel_id kernel, uint32_t b_fields, const candidates *list,
                      uint32_t count, candidates *kept) {
    if (count == 0) return;
    float fields[SPHERE_FIELDS + BOX_FIELDS][HIT_BLOCK];
    current_world_functions()->gather_shapes(records, list->a, count, SPHERE_FIELDS, fields);
    current_world_functions()->gather_shapes(records, list->b, count, b_fields, fields + SPHERE_FIELDS);

    uint8_t bits[HIT_BLOCK / 8];
    kernel_batch batch = {.output = bits, .count = count};
    for (uint32_t k = 0; k < SPHERE_FIELDS + b_fields; k++)
        batch.in[k] = fields[k];
    current_shapes_functions()->kernels[kernel](&batch);
    uint32_t hits[HIT_BLOCK];
    const uint32_t found = current_batch_functions()->list_bits(bits, count, 0, hits), first = kept->count;
    for (uint32_t i = 0; i < found; i++)
        set_candidate(kept, first + i, list->a[hits[i]], list->b[hits[i]]);
    kept->count += found;
}

static void drop_near_misses(const object_record *records, candidates *list, bool are_all_spheres) {
    const uint32_t count = list->count;
    list->count = 0;
    if (are_all_spheres) {
        keep_hits(records, KERNEL_spheres_overlap, SPHERE_FIELDS, list, count, list);
        return;
    }
    candidates mixed, spheres;
    uint32_t box_count = 0, mixed_count = 0, sphere_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t a = max_u32(list->a[i], list->b[i]),
                       b = min_u32(list->a[i], list->b[i]); /* a sphere's is larger */
        set_candidate(list, box_count, a, b);
        set_candidate(&mixed, mixed_count, a, b);
        set_candidate(&spheres, sphere_count, a, b);
        box_count += !(a & IS_SPHERE);
        mixed_count += (a & ~b & IS_SPHERE) != 0;
        sphere_count += (b & IS_SPHERE) != 0;
    }
    list->count = box_count;
    keep_hits(records, KERNEL_spheres_overlap_aabbs, BOX_FIELDS, &mixed, mixed_count, list);
    keep_hits(records, KERNEL_spheres_overlap, SPHERE_FIELDS, &spheres, sphere_count, list);
}

uint32_t carom_keys_of_touching(const object_record *records, candidates *list, carom_pair *keys) {
    const world_functions *const kernels = current_world_functions();
    const handle_bits bits = kernels->make_keys(list, keys);
    if (!(bits.in_both & IS_GROUPED) && !(bits.in_any & IS_SPHERE)) return list->count;
    if (bits.in_both & IS_GROUPED) drop_same_group(records, list);
    if (bits.in_any & IS_SPHERE) drop_near_misses(records, list, bits.in_all & IS_SPHERE);
    kernels->make_keys(list, keys);
    return list->count;
}
