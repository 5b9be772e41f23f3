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

include(emulation.cmake)
