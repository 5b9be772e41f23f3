#include "../pairs/hash.h"

#include "vec128.h"

#ifdef TARGET
#include "../pairs/functions.inl"
#endif
