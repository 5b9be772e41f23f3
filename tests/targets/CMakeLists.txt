find_package(Threads REQUIRED)

add_subdirectory(vocabulary)
add_test(NAME every_operation_is_on_every_target_and_has_a_probe
    COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/vocabulary/coverage.cmake")

add_executable(x86_cpu_test x86_cpu_test.c)
if(BUILD_SHARED_LIBS) # which hides its own copy
    target_sources(x86_cpu_test PRIVATE "${carom_SOURCE_DIR}/kernels/dispatch/x86_cpu.c")
endif()
target_link_libraries(x86_cpu_test PRIVATE carom::carom PkgConfig::CMOCKA)
add_test(NAME x86_cpu_test COMMAND x86_cpu_test)

add_executable(choice_test choice_test.c)
target_link_libraries(choice_test PRIVATE carom::carom PkgConfig::CMOCKA Threads::Threads)
target_compile_definitions(choice_test PRIVATE _DEFAULT_SOURCE)
add_test(NAME choice_test COMMAND choice_test)
set_tests_properties(choice_test PROPERTIES LABELS threads)

# This test compiles the library again, with the commands that CMake exports. -fcallgraph-info came with gcc 10.
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(Python3_FOUND AND CMAKE_EXPORT_COMPILE_COMMANDS AND CMAKE_BUILD_TYPE STREQUAL Release
   AND CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 10
   AND CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64
   AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize|--coverage")
    add_test(NAME compiler_reports
        COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/compiler_reports.py" "${CMAKE_BINARY_DIR}")
else()
    add_test(NAME compiler_reports COMMAND "${CMAKE_COMMAND}" -E echo
        "skipped: this test needs Python 3.9, and the release preset with gcc 10 or later on x86-64 Linux")
    set_tests_properties(compiler_reports PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endif()
set_tests_properties(compiler_reports PROPERTIES LABELS "reports;release-only" TIMEOUT 900)

include(emulation.cmake)
