/* Fills one target's table of world functions. */
#ifndef CAROM_WORLD_FUNCTIONS_INL
#define CAROM_WORLD_FUNCTIONS_INL

#include "objects/records.inl"
#include "step/boxes.inl"

const world_functions TARGET(carom_world) = {put_page,       standardize,     gather_bounds, write_bounds,
                                             measure_speeds, write_fat_boxes, find_escapes,  compare_records};

#endif
