# tests/fuzz/run builds this folder as a project of its own, with clang. As part of carom's build it only lists the
# sources, for linters and editors.
cmake_minimum_required(VERSION 3.21)

if(NOT TARGET carom)
    project(carom-fuzz LANGUAGES C)
    set(fuzzing ON)
    add_subdirectory(../.. carom)

    # The library compares floats and counts, which no byte of an input matches: tracing that only costs time.
    target_compile_options(carom PRIVATE -fno-sanitize-coverage=trace-cmp)

    # The readers alone: all of carom-bench would take several times as long to build.
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET json-c)
    set(readers
        common/arguments.c common/failure.c common/memory.c common/platform.c common/stopwatch.c common/text.c
        files/recording.c files/recording_reader.c files/scene_file.c files/string_table.c
        scenes/frame.c scenes/handles.c scenes/playback.c scenes/world_edits.c
        results/comparison.c results/comparison_json.c results/comparison_text.c
        results/drift.c results/json_file.c results/results.c
        results/statistics.c)
    list(TRANSFORM readers PREPEND "${carom_SOURCE_DIR}/bench/")
    file(GLOB csv_readers CONFIGURE_DEPENDS "${carom_SOURCE_DIR}/bench/files/csv*.c")
    find_package(ZLIB REQUIRED)
    add_library(fuzz_readers STATIC ${readers} ${csv_readers})
    target_include_directories(fuzz_readers PUBLIC "${carom_SOURCE_DIR}/bench")
    target_include_directories(fuzz_readers SYSTEM PUBLIC "${carom_BINARY_DIR}/xxhash")
    target_compile_definitions(fuzz_readers PRIVATE _DEFAULT_SOURCE)
    target_link_libraries(fuzz_readers PUBLIC carom::carom PkgConfig::JSON_C ZLIB::ZLIB m ${CMAKE_DL_LIBS})
elseif(TARGET carom-bench-core AND UNIX)
    add_library(fuzz_readers ALIAS carom-bench-core)
else()
    return()
endif()

function(add_fuzz_target name libraries)
    if(fuzzing)
        add_executable(fuzz_${name} fuzz_${name}.c)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(fuzz_${name} OBJECT EXCLUDE_FROM_ALL fuzz_${name}.c)
    endif()
    target_include_directories(fuzz_${name} PRIVATE ..)
    target_compile_definitions(fuzz_${name} PRIVATE _DEFAULT_SOURCE)
    target_link_libraries(fuzz_${name} PRIVATE ${libraries})
endfunction()

add_fuzz_target(csv fuzz_readers)
add_fuzz_target(recording fuzz_readers)
add_fuzz_target(results fuzz_readers)
add_fuzz_target(broadphase "carom::carom;m")
add_fuzz_target(bvh "carom::carom;m")
add_fuzz_target(world "carom::carom;m")
add_fuzz_target(snapshot "carom::carom;m")

if(fuzzing)
    # Nor does the search need to be steered by its oracles.
    set_source_files_properties(fuzz_broadphase.c fuzz_bvh.c fuzz_world.c PROPERTIES
        COMPILE_OPTIONS "-O1;-fno-sanitize=fuzzer-no-link")
endif()
