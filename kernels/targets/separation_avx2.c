#include "avx2.h"

#ifdef TARGET
#include "../shapes/distance/functions.inl"
CAROM_END_REGION
#endif
