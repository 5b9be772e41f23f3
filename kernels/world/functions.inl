/* The world's part of a target. */
#ifndef CAROM_WORLD_FUNCTIONS_INL
#define CAROM_WORLD_FUNCTIONS_INL

#include "records_body.h"
#include "walks_body.h"

const world_functions TARGET(carom_world) = {put_page,  put_scattered, gather_bounds, gather_shapes,
                                             make_keys, walk_boxes,    walk_ray};

#endif
