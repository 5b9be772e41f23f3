/* Each runs the tests of its file, and returns how many failed. */
#ifndef TESTS_SUITES_H
#define TESTS_SUITES_H

int test_subjects(void);
int test_sets(void);
int test_cases(void);
int test_error_bounds(void);

#endif
