/* What a build by the surface area heuristic works on. */
#ifndef CAROM_BVH_SAH_SPLIT_H
#define CAROM_BVH_SAH_SPLIT_H

#include "../../base/bits.h"

/* A box as one vector. With max negated, the box around two is their minimum. Coordinates are within FAR_AWAY. */
typedef struct sah_box {
    float min[3];
    uint32_t item; /* of no meaning in the box around several */
    float minus_max[3];
    uint32_t unused;
} sah_box;

typedef struct sah_halves {
    sah_box left, right;
    uint32_t left_count;
} sah_halves;

#endif
