/* Contacts, distances and times of impact take one pair at a time, and so need no other target. */
#include "scalar.h"

#include "../shapes/distance/contact.inl"
#include "../shapes/rays/ray_hit.inl"
#include "../shapes/sweeps/time_of_impact.inl"
