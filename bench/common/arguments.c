#include "common/arguments.h"

#include "common/failure.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void print_help(const command_syntax *syntax, const char *command) {
    printf("Usage: carom-bench %s [OPTIONS]%s%s\n\n%s\nOptions:\n", command, syntax->operands ? " " : "",
           syntax->operands ? syntax->operands : "", syntax->description);
    for (size_t i = 0; i < syntax->option_count; i++) {
        const option *entry = &syntax->options[i];
        char spelling[64];
        const char letter[] = {'-', entry->letter, ',', ' ', '\0'};
        snprintf(spelling, sizeof spelling, "%s--%s %s", entry->letter ? letter : "", entry->name,
                 entry->value ? entry->value : "");
        printf("  %-24s %s\n", spelling, entry->help);
    }
    printf("  %-24s %s\n", "-h, --help", "show this help");
}

/* The option that the first length characters of argument name, or NULL. */
static const option *find_option(const command_syntax *syntax, const char *argument, size_t length) {
    for (size_t i = 0; i < syntax->option_count; i++) {
        const option *entry = &syntax->options[i];
        if (length == 2 && argument[1] == entry->letter) return entry;
        if (argument[1] == '-' && length == strlen(entry->name) + 2 && !strncmp(argument + 2, entry->name, length - 2))
            return entry;
    }
    return NULL;
}

static bool store_value(const option *entry, const char *value, failure *why) {
    if (!*value) return FAIL(why, "--%s needs a value", entry->name);
    if (entry->text) {
        *entry->text = value;
        return true;
    }
    char *end;
    const double number = strtod(value, &end);
    if (entry->number) {
        if (*end || !isfinite(number) || number <= 0)
            return FAIL(why, "--%s takes a number above 0, not '%s'", entry->name, value);
        *entry->number = number;
        return true;
    }
    if (*end || !isdigit((unsigned char)*value) || number < entry->min || number > entry->max ||
        number != floor(number))
        return FAIL(why, "--%s takes a whole number from %" PRIu32 " to %" PRIu32 ", not '%s'", entry->name, entry->min,
                    entry->max, value);
    *entry->integer = (uint32_t)number;
    return true;
}

/* Reads the option at argv[*at], and moves *at to the last argument that it used. */
static bool read_option(const command_syntax *syntax, int argc, char **argv, int *at, failure *why) {
    const char *argument = argv[*at];
    const size_t length = strcspn(argument, "=");
    const option *entry = find_option(syntax, argument, length);
    if (!entry) return FAIL(why, "unknown option '%.*s'", (int)length, argument);
    if (entry->flag) {
        if (argument[length]) return FAIL(why, "--%s takes no value", entry->name);
        *entry->flag = true;
        return true;
    }
    if (argument[length]) return store_value(entry, argument + length + 1, why);
    return store_value(entry, *at + 1 < argc ? argv[++*at] : "", why);
}

static bool asks_for_help(int argc, char **argv) {
    for (int at = 1; at < argc && strcmp(argv[at], "--") != 0; at++)
        if (!strcmp(argv[at], "--help") || !strcmp(argv[at], "-h")) return true;
    return false;
}

static bool read_arguments(const command_syntax *syntax, int *argc, char **argv, failure *why) {
    int kept = 1, operands = 0;
    bool options_ended = false;
    for (int at = 1; at < *argc; at++) {
        char *argument = argv[at];
        if (options_ended || argument[0] != '-' || !argument[1]) {
            if (syntax->passed_prefix && kept > 1 && argv[kept - 1][0] == '-' && !strchr(argv[kept - 1], '='))
                return FAIL(why, "write %s=%s, with the '='", argv[kept - 1], argument);
            if (++operands > syntax->max_operands) return FAIL(why, "unexpected argument '%s'", argument);
            argv[kept++] = argument;
        } else if (!strcmp(argument, "--")) {
            options_ended = true;
        } else if (syntax->passed_prefix && !strncmp(argument, syntax->passed_prefix, strlen(syntax->passed_prefix))) {
            argv[kept++] = argument;
        } else if (!read_option(syntax, *argc, argv, &at, why)) {
            return false;
        }
    }
    if (operands < syntax->min_operands) return FAIL(why, "%s needs %s", argv[0], syntax->operands);
    *argc = kept;
    return true;
}

int arguments_parse(const command_syntax *syntax, int argc, char **argv) {
    if (asks_for_help(argc, argv)) {
        print_help(syntax, argv[0]);
        exit(exit_code_after_flush(EXIT_OK));
    }
    failure why;
    if (read_arguments(syntax, &argc, argv, &why)) return argc - 1;
    complain("%s; see 'carom-bench %s --help'", why.text, argv[0]);
    exit(EXIT_BAD_INPUT);
}

bool list_next(const char **list, char name[LIST_NAME_SIZE]) {
    *list += strspn(*list, ", ");
    const size_t length = strcspn(*list, ", ");
    snprintf(name, LIST_NAME_SIZE, "%.*s", (int)length, *list);
    *list += length;
    return length > 0;
}

bool list_has(const char *list, const char *name) {
    for (const char *at = list; *name && (at = strstr(at, name)) != NULL; at++)
        if ((at == list || strchr(", ", at[-1])) && strcspn(at, ", ") == strlen(name)) return true;
    return false;
}
