/* A node is eight lanes wide, so unrolled for one lane this would be large, and hardly any CPU runs it. */
#include "../base/lazy_inline.h"

#include "scalar.h"

#include "../bvh/functions.inl"
