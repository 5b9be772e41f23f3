#include "avx512.h"

#ifdef TARGET
#include "../shapes/functions.inl"
CAROM_END_REGION
#endif
