/* Contacts, distances and times of impact take one pair at a time, and so need no other target. */
#include "scalar.h"

#include "../shapes/contact.inl"
#include "../shapes/ray_hit.inl"
#include "../shapes/time_of_impact.inl"
