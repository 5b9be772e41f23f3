/* Turns instruction sets on for the functions between the two macros, so that no file needs flags of its own.
 * Whatever other targets share must be included before the region. MSVC allows any intrinsic anywhere. */
#ifndef CAROM_TARGETS_REGION_H
#define CAROM_TARGETS_REGION_H

#include "../base/compiler.h"

#define CAROM_PRAGMA(text) _Pragma(#text)

#if defined(CAROM_EMULATED_INTRINSICS) || !(defined(__GNUC__) || defined(__clang__))
#define CAROM_BEGIN_REGION(features)
#define CAROM_END_REGION
#elif defined(__clang__)
#define CAROM_BEGIN_REGION(features)                                                                                   \
    CAROM_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define CAROM_END_REGION CAROM_PRAGMA(clang attribute pop)
#else
#define CAROM_BEGIN_REGION(features) CAROM_PRAGMA(GCC push_options) CAROM_PRAGMA(GCC target(features))
#define CAROM_END_REGION CAROM_PRAGMA(GCC pop_options)
#endif

#endif
