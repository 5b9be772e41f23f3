#include "vec128.h"

#ifdef TARGET
#include "../batch/functions.inl"
#endif
