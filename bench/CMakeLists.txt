enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(Threads REQUIRED)
find_package(benchmark 1.7 CONFIG QUIET)
if(NOT benchmark_FOUND)
    message(FATAL_ERROR "carom-bench needs Google Benchmark 1.7 or later (libbenchmark-dev on Debian). "
        "bench/run installs it, and -DCAROM_BUILD_BENCH=OFF builds the library alone.")
endif()

add_library(carom-bench-settings INTERFACE)
target_include_directories(carom-bench-settings INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_features(carom-bench-settings INTERFACE c_std_11)
target_link_libraries(carom-bench-settings INTERFACE carom::carom)
# A fused multiply-add would make generated scenes differ between CPUs. From 2022 on, MSVC makes none by itself.
if(MSVC)
    target_compile_definitions(carom-bench-settings INTERFACE _CRT_SECURE_NO_WARNINGS NOMINMAX)
    target_compile_options(carom-bench-settings INTERFACE $<$<COMPILE_LANG_AND_ID:C,Clang>:/clang:-ffp-contract=off>)
else()
    target_compile_options(carom-bench-settings INTERFACE $<$<COMPILE_LANGUAGE:C>:-ffp-contract=off>)
    target_link_libraries(carom-bench-settings INTERFACE m)
endif()

# Every file of kernel rows is named *_kernels.c.
file(GLOB kernel_tables CONFIGURE_DEPENDS suites/kernels/*_kernels.c)
file(GLOB sources CONFIGURE_DEPENDS
    commands/*.c common/*.c files/*.c pages/*.c profile/*.c results/*.c scenes/*.c shim/*.cpp suites/*.c
    suites/kernels/*.c suites/separations/*.c)

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(build_facts "${CMAKE_CURRENT_BINARY_DIR}/build_facts.c")
add_custom_target(carom-bench-facts VERBATIM BYPRODUCTS "${build_facts}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${build_facts}" "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}"
        "-DCOMPILER=${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}"
        "-DFLAGS=${CMAKE_C_FLAGS} $<IF:$<BOOL:${build_type}>,${CMAKE_C_FLAGS_${build_type}},$<CONFIG>>"
        -P "${CMAKE_CURRENT_SOURCE_DIR}/build_facts.cmake"
    COMMENT "Noting the commit")

# carom-bench-core holds all of the program but main(), so that the tests can link it.
add_library(carom-bench-core STATIC ${sources} "${build_facts}")
add_dependencies(carom-bench-core carom-bench-facts)
target_link_libraries(carom-bench-core PUBLIC carom-bench-settings PRIVATE benchmark::benchmark Threads::Threads)
target_compile_definitions(carom-bench-core PRIVATE _DEFAULT_SOURCE)

# The inexact baselines get every liberty that helps a compiler to vectorise them, and to drop the terms of z in 2D.
# Aligned, they keep their speed when other code moves. Sanitizers would only make their
# many unrolled loops slow to compile.
if(NOT MSVC)
    set_source_files_properties(${kernel_tables} suites/separations/plain_loops.c PROPERTIES COMPILE_OPTIONS
        "-falign-functions=64;-ffp-contract=fast;-fno-trapping-math;-fno-math-errno;-fno-signed-zeros;-fno-sanitize=all")
endif()
# gcc would make branches of these loops' minima and maxima, which doubles the time of some.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    set_property(SOURCE suites/separations/plain_loops.c APPEND PROPERTY COMPILE_OPTIONS
        -ffinite-math-only -fno-tree-vectorize)
endif()

target_include_directories(carom-bench-core SYSTEM PRIVATE "${carom_xxhash_copy}")
find_package(ZLIB REQUIRED)
target_link_libraries(carom-bench-core PUBLIC ZLIB::ZLIB)

add_subdirectory(peers)
add_subdirectory(results)
add_subdirectory(files/meshes)
add_subdirectory(pages)

add_executable(carom-bench main.c)
target_link_libraries(carom-bench PRIVATE carom-bench-core)
set_target_properties(carom-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
