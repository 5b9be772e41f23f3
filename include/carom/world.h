/* Shapes under the caller's own ids; one call per frame says what began touching, still touches, and parted. */
#ifndef CAROM_WORLD_H
#define CAROM_WORLD_H

#include "geometry.h"
#include "pair_cache.h"

CAROM_BEGIN

#define CAROM_LAYER_COUNT 32
#define CAROM_ALL_LAYERS 0xffffffffU

/* The most objects in one world, and shapes in one put. More is CAROM_LIMIT_EXCEEDED. */
#define CAROM_MAX_OBJECTS (1U << 26)

/* This many different combinations of category and mask can be in use at once. Beyond that, carom_world_set_mask
 * may return CAROM_LIMIT_EXCEEDED. */
#define CAROM_MAX_MASKS (1U << 20)

typedef struct carom_world carom_world;

CAROM_API carom_status carom_world_create(const carom_options *options, carom_world **out);
CAROM_API void carom_world_destroy(carom_world *world); /* NULL is allowed */

/* Edits take effect at the next step. A failed edit does nothing at all. */

/* Ids are any uint32_t, one per shape. Putting an id adds it with layer 0, group 0, category 1 and a full mask, or else
 * changes its shape and keeps those. Of an id given twice the last wins. An object that is not put, or put unchanged,
 * costs next to nothing. These three take a view of one kind of shape; for mixed kinds or a single shape, see
 * carom_world_put_each. */
CAROM_API carom_status carom_world_put(carom_world *world, const uint32_t *ids, const carom_geometries *shapes);
CAROM_API carom_status carom_world_put_aabbs(carom_world *world, const uint32_t *ids, const carom_aabbs *boxes);
CAROM_API carom_status carom_world_put_spheres(carom_world *world, const uint32_t *ids, const carom_spheres *spheres);

/* The same, straight from an array of count structs that lie stride bytes apart: ids and each pointer of the view
 * name a field of the first struct. */
CAROM_API carom_status carom_world_put_aabbs_strided(carom_world *world, const uint32_t *ids, const carom_aabbs *boxes,
                                                     size_t stride);
CAROM_API carom_status carom_world_put_spheres_strided(carom_world *world, const uint32_t *ids,
                                                       const carom_spheres *spheres, size_t stride);

/* Puts count shapes of any kinds, as an engine holds them; shapes[i] is that of ids[i]. A shape of an unknown kind is
 * CAROM_INVALID_ARGUMENT. */
CAROM_API carom_status carom_world_put_each(carom_world *world, const uint32_t *ids, const carom_geometry *shapes,
                                            uint32_t count);

/* An unknown id, or a layer past 31, is CAROM_INVALID_ARGUMENT here and below. An id that is removed and put again
 * before a step is a new object: its pairs are in exit and in enter. */
CAROM_API carom_status carom_world_remove(carom_world *world, const uint32_t *ids, uint32_t count);
CAROM_API carom_status carom_world_set_layer(carom_world *world, const uint32_t *ids, uint32_t count, uint32_t layer);

/* Objects that share a non-zero group (the parts of one body) never pair. */
CAROM_API carom_status carom_world_set_group(carom_world *world, const uint32_t *ids, uint32_t count, uint32_t group);

/* Two objects pair only if each one's category shares a bit with the other's mask. Layers and groups apply too. */
CAROM_API carom_status carom_world_set_mask(carom_world *world, const uint32_t *ids, uint32_t count, uint64_t category,
                                            uint64_t mask);

/* Moves the origin: as if every object were put with offset added to each of its positions, rounded to nearest. But
 * still objects stay still. An offset that is not finite is CAROM_INVALID_ARGUMENT.
 *
 * An offset along z turns each segment into a capsule with no radius, and a shift back does not undo that. The world's
 * tasks then need the 64 KiB of stack that capsules take. */
CAROM_API carom_status carom_world_shift(carom_world *world, carom_vector offset);

/* The matrix is symmetric, and all layers collide until told otherwise. */
CAROM_API carom_status carom_world_set_layers_collide(carom_world *world, uint32_t layer_a, uint32_t layer_b,
                                                      bool collide);
CAROM_API carom_status carom_world_toggle_layers_collide(carom_world *world, uint32_t layer_a, uint32_t layer_b);
CAROM_API carom_status carom_world_get_layers_collide(const carom_world *world, uint32_t layer_a, uint32_t layer_b,
                                                      bool *collide);

typedef struct carom_object {
    carom_shape shape;
    uint32_t layer, group;
    carom_aabb aabb;     /* the box, or the bounds of any other shape */
    carom_sphere sphere; /* all zero for any other shape */
} carom_object;

/* These read back what was last edited, stepped or not. */
CAROM_API carom_status carom_world_get_object(const carom_world *world, uint32_t id, carom_object *out);
CAROM_API carom_status carom_world_get_geometry(const carom_world *world, uint32_t id, carom_geometry *out);
CAROM_API carom_status carom_world_get_mask(const carom_world *world, uint32_t id, uint64_t *category, uint64_t *mask);

/* Writes the objects' ids in ascending order, and stops after capacity of them. *found is the number of objects. */
CAROM_API carom_status carom_world_list(const carom_world *world, uint32_t *ids, uint32_t capacity, uint32_t *found);

