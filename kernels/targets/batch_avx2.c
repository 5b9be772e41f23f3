#include "avx2.h"

#ifdef TARGET
#include "../batch/functions.inl"
CAROM_END_REGION
#endif
