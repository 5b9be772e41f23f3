/* The world's part of a target. */
#ifndef CAROM_WORLD_BODIES_H
#define CAROM_WORLD_BODIES_H

#include "records_body.h"
#include "walks_body.h"

static const world_kernels world_bodies = {put_page,  put_scattered, gather_bounds, gather_shapes,
                                           make_keys, walk_boxes,    walk_ray};

#endif
