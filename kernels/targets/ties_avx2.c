#include "avx2.h"

#ifdef TARGET
#include "../shapes/pairs/ties/estimate.inl"
CAROM_END_REGION
#endif
