#include "vec128.h"

#ifdef TARGET
#include "../shapes/functions.inl"
#endif
