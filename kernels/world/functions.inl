/* Fills one target's table of world functions. */
#ifndef CAROM_WORLD_FUNCTIONS_INL
#define CAROM_WORLD_FUNCTIONS_INL

#include "records.inl"

const world_functions TARGET(carom_world) = {put_page, gather_bounds, gather_list, gather_shapes, make_keys};

#endif
