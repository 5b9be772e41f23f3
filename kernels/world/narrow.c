/* From bounds that overlap to objects that touch. */
#include "../targets/target.h"
#include "state.h"

static uint32_t drop_same_group(const object_record *records, carom_pair *handles, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const carom_pair pair = handles[i];
        handles[kept] = pair;
        kept += !(pair.a & pair.b & IS_GROUPED) || records[place_of(pair.a)].group != records[place_of(pair.b)].group;
    }
    return kept;
}

/* Appends the pairs that a kernel hits to kept, and returns the new count. Each a is a sphere. */
static uint32_t keep_hits(const object_record *records, kernel_id kernel, uint32_t b_fields, const carom_pair *handles,
                          uint32_t count, carom_pair *kept, uint32_t kept_count) {
    if (count == 0) return kept_count;
    const target *const cpu = carom_current_target();
    uint32_t a[HIT_BLOCK] = {0}, b[HIT_BLOCK] = {0};
    for (uint32_t i = 0; i < count; i++) {
        a[i] = place_of(handles[i].a);
        b[i] = place_of(handles[i].b);
    }
    float fields[SPHERE_FIELDS + BOX_FIELDS][HIT_BLOCK];
    cpu->world->gather_shapes(records, a, count, SPHERE_FIELDS, fields);
    cpu->world->gather_shapes(records, b, count, b_fields, fields + SPHERE_FIELDS);

    uint8_t bits[HIT_BLOCK / 8];
    kernel_batch batch = {.output = bits, .count = count};
    for (uint32_t k = 0; k < SPHERE_FIELDS + b_fields; k++)
        batch.in[k] = fields[k];
    cpu->kernels[kernel](&batch);
    uint32_t *const hits = a;
    const uint32_t found = cpu->list_bits(bits, count, 0, hits);
    for (uint32_t i = 0; i < found; i++)
        kept[kept_count + i] = handles[hits[i]];
    return kept_count + found;
}

static uint32_t drop_near_misses(const object_record *records, carom_pair *handles, uint32_t count) {
    carom_pair mixed[HIT_BLOCK], spheres[HIT_BLOCK];
    uint32_t box_count = 0, mixed_count = 0, sphere_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const carom_pair pair = {larger(handles[i].a, handles[i].b), smaller(handles[i].a, handles[i].b)};
        handles[box_count] = mixed[mixed_count] = spheres[sphere_count] = pair; /* a sphere's handle is the larger */
        box_count += !(pair.a & IS_SPHERE);
        mixed_count += (pair.a & ~pair.b & IS_SPHERE) != 0;
        sphere_count += (pair.b & IS_SPHERE) != 0;
    }
    count = keep_hits(records, KERNEL_spheres_overlap_aabbs, BOX_FIELDS, mixed, mixed_count, handles, box_count);
    return keep_hits(records, KERNEL_spheres_overlap, SPHERE_FIELDS, spheres, sphere_count, handles, count);
}

uint32_t carom_keep_touching(const object_record *records, carom_pair *handles, uint32_t count) {
    uint32_t in_a = 0, in_b = 0;
    for (uint32_t i = 0; i < count; i++) {
        in_a |= handles[i].a;
        in_b |= handles[i].b;
    }
    if (in_a & in_b & IS_GROUPED) count = drop_same_group(records, handles, count);
    return (in_a | in_b) & IS_SPHERE ? drop_near_misses(records, handles, count) : count;
}
