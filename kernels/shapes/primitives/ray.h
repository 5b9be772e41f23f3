/* The layout of a ray. Its limit is max_t. */
#ifndef CAROM_SHAPES_RAY_H
#define CAROM_SHAPES_RAY_H

#include "../../base/bits.h"
#include <carom/rays.h>

enum { RAY_ORIGIN = 0, RAY_DIRECTION = 3, RAY_LIMIT = 6, RAY_FIELDS = 7 };
enum { RAY_Z_FIELDS = 1 << (RAY_ORIGIN + Z) | 1 << (RAY_DIRECTION + Z) };

#endif
