find_package(Threads REQUIRED)
enable_language(CXX)

# The pool is built on its own, so that ThreadSanitizer needs no more of the benchmark.
add_executable(test_bench_thread_pool test_thread_pool.c "${PROJECT_SOURCE_DIR}/bench/shim/thread_pool.cpp")
target_include_directories(test_bench_thread_pool PRIVATE .. "${PROJECT_SOURCE_DIR}/bench")
set_target_properties(test_bench_thread_pool PROPERTIES CXX_STANDARD 17)
target_link_libraries(test_bench_thread_pool PRIVATE carom::carom PkgConfig::CMOCKA Threads::Threads)
add_test(NAME bench_thread_pool COMMAND test_bench_thread_pool)
set_tests_properties(bench_thread_pool PROPERTIES LABELS threads)

if(NOT TARGET carom-bench-core)
    return()
endif()

function(add_bench_test name)
    add_executable(test_bench_${name} test_${name}.c)
    target_include_directories(test_bench_${name} PRIVATE ..)
    target_compile_definitions(test_bench_${name} PRIVATE _DEFAULT_SOURCE
        "PROGRAM=\"$<TARGET_FILE:carom-bench>\"" "DATA=\"${PROJECT_SOURCE_DIR}/data\"")
    target_link_libraries(test_bench_${name} PRIVATE carom-bench-core PkgConfig::CMOCKA)
    add_dependencies(test_bench_${name} carom-bench)
    add_test(NAME bench_${name} COMMAND test_bench_${name})
endfunction()

add_bench_test(csv)
add_bench_test(scenes)
add_bench_test(motion)
add_bench_test(rows)
add_bench_test(reference)

# These drive the program through a shell.
if(UNIX AND NOT CMAKE_CROSSCOMPILING)
    add_bench_test(commands)
    add_bench_test(run)
    add_bench_test(profile)
    add_bench_test(agreement)
    set_tests_properties(bench_agreement PROPERTIES LABELS release-only)
    find_package(assimp CONFIG QUIET)
    if(assimp_FOUND)
        add_bench_test(meshes)
    endif()
    # A sanitizer cannot run under a cap on address space, and macOS has no such cap.
    if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
        add_bench_test(limits)
    endif()
endif()
