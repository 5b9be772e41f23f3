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

/* One more, if this build lacks any peer. */
void machine_print_missing_peers(void);

#endif
