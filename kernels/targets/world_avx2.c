#include "avx2.h"

#ifdef TARGET
#include "../world/functions.inl"
CAROM_END_REGION
#endif
