if(NOT TARGET carom-bench-core)
    return()
endif()

enable_language(CXX)

function(add_results_test name)
    add_executable(test_results_${name} test_${name}.c ${ARGN})
    target_include_directories(test_results_${name} PRIVATE ..)
    target_link_libraries(test_results_${name} PRIVATE carom-bench-core PkgConfig::CMOCKA)
    add_test(NAME results_${name} COMMAND test_results_${name})
endfunction()

add_results_test(statistics)
add_results_test(comparison made_results.c)
add_results_test(reader)
target_compile_definitions(test_results_reader PRIVATE "FIXTURE=\"${CMAKE_CURRENT_SOURCE_DIR}/format-1.json\"")
if(UNIX)
    add_results_test(commands made_results.c)
    target_compile_definitions(test_results_commands PRIVATE
        _DEFAULT_SOURCE "THIS_PROGRAM=\"$<TARGET_FILE:test_results_commands>\"")
endif()

# For measure-gate: carom-bench with two rows slowed.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_executable(carom-bench-slowed EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/bench/main.c" slowdown.c)
    target_link_libraries(carom-bench-slowed PRIVATE carom-bench-core)
    target_link_options(carom-bench-slowed PRIVATE LINKER:--wrap=carom_spheres_overlap,--wrap=carom_aabbs_overlap)
endif()
