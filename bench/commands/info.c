#include "commands/commands.h"
#include "commands/machine.h"
#include "common/arguments.h"
#include "peers/peers.h"
#include "peers/tree_peers.h"
#include "scenes/generator.h"
#include "shim/harness.h"

#include <string.h>

static void print_caches(void) {
    printf("caches   ");
    for (int level = 1; harness_cache_bytes(level); level++)
        printf("%s L%d %zu KiB", level > 1 ? "," : "", level, harness_cache_bytes(level) / 1024);
    puts(harness_cache_bytes(1) ? "" : " unknown");
}

static void print_peers(void) {
    printf("peers     ");
    for (const broadphase_peer *const *peer = broadphase_peers; *peer; peer++)
        printf("%s,", (*peer)->name);
    for (const tree_peer *const *peer = tree_peers; *peer; peer++)
        if (strcmp((*peer)->name, "bullet") != 0) printf("%s,", (*peer)->name); /* that is a broadphase too */
    for (const pair_cache_peer *const *peer = pair_cache_peers; *peer; peer++)
        printf("%s%s", (*peer)->name, peer[1] ? "," : "\n");
}

int info_command(int argc, char **argv) {
    const command_syntax syntax = {.description = "Shows the CPU, its targets, this build's peers, and the scenes.\n"};
    int code;
    if (!arguments_parse(&syntax, &argc, argv, &code)) return code;
    machine_print();
    printf("in use    %s\n", carom_target_name());
    print_caches();
    print_peers();
    puts("\nScenes (add -2d for the flat form):");
    for (uint32_t i = 0; recipe_at(i); i++)
        printf("  %-14s %s%s\n", recipe_at(i)->name, recipe_at(i)->summary, recipe_at(i)->only_3d ? " (3D only)" : "");
    return EXIT_OK;
}
