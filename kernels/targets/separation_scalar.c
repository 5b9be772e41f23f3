/* Even a single pair runs as a vector where the CPU has any, so this code is kept small. */
#include "../base/lazy_inline.h"

#include "scalar.h"

#include "../shapes/distance/functions.inl"
