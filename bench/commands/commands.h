/* Each command takes its own name as argv[0], and returns an exit_code. */
#ifndef BENCH_COMMANDS_H
#define BENCH_COMMANDS_H

#include "common/failure.h"

int run_command(int argc, char **argv);
int check_command(int argc, char **argv);
int info_command(int argc, char **argv);
int generate_command(int argc, char **argv);
int pairs_command(int argc, char **argv);
int events_command(int argc, char **argv);
int profile_command(int argc, char **argv);
int compare_command(int argc, char **argv);
int ab_command(int argc, char **argv);
int report_command(int argc, char **argv);
int replay_command(int argc, char **argv);

/* As the user named the program, for commands that it prints. */
extern const char *program_path;

/* What the commands say about the machine and the build. */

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
