/* For the world, which gives some of its searches a budget of pairs. */
#ifndef CAROM_BROADPHASE_LIMIT_H
#define CAROM_BROADPHASE_LIMIT_H

#include <carom/broadphase.h>

/* Replaces the max_pairs of its options. */
void carom_broadphase_set_limit(carom_broadphase *broadphase, size_t max_pairs);

#endif
