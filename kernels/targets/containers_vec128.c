#include "../containers/hash.h"

#include "vec128.h"

#ifdef TARGET
#include "../containers/functions.inl"
#endif
