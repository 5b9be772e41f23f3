#include "common/platform.h"

#include "common/memory.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#define unlink _unlink

uint64_t platform_now(void) {
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    const uint64_t count = (uint64_t)ticks.QuadPart, rate = (uint64_t)frequency.QuadPart;
    return count / rate * 1000000000 + count % rate * 1000000000 / rate;
}

/* GetThreadTimes counts whole ticks of the scheduler. */
uint64_t platform_thread_time(void) { return platform_now(); }

bool platform_is_terminal(FILE *stream) { return _isatty(_fileno(stream)) != 0; }

path_kind platform_path_kind(const char *path) {
    if (!_stricmp(path, "NUL")) return PATH_OTHER;
    const DWORD attributes = GetFileAttributesA(path);
    if (attributes == INVALID_FILE_ATTRIBUTES) return PATH_MISSING;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? PATH_FOLDER : PATH_FILE;
}

char *platform_resolve(const char *path) { return memory_copy_text(path); }

bool platform_replace(const char *from, const char *to) {
    if (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING)) return true;
    errno = EACCES;
    return false;
}

uint32_t platform_process_id(void) { return GetCurrentProcessId(); }

platform_function platform_load_function(const char *path, const char *name, const char **problem) {
    const HMODULE library = LoadLibraryA(path);
    *problem = library ? "it does not export the function" : "it is missing, or no DLL for this CPU";
    return library ? (platform_function)GetProcAddress(library, name) : NULL;
}

#else
#include <dlfcn.h>
#include <unistd.h>

uint64_t platform_now(void) {
#ifdef __APPLE__
    return clock_gettime_nsec_np(CLOCK_UPTIME_RAW); /* its CLOCK_MONOTONIC counts whole microseconds */
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
#endif
}

uint64_t platform_thread_time(void) {
    struct timespec used;
    if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used) != 0) return platform_now();
    return (uint64_t)used.tv_sec * 1000000000 + (uint64_t)used.tv_nsec;
}

bool platform_is_terminal(FILE *stream) { return isatty(fileno(stream)) != 0; }

path_kind platform_path_kind(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return PATH_MISSING;
    if (S_ISDIR(status.st_mode)) return PATH_FOLDER;
    return S_ISREG(status.st_mode) ? PATH_FILE : PATH_OTHER;
}

char *platform_resolve(const char *path) {
    char *resolved = realpath(path, NULL);
    return resolved ? resolved : memory_copy_text(path);
}

bool platform_replace(const char *from, const char *to) {
    struct stat status;
    if (stat(to, &status) == 0) chmod(from, status.st_mode & 0777);
    return rename(from, to) == 0;
}

uint32_t platform_process_id(void) { return (uint32_t)getpid(); }

/* The path is made absolute, since dlopen looks for a bare name only in the system's folders. */
platform_function platform_load_function(const char *path, const char *name, const char **problem) {
    char *const resolved = platform_resolve(path);
    void *const library = dlopen(resolved, RTLD_NOW | RTLD_LOCAL), *const symbol =
                                                                       library ? dlsym(library, name) : NULL;
    free(resolved);
    *problem = dlerror();
    platform_function function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}
#endif

static const char *volatile unfinished_path;

static void remove_unfinished(void) {
    if (unfinished_path) unlink(unfinished_path);
}

static void end_by_signal(int number) {
    remove_unfinished();
    signal(number, SIG_DFL);
    raise(number);
}

static volatile sig_atomic_t defers_interrupts, deferred_signal;

/* Some programs, such as timeout, send one signal twice in quick succession. That counts as one request. */
static void on_interrupt(int number) {
    static volatile time_t first_time;
    signal(number, on_interrupt);
    if (!deferred_signal) first_time = time(NULL);
    deferred_signal = number;
    if (!defers_interrupts || time(NULL) > first_time + 1) end_by_signal(number);
}

static void catch_interrupts(void) {
    static bool arranged;
    if (arranged) return;
    arranged = true;
    atexit(remove_unfinished);
    if (signal(SIGINT, on_interrupt) == SIG_IGN) signal(SIGINT, SIG_IGN);
    if (signal(SIGTERM, on_interrupt) == SIG_IGN) signal(SIGTERM, SIG_IGN);
}

void platform_remove_on_exit(const char *path) {
    unfinished_path = path;
    if (path) catch_interrupts();
}

void platform_defer_interrupts(void) {
    defers_interrupts = true;
    catch_interrupts();
}

bool platform_interrupted(void) { return deferred_signal != 0; }

void platform_obey_interrupt(void) {
    if (!deferred_signal) return;
    fflush(NULL);
    end_by_signal(deferred_signal);
}

#if (defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC)
#ifdef _MSC_VER
#include <intrin.h>
static void read_cpuid(uint32_t leaf, uint32_t words[4]) { __cpuid((int *)words, (int)leaf); }
#else
#include <cpuid.h>
static void read_cpuid(uint32_t leaf, uint32_t words[4]) { __cpuid(leaf, words[0], words[1], words[2], words[3]); }
#endif

/* Clouds give unlike CPUs the same name, so the family and model numbers follow it. */
void platform_cpu_model(char *text, size_t size) {
    uint32_t words[13] = {0}, version[4];
    for (size_t part = 0; part < 3; part++)
        read_cpuid(UINT32_C(0x80000002) + (uint32_t)part, words + 4 * part);
    const char *name = (const char *)words + strspn((const char *)words, " ");
    size_t length = strlen(name);
    while (length && name[length - 1] == ' ')
        length--;
    read_cpuid(1, version);
    const unsigned family = (version[0] >> 8 & 15) + (version[0] >> 20 & 255);
    const unsigned model = (version[0] >> 4 & 15) | (version[0] >> 12 & 0xf0);
    snprintf(text, size, "%.*s (family %u, model %u)", (int)length, name, family, model);
}

#elif defined(__APPLE__)
#include <sys/sysctl.h>

void platform_cpu_model(char *text, size_t size) {
    size_t length = size;
    if (sysctlbyname("machdep.cpu.brand_string", text, &length, NULL, 0) != 0) snprintf(text, size, "unknown");
}

#else
/* Linux on Arm gives no name, but a part number. */
void platform_cpu_model(char *text, size_t size) {
    snprintf(text, size, "unknown");
    FILE *facts = fopen("/proc/cpuinfo", "r");
    if (!facts) return;
    for (char line[256], value[128]; fgets(line, sizeof line, facts);) {
        if (sscanf(line, "CPU part : %127s", value) == 1) snprintf(text, size, "Arm part %s", value);
        if (sscanf(line, "model name : %127[^\n]", value) == 1) snprintf(text, size, "%s", value);
    }
    fclose(facts);
}
#endif
