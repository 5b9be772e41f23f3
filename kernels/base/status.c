/* The version, and the words for each status and flaw. */
#include <carom/base.h>

#define QUOTE(text) #text
#define VERSION_TEXT(major, minor, patch) QUOTE(major) "." QUOTE(minor) "." QUOTE(patch)

const char *carom_version(void) { return VERSION_TEXT(CAROM_VERSION_MAJOR, CAROM_VERSION_MINOR, CAROM_VERSION_PATCH); }

const char *carom_status_text(carom_status status) {
    switch (status) {
    case CAROM_OK:
        return "ok";
    case CAROM_INVALID_ARGUMENT:
        return "invalid argument: a missing pointer, unequal counts, or an unknown index, id, layer or name";
    case CAROM_OUT_OF_MEMORY:
        return "out of memory";
    case CAROM_LIMIT_EXCEEDED:
        return "limit exceeded: too many pairs or shapes";
    case CAROM_UNSUPPORTED:
        return "unsupported: a snapshot from a later release, or a target that this build or CPU cannot run";
    case CAROM_INVALID_SHAPE:
        return "invalid shape";
    default:
        return "unknown status";
    }
}

const char *carom_flaw_text(carom_flaw flaw) {
    switch (flaw) {
    case CAROM_FLAW_NONE:
        return "valid";
    case CAROM_FLAW_NAN:
        return "a field is NaN";
    case CAROM_FLAW_INFINITE:
        return "a field is infinite";
    case CAROM_FLAW_INVERTED:
        return "min is above max";
    case CAROM_FLAW_NEGATIVE_SIZE:
        return "a radius or size is negative";
    case CAROM_FLAW_DEGENERATE:
        return "it has no direction";
    default:
        return "unknown flaw";
    }
}
