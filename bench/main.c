/* carom-bench: finds the command, and hands it the rest of the arguments. */
#include "commands/commands.h"

#include <carom/base.h>
#include <string.h>

typedef struct command {
    const char *name, *summary;
    int (*enter)(int argc, char **argv);
} command;

static const command commands[] = {
    {"run", "time every target beside plain C loops and other libraries (the default)", run_command},
    {"check", "verify every target against scalar, and print digests", check_command},
    {"info", "show the CPU, its targets, and the scenes", info_command},
    {"generate", "write a scene as CSV", generate_command},
    {"pairs", "write a scene's touching pairs as CSV", pairs_command},
    {"events", "write a scene's enter, stay and exit events as CSV", events_command},
    {"profile", "say why a scene's slowest frames were slow", profile_command},
    {"compare", "judge one result file, or one target, against another", compare_command},
    {"ab", "run two builds in turn, and judge the second", ab_command},
    {"report", "draw result files as a web page", report_command},
    {"replay", "play a scene as a web page", replay_command},
};

static void print_help(void) {
    puts("Usage: carom-bench [COMMAND] [OPTIONS]\n\nTimes and checks carom's collision tests.\n\nCommands:");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        printf("  %-10s %s\n", commands[i].name, commands[i].summary);
    puts(
        "\n'carom-bench COMMAND --help' describes one, and 'carom-bench --version' shows the version.\n"
        "Exit codes: 0 for success, 1 for a failed check, 2 for bad usage or input, 3 for an inconclusive comparison.");
}

static int dispatch(int argc, char **argv) {
    static char default_command[] = "run";
    const char *first = argc > 1 ? argv[1] : "-";
    if (!strcmp(first, "--help") || !strcmp(first, "-h") || !strcmp(first, "help")) {
        print_help();
        return EXIT_OK;
    }
    if (!strcmp(first, "--version")) {
        printf("carom-bench %s (%s)\n", carom_version(), build_commit);
        return EXIT_OK;
    }
    if (first[0] == '-') {
        argv[0] = default_command;
        return run_command(argc, argv);
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (!strcmp(first, commands[i].name)) return commands[i].enter(argc - 1, argv + 1);
    complain("unknown command '%s'; see 'carom-bench --help'", first);
    return EXIT_BAD_INPUT;
}

int main(int argc, char **argv) {
    if (argc > 0) program_path = argv[0];
    return exit_code_after_flush(dispatch(argc, argv));
}
