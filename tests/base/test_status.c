#include "../support/testing.h"

#include <stdio.h>
#include <string.h>

TEST(each_status_and_flaw_has_words_of_its_own_and_others_are_called_unknown) {
    for (int a = 0; a <= CAROM_INVALID_SHAPE + 1; a++)
        for (int b = 0; b < a; b++)
            assert_string_not_equal(carom_status_text((carom_status)a), carom_status_text((carom_status)b));
    for (int a = 0; a <= CAROM_FLAW_DEGENERATE + 1; a++)
        for (int b = 0; b < a; b++)
            assert_string_not_equal(carom_flaw_text((carom_flaw)a), carom_flaw_text((carom_flaw)b));
    assert_non_null(strstr(carom_status_text(CAROM_OUT_OF_MEMORY), "memory"));
    assert_non_null(strstr(carom_status_text(CAROM_UNSUPPORTED), "snapshot"));
    assert_non_null(strstr(carom_status_text(CAROM_STATUS_MAX), "unknown"));
    assert_non_null(strstr(carom_flaw_text(CAROM_FLAW_MAX), "unknown"));
}

TEST(the_library_has_the_version_of_its_header) {
    char version[40];
    snprintf(version, sizeof version, "%d.%d.%d", CAROM_VERSION_MAJOR, CAROM_VERSION_MINOR, CAROM_VERSION_PATCH);
    assert_string_equal(carom_version(), version);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_status_and_flaw_has_words_of_its_own_and_others_are_called_unknown),
        cmocka_unit_test(the_library_has_the_version_of_its_header),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
