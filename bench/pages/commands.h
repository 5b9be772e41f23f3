/* The commands that write web pages. Each takes its own name as argv[0], and returns an exit_code. */
#ifndef BENCH_PAGES_COMMANDS_H
#define BENCH_PAGES_COMMANDS_H

int report_command(int argc, char **argv);
int replay_command(int argc, char **argv);

#endif
