#include "avx2.h"

#ifdef TARGET
#include "../broadphase/functions.inl"
CAROM_END_REGION
#endif
