#include "vec128.h"

#ifdef TARGET
#include "../broadphase/functions.inl"
#endif
