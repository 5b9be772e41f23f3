#include "shim/name_filter.h"

#include <cstring>
#include <regex>

struct name_filter {
    std::regex expression;
    bool excludes;
};

name_filter *name_filter_create(const char *pattern, const char *flag, failure *why) {
    constexpr size_t max_bytes = 8192; // std::regex recurses, so a long pattern could overflow the stack
    if (pattern == nullptr || *pattern == '\0' || std::strcmp(pattern, "all") == 0) pattern = ".";
    if (std::strlen(pattern) > max_bytes) {
        failure_set(why, "%s is longer than %zu bytes", flag, max_bytes);
        return nullptr;
    }
    const bool excludes = *pattern == '-';
    try {
        return new name_filter{std::regex(pattern + (excludes ? 1 : 0), std::regex::extended), excludes};
    } catch (const std::regex_error &error) {
        failure_set(why, "%s is not a regular expression: %s", flag, error.what());
        return nullptr;
    }
}

void name_filter_destroy(name_filter *filter) { delete filter; }

bool name_filter_accepts(const name_filter *filter, const char *name) {
    return std::regex_search(name, filter->expression) != filter->excludes;
}
