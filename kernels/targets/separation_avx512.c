#include "avx512.h"

#ifdef TARGET
#include "../shapes/distance/estimate.inl"
CAROM_END_REGION
#endif
