# The tests that need only the C library, as a project of their own for any compiler and platform.
cmake_minimum_required(VERSION 3.21)
project(carom_platform_tests C)

option(FETCHCONTENT_FULLY_DISCONNECTED "Forbid the download of xxHash" ON)
set(CMAKE_C_STANDARD 11)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_subdirectory(../../.. carom)
add_subdirectory(../golden golden-files)
add_subdirectory(../../targets/vocabulary vocabulary)

# The lint sees only the branches of #if that the machine it runs on takes.
if(NOT MSVC)
    target_compile_options(carom PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wvla -Werror)
endif()
