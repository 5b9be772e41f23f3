/* Fills the broadphase's table for one target. */
#ifndef CAROM_BROADPHASE_FUNCTIONS_INL
#define CAROM_BROADPHASE_FUNCTIONS_INL

#include "../shapes/pairs/aabb_all_pairs.inl"
#include "cell_list.inl"
#include "cull.inl"
#include "functions.h"
#include "partition.inl"
#include "sort.inl"
#include "sweep.inl"

const broadphase_functions TARGET(carom_broadphase) = {aabbs_all_pairs, bound_boxes, select_boxes, count_boxes,
                                                       copy_boxes,      sort_column, sweep_column, gather_packed,
                                                       measure_spheres, sort_tile,   search_tile};

#endif
