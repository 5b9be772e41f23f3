#include "vec128.h"

#ifdef TARGET
#include "../bvh/functions.inl"
#endif
