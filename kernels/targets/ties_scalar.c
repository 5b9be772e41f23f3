#include "scalar.h"

#include "../shapes/pairs/ties/estimate.inl"
