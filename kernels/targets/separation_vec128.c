#include "vec128.h"

#ifdef TARGET
#include "../shapes/distance/estimate.inl"
#endif
