# The digests on this machine. The script 'run' takes them to the others.
add_subdirectory(golden)
add_test(NAME the_golden_digests_hold_on_every_target COMMAND golden)
add_test(NAME every_public_function_has_a_golden_case
    COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/golden/coverage.cmake")
