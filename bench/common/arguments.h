/* A command's options, described once for both the parser and --help. */
#ifndef BENCH_ARGUMENTS_H
#define BENCH_ARGUMENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Given as --name VALUE, --name=VALUE or -l VALUE. Set one destination; it keeps its value if the option is absent. */
typedef struct option {
    const char *name;  /* without the dashes */
    char letter;       /* or 0 */
    const char *value; /* its name in --help, such as "FILE"; NULL for a flag */
    const char *help;
    bool *flag;
    const char **text;
    double *number;    /* finite, and above 0 */
    uint32_t *integer; /* from min to max */
    uint32_t min, max;
} option;

typedef struct command_syntax {
    const char *operands;    /* as --help shows them, such as "OLD.json NEW.json"; or NULL */
    const char *description; /* whole lines */
    const option *options;
    size_t option_count;
    int min_operands, max_operands;
    const char *passed_prefix; /* or NULL. Arguments that start with it are kept as if they were operands. */
} command_syntax;

#define OUTPUT_OPTION(path, help) ((option){"output", 'o', "FILE", help, .text = (path)})

/* argv[0] is the command's name. Returns the number of operands, and moves them to argv[1] and on. For --help or a
 * mistake, it prints the help or the error and ends the program. */
int arguments_parse(const command_syntax *syntax, int argc, char **argv);

/* Whether name is one of the names in a list that has commas between them. */
bool list_has(const char *list, const char *name);

/* Copies the next name of such a list, and moves *list past it. False at the end. */
#define LIST_NAME_SIZE 64
bool list_next(const char **list, char name[LIST_NAME_SIZE]);

#endif
