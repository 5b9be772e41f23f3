cmake_minimum_required(VERSION 3.21)

file(READ "${CMAKE_CURRENT_LIST_DIR}/include/carom/base.h" carom_base_header)
string(REGEX MATCH "MAJOR ([0-9]+)[^0-9]+MINOR ([0-9]+)[^0-9]+PATCH ([0-9]+)" carom_version "${carom_base_header}")
project(carom
    VERSION ${CMAKE_MATCH_1}.${CMAKE_MATCH_2}.${CMAKE_MATCH_3}
    DESCRIPTION "Exact SIMD collision tests, broadphase and contact events"
    LANGUAGES C)

option(CAROM_BUILD_BENCH "Build carom-bench" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_ENABLE_INSTALL "Add carom's files to cmake --install" ${PROJECT_IS_TOP_LEVEL})

get_property(carom_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT carom_multi_config)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/xxhash.cmake)
add_subdirectory(kernels)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(tools/drop_in)
endif()
if(CAROM_BUILD_BENCH)
    add_subdirectory(bench)
endif()
if(CAROM_ENABLE_INSTALL)
    include(cmake/install.cmake)
endif()
if(CAROM_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
