#include "seams.h"

CAROM_INLINE bool has_corner(const mesh_contact *contact, corner_key corner) {
    bool found = false;
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        found |= ((contact->corners[k].xy ^ corner.xy) | (contact->corners[k].z ^ corner.z)) == 0;
    return found;
}

static bool lies_in_plane_of(const mesh_contact *own, const mesh_contact *face) {
    float furthest = 0;
    for (uint32_t k = 0; k < 3; k++)
        furthest = max_f32(fabsf(rise_between(face, corner_of(face, 0), corner_of(own, k))), furthest);
    return furthest <= least_rise(face);
}

static bool is_met_at(const mesh_contact *own, const float corner[3]) {
    const carom_point point = own->pair->measured.separation.point;
    return fabsf(point.x - corner[X]) + fabsf(point.y - corner[Y]) + fabsf(point.z - corner[Z]) <= least_rise(own);
}

/* A neighbour with only one end of an edge counts if the probe meets the edge at that end, or if it is met on its face
 * and the two lie in one plane. A ridge is equally near to the triangles on both of its sides, and neither rises beyond
 * it. */
static bool makes_seam(const mesh_contact *neighbor, const mesh_contact *own, bool has_first, bool has_last) {
    const float *const first = corner_of(own, lowest_bit(own->feature));
    const float *const last = corner_of(own, highest_bit(own->feature));
    const bool has_feature = (has_first && has_last) || is_met_at(own, has_first ? first : last);
    if (neighbor->feature == WHOLE_FACE) return has_feature || lies_in_plane_of(own, neighbor);
    if (!has_feature) return false;
    float rise = 0;
    for (uint32_t k = 0; k < 3; k++)
        rise = max_f32(rise_between(own, first, corner_of(neighbor, k)), rise);
    return rise > least_rise(own) &&
           neighbor->pair->measured.separation.distance < own->pair->measured.separation.distance;
}

bool carom_is_seam_among(const mesh_contact *own, const mesh_contact *others, uint32_t count) {
    if (own->feature == WHOLE_FACE) return false;
    const corner_key first = own->corners[lowest_bit(own->feature)], last = own->corners[highest_bit(own->feature)];
    for (const mesh_contact *other = others; other < others + count; other++) {
        const bool has_first = has_corner(other, first), has_last = has_corner(other, last);
        const bool is_neighbor = (other != own) & (has_first | has_last);
        if (is_neighbor && makes_seam(other, own, has_first, has_last)) return true;
    }
    return false;
}

/* Few triangles share a corner, and this walk runs inside another, where stack is short. */
enum { NEIGHBOR_LOT = 8, NEIGHBOR_ROOM = NEIGHBOR_LOT + LARGEST_LEAF };

typedef struct neighbor_search {
    nearby_walk walk;
    const mesh_contact *own;
    float margin;
    bool is_seam;
} neighbor_search;

static uint32_t try_neighbors(nearby_walk *walk, bool is_last) {
    (void)is_last;
    neighbor_search *const self = (neighbor_search *)(void *)walk;
    carom_separate_list(walk->list.pairs, walk->list.count, (separation_options){.is_3d = true});
    for (uint32_t i = 0; i < walk->list.count; i++) {
        const mesh_contact neighbor = describe_contact(walk->list.pairs[i]);
        if (neighbor.pair->measured.separation.distance <= self->margin)
            self->is_seam |= carom_is_seam_among(self->own, &neighbor, 1);
    }
    if (self->is_seam) walk->limit = END_OF_WALK;
    return 0;
}

bool carom_is_seam_in_bvh(const mesh_contact *own, query_scope *scope, const seeker *by, float margin) {
    if (own->feature == WHOLE_FACE) return false;
    seeker at_corner = {.probe = by->probe, .index = by->index};
    nearby_object objects[NEIGHBOR_ROOM];
    shape_pair *pairs[NEIGHBOR_ROOM];
    const nearby_list list = {scope, &at_corner, objects, pairs, 0, NEIGHBOR_ROOM};
    neighbor_search search = {{list, NEIGHBOR_LOT, 1, try_neighbors}, own, margin, false};
    for (uint32_t left = own->feature; left && !search.is_seam; left &= left - 1) {
        memcpy(at_corner.core.min, corner_of(own, lowest_bit(left)), sizeof at_corner.core.min);
        memcpy(at_corner.core.max, at_corner.core.min, sizeof at_corner.core.max);
        carom_walk_nearby(&search.walk);
    }
    return search.is_seam;
}
