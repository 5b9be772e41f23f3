/* Every guess. Include a target's vocabulary first. */
#ifndef CAROM_BATCH_GUESSES_H
#define CAROM_BATCH_GUESSES_H

#include "guess_lines.h"
#include "guess_spheres.h"

#endif
