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

#endif
