/* What carom and xxHash use of the C library. It stands in for Microsoft's headers, which Debian does not have, when
 * clang compiles the library as it does for that toolchain. When the library starts to use a function, add it here. */
#ifndef TESTS_C_LIBRARY_H
#define TESTS_C_LIBRARY_H

#include <stddef.h>

#define INFINITY __builtin_inff()
#define NAN make_nan() /* some Windows SDKs do not make it a constant */
#define isfinite __builtin_isfinite
#define isinf __builtin_isinf
#define isnan __builtin_isnan
#define static_assert _Static_assert

typedef int jmp_buf[16]; /* for <intrin.h> */

float make_nan(void), copysignf(float, float), fabsf(float), sqrtf(float);
double copysign(double, double), fabs(double), frexp(double, int *), ldexp(double, int), sqrt(double);
float frexpf(float, int *);

void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t), *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t), strcmp(const char *, const char *);

void *malloc(size_t), free(void *), *_aligned_malloc(size_t, size_t), _aligned_free(void *);
__declspec(deprecated) char *getenv(const char *);
long strtol(const char *, char **, int);
unsigned _rotl(unsigned, int);
unsigned long long _rotl64(unsigned long long, int), _byteswap_uint64(unsigned long long);
unsigned long _byteswap_ulong(unsigned long);

#endif
