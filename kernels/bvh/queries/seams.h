/* Tells the seams of a mesh from its real edges, by the rule of carom_bvh_separation_batch. */
#ifndef CAROM_BVH_SEAMS_H
#define CAROM_BVH_SEAMS_H

#include "../../shapes/distance/proximity.h"
#include "nearby.h"

/* How a probe meets a triangle. */
typedef struct mesh_contact {
    const shape_pair *pair;
    uint32_t feature;   /* a bit for each corner of the face, edge or corner that is met */
    uint32_t hashes[3]; /* of the corners, to find neighbours quickly */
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
        const float *const corner = corner_of(&contact, k); /* the shifts drop the signs, as -0 equals 0 */
        contact.feature |= (uint32_t) !(heights[k] < top) << k;
        contact.hashes[k] =
            (bits_at(corner + X) << 1) + (bits_at(corner + Y) << 1 >> 5) + (bits_at(corner + Z) << 1 >> 14);
    }
    if (contact.feature == WHOLE_FACE) contact.feature = carom_widest_feature(first, pair->measured.separation.normal);
    return contact;
}

/* Whether any of `others`, which are contacts of the same probe, shows `own` to be a seam. They may include `own`. */
bool carom_is_seam_among(const mesh_contact *own, const mesh_contact *others, uint32_t count);

/* The same for all the triangles of the bvh that are within the margin of the seeker's probe. */
bool carom_is_seam_in_bvh(const mesh_contact *own, query_scope *scope, const seeker *by, float margin);

#endif
