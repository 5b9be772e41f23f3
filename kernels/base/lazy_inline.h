/* For a source file that seldom runs: from here on the compiler decides what to inline and unroll. */
#ifndef CAROM_BASE_LAZY_INLINE_H
#define CAROM_BASE_LAZY_INLINE_H

#include "compiler.h"

#undef CAROM_INLINE
#define CAROM_INLINE static inline
#undef CAROM_UNROLL
#define CAROM_UNROLL

#endif
