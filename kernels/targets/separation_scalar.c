#include "scalar.h"

#include "../shapes/distance/estimate.inl"
