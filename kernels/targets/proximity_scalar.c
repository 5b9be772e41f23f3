/* What is measured in doubles takes one pair at a time, and so needs no other target. */
#include "scalar.h"

#include "../shapes/distance/hull_pair.inl"
#include "../shapes/distance/point_distance.inl"
#include "../shapes/distance/thickness.inl"
#include "../shapes/rays/ray_hit.inl"
#include "../shapes/sweeps/time_of_impact.inl"
