/* Fills one target's table of tree functions. */
#ifndef CAROM_BVH_FUNCTIONS_INL
#define CAROM_BVH_FUNCTIONS_INL

#include "traverse.inl"

const bvh_functions TARGET(carom_bvh) = {traverse_boxes, traverse_ray};

#endif
