/* Atomic operations on one word. They use the compilers' own functions, since MSVC has no C11 atomics by default. */
#ifndef CAROM_BASE_ATOMICS_H
#define CAROM_BASE_ATOMICS_H

#include "compiler.h"

typedef volatile long shared_word;

/* peek_atomic orders nothing. A thread whose read_atomic sees a write also sees all that the writer did before it.
 * change_atomic writes only if the word holds `from`, and returns whether it did. */
#if defined(__GNUC__) || defined(__clang__)
CAROM_INLINE long peek_atomic(shared_word *word) { return __atomic_load_n(word, __ATOMIC_RELAXED); }
CAROM_INLINE long read_atomic(shared_word *word) { return __atomic_load_n(word, __ATOMIC_ACQUIRE); }
CAROM_INLINE void write_atomic(shared_word *word, long value) { __atomic_store_n(word, value, __ATOMIC_RELEASE); }
CAROM_INLINE bool change_atomic(shared_word *word, long from, long to) {
    return __sync_bool_compare_and_swap(word, from, to);
}
#else
CAROM_INLINE long peek_atomic(shared_word *word) { return *word; }
CAROM_INLINE long read_atomic(shared_word *word) { return _InterlockedOr(word, 0); }
CAROM_INLINE void write_atomic(shared_word *word, long value) { _InterlockedExchange(word, value); }
CAROM_INLINE bool change_atomic(shared_word *word, long from, long to) {
    return _InterlockedCompareExchange(word, to, from) == from;
}
#endif

#endif
