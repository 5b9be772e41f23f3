/* With two doubles in a vector, unrolling gains little for its size. */
#include "../base/lazy_inline.h"

#include "vec128.h"

#ifdef TARGET
#include "../shapes/pairs/ties/estimate.inl"
#endif
