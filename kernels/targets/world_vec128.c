#include "vec128.h"

#ifdef TARGET
#include "../world/functions.inl"
#endif
