/* The commands that judge results. Each takes its own name as argv[0], and returns an exit_code. */
#ifndef BENCH_RESULTS_COMMANDS_H
#define BENCH_RESULTS_COMMANDS_H

int compare_command(int argc, char **argv);
int ab_command(int argc, char **argv);

#endif
