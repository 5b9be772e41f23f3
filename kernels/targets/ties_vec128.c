#include "vec128.h"

#ifdef TARGET
#include "../shapes/pairs/ties/estimate.inl"
#endif
