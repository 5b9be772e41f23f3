/* The examples give up at the first failure. A game could also try the call again: it has changed nothing. */
#ifndef EXAMPLES_CHECK_H
#define EXAMPLES_CHECK_H

#include <carom/carom.h>
#include <stdio.h>
#include <stdlib.h>

static void check(carom_status status) {
    if (status == CAROM_OK) return;
    fprintf(stderr, "carom: %s\n", carom_status_text(status));
    exit(EXIT_FAILURE);
}

#endif