/* Lets queries see the edits so far, without a step. It costs in proportion to those edits, and changes no event and no
 * digest. On failure queries see what they did before. */
CAROM_API carom_status carom_world_sync_queries(carom_world *world);

/* The difference from the last successful step, as pairs of ids with a < b. enter and exit are sorted by (a, b); handle
 * exit first. The lists stay unchanged until the next step, so the caller may edit while reading them.
 * A step fails only with CAROM_OUT_OF_MEMORY, or with CAROM_LIMIT_EXCEEDED if more than max_pairs pairs touch. It then
 * keeps the edits and loses no event. */
CAROM_API carom_status carom_world_step(carom_world *world, carom_events *out);

/* The slots of the last successful step's events. */
CAROM_API carom_status carom_world_slots(const carom_world *world, carom_slots *out);

/* out[i] is the separation of the objects ids.items[i].a and ids.items[i].b, such as a pair of a step's enter or stay.
 * Their shapes are those that queries see. An unknown id is CAROM_INVALID_ARGUMENT, and nothing is written. */
CAROM_API carom_status carom_world_separation(const carom_world *world, carom_pairs ids, carom_separation *out);

/* For rollback: `to` continues exactly as `from` would, pending edits and slots included. It keeps its own options,
 * reuses its memory, and is unchanged on failure. Either way its lists of events and slots become invalid.
 * CAROM_LIMIT_EXCEEDED if `from` has more pairs than `to` may hold. */
CAROM_API carom_status carom_world_copy(carom_world *to, const carom_world *from);

/* A snapshot is the world's logical state, pending edits included, with the same bytes on every platform. *size is
 * always what it needs; CAROM_LIMIT_EXCEEDED if that is over capacity. bytes may be NULL if capacity is 0. */
CAROM_API carom_status carom_world_save(const carom_world *world, void *bytes, size_t capacity, size_t *size);

/* Loads a snapshot. The world then continues as a copy of the saved one would. It keeps its own options, clock and
 * recorder, but loses any reserve, and its lists of events and slots become invalid. In a later release it gives the
 * same events, and each pair keeps its slot. Cut, damaged or foreign bytes are CAROM_INVALID_ARGUMENT, a later format
 * is CAROM_UNSUPPORTED, and more pairs than the world may hold are CAROM_LIMIT_EXCEEDED. On any failure the world is
 * unchanged. */
CAROM_API carom_status carom_world_load(carom_world *world, const void *bytes, size_t size);

/* Makes room for that many objects and touching pairs in all, so that no put or step on the way there has to move the
 * objects or pairs to larger memory. CAROM_LIMIT_EXCEEDED past CAROM_MAX_OBJECTS or max_pairs. The last step's lists
 * of events and slots become invalid. */
CAROM_API carom_status carom_world_reserve(carom_world *world, uint32_t objects, size_t pairs);

/* Gives back the memory of past peaks and of any reserve. The last step's lists of events and slots become invalid. It
 * rebuilds the world beside the old one, so it can run out of memory; the world is then unchanged. Neither reserve nor
 * trim changes a later event, slot, digest or answer of a query, and queries stay quick without a trim. */
CAROM_API carom_status carom_world_trim(carom_world *world);

/* A digest of the objects, the matrix and the touching pairs at the last successful step. It does not depend on how
 * that state was reached, so two machines can compare it to find a desync. */
CAROM_API carom_status carom_world_digest(const carom_world *world, uint64_t *out);

/* What the last successful step did. awake and candidates depend on the world's cache, so they may differ between
 * worlds that give the same events, such as a world and its copy. docs/world.md explains the words. */
typedef struct carom_world_statistics {
    size_t size; /* set by the caller to sizeof(carom_world_statistics), so that the struct can grow */
    uint64_t objects;
    uint64_t awake;      /* objects that are not still; the still ones cost the step nothing */
    uint64_t candidates; /* pairs that the step tested: those that may pair, and whose bounds or fat boxes overlap */
    uint64_t pairs;      /* that touch */
    uint64_t bytes;      /* of memory, now */

    /* Ticks of the clock given to carom_world_set_clock, and else 0. */
    uint64_t prepare_ticks; /* selecting the objects to search, keeping up the still ones, and applying the edits */
    uint64_t find_ticks;    /* searching for candidates, and testing them */
    uint64_t events_ticks;  /* turning the pairs into events */

    /* A later addition, which a size of 0 leaves unwritten. */
    uint64_t is_recording; /* 1 while a recorder is on, and else 0 */
} carom_world_statistics;

CAROM_API carom_status carom_world_get_statistics(const carom_world *world, carom_world_statistics *out);

/* Lends the world a clock, in any unit, to time the stages of each step. NULL takes it away. */
CAROM_API carom_status carom_world_set_clock(carom_world *world, uint64_t (*now)(void *clock), void *clock);

/* Records the world for carom-bench. write gets a snapshot at once, and from then on the edits of each step. It is
 * called on the thread that edits or steps, and must not use the world. No event depends on it.
 *
 * A NULL write stops the recorder, and so does a write that returns false. A copy or load into the world records a new
 * snapshot, and stops the recorder if there is no memory for that. The statistics say whether it is still on. */
CAROM_API carom_status carom_world_set_recorder(carom_world *world,
                                                bool (*write)(void *file, const void *bytes, size_t size), void *file);

CAROM_END

#endif
