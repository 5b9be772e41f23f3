/* How far touching spheres overlap, and in which direction. */
#ifndef CAROM_CONTACTS_H
#define CAROM_CONTACTS_H

#include "spheres.h"

CAROM_BEGIN

/* Moving b by depth * normal leaves it just touching a. Spheres with one centre get the normal (1, 0, 0).
 * depth >= 0 exactly if they touch; a miss has depth -infinity and a zero normal. Each coordinate of the unit normal is
 * within 1 ulp. The depth is within 1 ulp + 2^-48 of the sum of the radii, and at most FLT_MAX. */
typedef struct carom_contact {
    float depth;
    carom_vector normal;
} carom_contact;

/* Arrays that receive contacts. Any of the normal's may be NULL. */
typedef struct carom_contact_arrays {
    float *depth, *normal[3];
} carom_contact_arrays;

/* a[i] against b[i]. Each array has count floats. */
CAROM_API carom_status carom_spheres_contact(const carom_spheres *a, const carom_spheres *b,
                                             const carom_contact_arrays *out);

/* Keeps the candidates (a[pair.a], b[pair.b]) that touch, in order; item k of out is the contact of kept[k]. All have
 * room for all candidates, and kept may be candidates.items. */
CAROM_API carom_status carom_spheres_contact_filter(const carom_spheres *a, const carom_spheres *b,
                                                    carom_pairs candidates, carom_pair *kept,
                                                    const carom_contact_arrays *out, size_t *found);

/* One pair, for code that has no batch. */
CAROM_API carom_contact carom_sphere_contact(carom_sphere a, carom_sphere b);

CAROM_END

#endif
