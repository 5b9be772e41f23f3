/* The info command, and what the other commands say about the machine and the build. */
#include "commands/commands.h"
#include "common/arguments.h"
#include "common/platform.h"
#include "common/text.h"
#include "peers/peers.h"
#include "scenes/registry.h"
#include "shim/harness.h"

machine machine_describe(void) {
    machine facts = {"", ""};
    platform_cpu_model(facts.cpu_model, sizeof facts.cpu_model);
    for (uint32_t i = 0; carom_target_at(i); i++)
        APPEND(facts.targets, "%s%s", i ? "," : "", carom_target_at(i));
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

static void print_caches(void) {
    printf("caches   ");
    for (int level = 1; harness_cache_bytes(level); level++)
        printf("%s L%d %zu KiB", level > 1 ? "," : "", level, harness_cache_bytes(level) / 1024);
    puts(harness_cache_bytes(1) ? "" : " unknown");
}

/* A library that is a peer of two kinds stands once. */
static void print_peers(void) {
    char list[512] = "";
    for (uint32_t i = 0; peer_at(i); i++)
        if (!list_has(list, peer_at(i)->name)) APPEND(list, "%s%s", *list ? "," : "", peer_at(i)->name);
    printf("peers     %s\n", list);
    machine_print_missing_peers();
}

static void print_scenes(void) {
    static const char *const uses[FAMILY_COUNT] = {
        [FAMILY_SHAPES] = "true shapes", [FAMILY_TREES] = "trees", [FAMILY_BATCHES] = "kernels",
        [FAMILY_PAIRS] = "pair cache",   [FAMILY_GAMES] = "games", [FAMILY_PATTERNS] = "world cliffs"};
    const recipe *entry;
    puts("\nScenes (add -2d for the flat form):");
    for (uint32_t i = 0; (entry = recipe_at(FAMILY_BODIES, i)) != NULL; i++)
        printf("  %-14s %s%s\n", entry->name, entry->summary, entry->forms == ONLY_3D ? " (3D only)" : "");
    puts("\nScenes that only the run command takes, as spelled here:");
    for (scene_family family = FAMILY_SHAPES; family < FAMILY_COUNT; family++) {
        printf("  %-13s", uses[family]);
        for (uint32_t i = 0; (entry = recipe_at(family, i)) != NULL; i++)
            printf("%s %s%s", i && i % 7 == 0 ? "\n               " : "", entry->name,
                   entry->forms == ONLY_2D ? "-2d" : "");
        putchar('\n');
    }
}

int info_command(int argc, char **argv) {
    const command_syntax syntax = {.description = "Shows the CPU, its targets, this build's peers, and the scenes.\n"};
    arguments_parse(&syntax, argc, argv);
    machine_print();
    printf("in use    %s\n", carom_target_name());
    print_caches();
    print_peers();
    print_scenes();
    return EXIT_OK;
}
