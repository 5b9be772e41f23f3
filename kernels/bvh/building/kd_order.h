/* Ordering points as the leaves of a k-d tree, so that each aligned run of 8, 64, 512 and so on is compact. */
#ifndef CAROM_BVH_KD_ORDER_H
#define CAROM_BVH_KD_ORDER_H

#include "../size_class.h"

typedef struct kd_point {
    float at[3]; /* finite, and so are their differences */
    uint32_t label;
} kd_point;

/* Room for as many points as are to be ordered, and for a word and a byte for each. */
typedef struct kd_scratch {
    kd_point *points;
    uint32_t *words;
    uint8_t *bins;
} kd_scratch;

#endif
