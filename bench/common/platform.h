/* Everything that carom-bench asks of the operating system beyond standard C. */
#ifndef BENCH_PLATFORM_H
#define BENCH_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Takes that many bytes of stack until the calling function returns. */
#ifdef _MSC_VER
#include <malloc.h>
#define PLATFORM_STACK_ALLOCATE(size) _alloca(size)
#else
#define PLATFORM_STACK_ALLOCATE(size) __builtin_alloca(size)
#endif

/* A steady clock, in nanoseconds. */
uint64_t platform_now(void);

/* The nanoseconds for which the calling thread has run. Where the system has no fine clock for that, platform_now. */
uint64_t platform_thread_time(void);

bool platform_is_terminal(FILE *stream);

/* The CPU's name for itself, or "unknown". */
void platform_cpu_model(char *text, size_t size);

typedef enum path_kind { PATH_MISSING, PATH_FILE, PATH_FOLDER, PATH_OTHER } path_kind;
path_kind platform_path_kind(const char *path);

/* path with its links followed, or a copy of it if it does not exist. The caller frees it. */
char *platform_resolve(const char *path);

/* Renames from over to in one step, keeping to's permissions. Sets errno on failure. */
bool platform_replace(const char *from, const char *to);

/* Has this one file removed if the program exits or is interrupted. path must live until a call with NULL. */
void platform_remove_on_exit(const char *path);

/* From now on Ctrl-C, or a request to terminate, only sets platform_interrupted. A later one ends the program. */
void platform_defer_interrupts(void);
bool platform_interrupted(void);

/* Ends the program by the signal that was deferred, if there was one. */
void platform_obey_interrupt(void);

uint32_t platform_process_id(void);

/* Loads the shared library in a file, for good, and finds a function in it. On failure it returns NULL, and says why.
 */
typedef void (*platform_function)(void);
platform_function platform_load_function(const char *path, const char *name, const char **problem);

#endif
