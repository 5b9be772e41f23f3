/* Every guess. Include a target's vocabulary first. */
#ifndef CAROM_BATCH_GUESSES_H
#define CAROM_BATCH_GUESSES_H

#include "guess_aabbs.h"
#include "guess_lines.h"
#include "guess_planes.h"
#include "guess_points.h"
#include "guess_rays.h"
#include "guess_spheres.h"
#include "guess_sweeps.h"

#endif
