#include "../containers/hash.h"

#include "avx2.h"

#ifdef TARGET
#include "../containers/functions.inl"
CAROM_END_REGION
#endif
