#include "../pairs/hash.h"

#include "avx2.h"

#ifdef TARGET
#include "../pairs/functions.inl"
CAROM_END_REGION
#endif
