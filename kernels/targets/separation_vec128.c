#include "vec128.h"

#ifdef TARGET
#include "../shapes/distance/functions.inl"
#endif
