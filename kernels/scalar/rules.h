/* Every batch kernel's rule. Include tracked_number.h or exact_number.h first. */
#ifndef CAROM_SCALAR_RULES_H
#define CAROM_SCALAR_RULES_H

#include "rule_aabbs.h"
#include "rule_bounds.h"
#include "rule_contacts.h"
#include "rule_lines.h"
#include "rule_obbs.h"
#include "rule_planes.h"
#include "rule_points.h"
#include "rule_rays.h"
#include "rule_segments.h"
#include "rule_spheres.h"
#include "rule_sweeps.h"
#include "rule_triangle_rays.h"

#endif
