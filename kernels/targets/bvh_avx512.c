#include "avx512.h"

#ifdef TARGET
#include "../bvh/functions.inl"
CAROM_END_REGION
#endif
