/* A single pair seldom gets this far, so this code is kept small. */
#include "../base/lazy_inline.h"

#include "scalar.h"

#include "../shapes/pairs/ties/estimate.inl"
