#include "scalar.h"

#include "../bvh/functions.inl"
