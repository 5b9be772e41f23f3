/* Lists the objects that some probes may come near, as pairs that are ready to be separated. All of it expects the
 * default floating-point mode. */
#ifndef CAROM_BVH_NEARBY_H
#define CAROM_BVH_NEARBY_H

#include "../../shapes/sweeps/advance.h"
#include "../bvh.h"

/* A probe, and where it looks: in a rounded box that moves until time 1. */
typedef struct seeker {
    const carom_geometry *probe;
    uint32_t index; /* in its call */
    carom_aabb core;
    float radius, move[3];
    float largest_coordinate; /* bounds the finite ones of all that */
} seeker;

/* It looks a little further than the margin, so that no error of a separation or of a traversal loses an object. */
CAROM_INLINE seeker make_seeker(const carom_geometry *probe, uint32_t index, const rounded_box *bounds, float margin,
                                carom_vector move, float slack) {
    const float radius = bounds->radius + margin, largest = bounds->largest_coordinate + radius + speed_of(move);
    return (seeker){
        probe, index, bounds->core, radius + slack + largest * 0x1p-21f + FLT_MIN, {move.x, move.y, move.z}, largest};
}

/* Shape 0 of the pair is the object's, and shape 1 the probe's. */
typedef struct nearby_object {
    shape_pair pair;
    uint32_t id, part;
    float copy[TRIANGLE_FIELDS]; /* of its fields, unless the bvh has them in a row */
} nearby_object;

CAROM_INLINE nearby_object *object_of_pair(shape_pair *pair) { return (nearby_object *)(void *)pair; }

typedef struct nearby_list {
    query_scope *scope;
    const seeker *seekers; /* by the probe numbers of the pairs */
    nearby_object *objects;
    shape_pair **pairs; /* each object's. The list's user may reorder and overwrite them */
    uint32_t count, room;
} nearby_list;

/* The fewest and the most probes that go through a tree together, and how many try to at first. */
enum { FEWEST_SEEKERS = 2, MOST_SEEKERS = 32, FIRST_GROUP = 8 };

/* Lists all that is near the seekers whose bit is set. If there is no room for all, it returns false, and sets *busiest
 * to the seeker that had found most by then. */
bool carom_list_nearby(nearby_list *list, uint32_t seekers, uint32_t *busiest);

/* How many probes should go together next, after some that found so many objects. */
CAROM_INLINE uint32_t size_of_next_group(const nearby_list *list, uint32_t probes) {
    const uint32_t fitting = 3 * list->room * probes / (4 * list->count + 1);
    return max_u32(min_u32(min_u32(fitting, 2 * probes), MOST_SEEKERS), 1);
}

typedef struct group_outcome {
    bool has_room;     /* else nothing was done, and only busiest is set */
    uint32_t busiest;  /* the place in the group of the probe that had found most */
    uint32_t left_out; /* a bit for each probe that must go alone */
    uint32_t next_size;
} group_outcome;

typedef group_outcome group_function(void *call, uint32_t first, uint32_t count);
typedef void lone_function(void *call, uint32_t index);

/* Where a group that begins at `first` must end, so that the probe `crowded` has a group to itself. */
CAROM_INLINE uint32_t end_of_group(uint32_t first, uint32_t crowded, uint32_t count) {
    if (crowded < first) return count;
    return crowded == first ? first + 1 : crowded;
}

/* A group that has no room goes again at half its size, and a single probe that has none goes alone. Often one probe
 * is to blame, such as a character beside a detailed prop. So the busiest probe of that group is then kept out of the
 * groups around it. A group that is cut short for that reason says nothing of how large the next may be. */
CAROM_INLINE void run_in_groups(const query_scope *scope, uint32_t count, group_function *run_group,
                                lone_function *run_alone, void *call) {
    uint32_t crowded = count; /* the index of that probe in the call; none at first */
    for (uint32_t first = 0, most = FIRST_GROUP; first < count;) {
        const uint32_t end = end_of_group(first, crowded, count);
        const uint32_t some = prepare_batch(scope, count - first, FEWEST_SEEKERS) ? min_u32(end - first, most) : 1;
        const group_outcome outcome = run_group(call, first, some);
        if (!outcome.has_room && some > 1) {
            most /= 2;
            crowded = first + outcome.busiest;
            continue;
        }
        if (outcome.has_room && some == most) most = outcome.next_size;
        for (uint32_t left = outcome.has_room ? outcome.left_out : 1; left; left &= left - 1)
            run_alone(call, first + lowest_bit(left));
        first += some;
    }
}

/* For a probe that may find any number of objects. They are listed in about the order in which it meets them, and
 * handed over in lots. The list has room for a lot and a leaf. */
typedef struct nearby_walk {
    nearby_list list;
    uint32_t lot; /* so many objects are worth handing over; at most LARGEST_LOT */
    float limit;  /* the time up to which it looks; END_OF_WALK ends it */

    /* Deals with the list, and may lower the limit. It returns how many of the first pairs should stay in the list for
     * the next time: fewer than a lot, and none after the last. */
    uint32_t (*take)(struct nearby_walk *walk, bool is_last);
} nearby_walk;

#define END_OF_WALK (-1.0f)

/* Goes with seeker 0. Each pair's time is no later than the probe can reach its object. */
void carom_walk_nearby(nearby_walk *walk);

/* The objects of a walk's list. */
enum { LARGEST_LOT = 24, WALK_ROOM = LARGEST_LOT + LARGEST_LEAF };
typedef struct walk_room {
    nearby_object objects[WALK_ROOM];
    shape_pair *pairs[WALK_ROOM];
} walk_room;

CAROM_INLINE nearby_walk make_walk(query_scope *scope, const seeker *own, walk_room *room, uint32_t lot,
                                   uint32_t (*take)(nearby_walk *walk, bool is_last)) {
    return (nearby_walk){{scope, own, room->objects, room->pairs, 0, WALK_ROOM}, lot, 1, take};
}

#endif
