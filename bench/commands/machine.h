/* What the commands say about the machine and the build. */
#ifndef BENCH_MACHINE_H
#define BENCH_MACHINE_H

#include "common/failure.h"

/* Written by the build. */
extern const char build_commit[], build_compiler[], build_flags[];

typedef struct machine {
    char cpu_model[160];
    char targets[64]; /* with commas between */
} machine;

machine machine_describe(void);

/* Three lines on stdout: the version, the CPU and the build. */
void machine_print(void);

/* Whether name is one of the names in a list that has commas between them. */
bool list_has(const char *list, const char *name);

/* Copies the next name of such a list, and moves *list past it. False at the end. */
#define LIST_NAME_SIZE 64
bool list_next(const char **list, char name[LIST_NAME_SIZE]);

#endif
