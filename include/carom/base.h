/* The version, the status that every call returns, and the reasons for which a shape can be invalid. */
#ifndef CAROM_BASE_H
#define CAROM_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CAROM_VERSION_MAJOR 0
#define CAROM_VERSION_MINOR 3
#define CAROM_VERSION_PATCH 0

/* CAROM_SHARED is defined for a shared library and its users; CAROM_BUILDING only while carom itself compiles. */
#if defined(CAROM_SHARED) && defined(_WIN32) && defined(CAROM_BUILDING)
#define CAROM_API __declspec(dllexport)
#elif defined(CAROM_SHARED) && defined(_WIN32)
#define CAROM_API __declspec(dllimport)
#elif defined(CAROM_SHARED)
#define CAROM_API __attribute__((visibility("default")))
#else
#define CAROM_API
#endif

#ifdef __cplusplus
#define CAROM_BEGIN extern "C" {
#define CAROM_END }
#else
#define CAROM_BEGIN
#define CAROM_END
#endif

CAROM_BEGIN

typedef enum carom_status {
    CAROM_OK = 0,
    CAROM_INVALID_ARGUMENT, /* a NULL that may not be, unequal counts, an index out of range, an unknown id */
    CAROM_OUT_OF_MEMORY,
    CAROM_LIMIT_EXCEEDED, /* more pairs than there is room for, or more shapes than a stated limit */
    CAROM_UNSUPPORTED,    /* a later snapshot format, or a target that cannot run here */
    CAROM_INVALID_SHAPE,  /* from carom_*_validate, and from constructors given degenerate input */
    CAROM_STATUS_MAX = 0x7fffffff
} carom_status;

/* Why a shape is invalid. An invalid shape is no error to any kernel: it hits nothing. */
typedef enum carom_flaw {
    CAROM_FLAW_NONE = 0,
    CAROM_FLAW_NAN,
    CAROM_FLAW_INFINITE,      /* only a box may reach to infinity, and only with min = -inf or max = +inf */
    CAROM_FLAW_INVERTED,      /* min > max */
    CAROM_FLAW_NEGATIVE_SIZE, /* a negative radius or half size */
    CAROM_FLAW_DEGENERATE,    /* no direction, such as a line with a = b = 0 */
    CAROM_FLAW_MAX = 0x7fffffff
} carom_flaw;

/* What carom_*_validate found: the first invalid shape, or {count, CAROM_FLAW_NONE}. */
typedef struct carom_invalid {
    uint32_t index;
    carom_flaw flaw;
} carom_invalid;

/* Static text, never NULL. */
CAROM_API const char *carom_status_text(carom_status status);
CAROM_API const char *carom_flaw_text(carom_flaw flaw);

/* The version of the library that is running, as "major.minor.patch". */
CAROM_API const char *carom_version(void);

CAROM_END

#endif
