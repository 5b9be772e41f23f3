#include "commands/machine.h"

#include "common/platform.h"

#include <carom/carom.h>
#include <string.h>

machine machine_describe(void) {
    machine facts = {"", ""};
    platform_cpu_model(facts.cpu_model, sizeof facts.cpu_model);
    for (uint32_t i = 0; carom_target_at(i); i++) {
        const size_t used = strlen(facts.targets);
        snprintf(facts.targets + used, sizeof facts.targets - used, "%s%s", i ? "," : "", carom_target_at(i));
    }
    return facts;
}

void machine_print(void) {
    const machine facts = machine_describe();
    printf("carom     %s (%s), built by %s with %s\n", carom_version(), build_commit, build_compiler, build_flags);
    printf("cpu       %s\ntargets   %s\n", facts.cpu_model, facts.targets);
}

bool list_next(const char **list, char name[LIST_NAME_SIZE]) {
    *list += strspn(*list, ", ");
    const size_t length = strcspn(*list, ", ");
    snprintf(name, LIST_NAME_SIZE, "%.*s", (int)length, *list);
    *list += length;
    return length > 0;
}

bool list_has(const char *list, const char *name) {
    for (char listed[LIST_NAME_SIZE]; list_next(&list, listed);)
        if (!strcmp(listed, name)) return true;
    return false;
}
