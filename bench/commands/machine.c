#include "commands/machine.h"

#include "common/platform.h"
#include "peers/peers.h"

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

void machine_print_missing_peers(void) {
    if (*missing_peers) printf("missing   %s (peers that this build lacks; see docs/benchmark.md)\n", missing_peers);
}
