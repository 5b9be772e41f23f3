/* Tells the seams of a mesh from its real edges, by the rule of carom_bvh_separation_batch. */
#ifndef CAROM_BVH_SEAMS_H
#define CAROM_BVH_SEAMS_H

#include "../../shapes/distance/proximity.h"
#include "nearby.h"

/* The bits of a corner's coordinates, with +0 for -0, so that equal corners have equal keys. */
typedef struct corner_key {
    uint64_t xy;
    uint32_t z;
} corner_key;

CAROM_INLINE corner_key key_of_corner(const float corner[3]) {
    return (corner_key){(uint64_t)float_bits(corner[Y] + 0.0f) << 32 | float_bits(corner[X] + 0.0f),
                        float_bits(corner[Z] + 0.0f)};
}

/* How a probe meets a triangle. */
typedef struct mesh_contact {
    const shape_pair *pair;
    uint32_t feature; /* a bit for each corner of the face, edge or corner that is met */
    corner_key corners[3];
} mesh_contact;

CAROM_INLINE const float *corner_of(const mesh_contact *contact, size_t corner) {
    return contact->pair->fields[0] + 3 * corner;
}

/* How much further along the contact's normal one point is than another. */
CAROM_INLINE float rise_between(const mesh_contact *contact, const float from[3], const float to[3]) {
    const carom_vector normal = contact->pair->measured.separation.normal;
    return (to[X] - from[X]) * normal.x + (to[Y] - from[Y]) * normal.y + (to[Z] - from[Z]) * normal.z;
}

/* Corners count as level if they differ by less than a separation's error. */
CAROM_INLINE float least_rise(const mesh_contact *contact) { return contact->pair->measured.size * SEPARATION_ERROR; }

/* The feature is made of the corners that are furthest along the normal. All of a sliver's may be, though it
 * faces another way. */
CAROM_INLINE mesh_contact describe_contact(const shape_pair *pair) {
    mesh_contact contact = {.pair = pair};
    const float *const first = corner_of(&contact, 0);
    const float heights[3] = {0, rise_between(&contact, first, first + 3), rise_between(&contact, first, first + 6)};
    const float top = max_f32(max_f32(heights[1], heights[2]), 0) - least_rise(&contact);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        contact.feature |= (uint32_t) !(heights[k] < top) << k;
        contact.corners[k] = key_of_corner(corner_of(&contact, k));
    }
    if (contact.feature == WHOLE_FACE) contact.feature = carom_widest_feature(first, pair->measured.separation.normal);
    return contact;
}

/* Whether any of `others`, which are contacts of the same probe, shows `own` to be a seam. They may include `own`. */
bool carom_is_seam_among(const mesh_contact *own, const mesh_contact *others, uint32_t count);

/* The same for all the triangles of the bvh that are within the margin of the seeker's probe. */
bool carom_is_seam_in_bvh(const mesh_contact *own, query_scope *scope, const seeker *by, float margin);

#endif
