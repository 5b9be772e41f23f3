/* An argument is a pattern for the names of the tests to run, such as 'spheres_raycast*'. */
#include "../support/testing.h"
#include "suites.h"

int main(int argc, char **argv) {
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    return test_cases() + test_sets() + test_subjects() + test_error_bounds() != 0;
}
