# carom-bench-core holds all of the program but main(), so that the tests can link it.
add_library(carom-bench-core STATIC
    common/arguments.c common/failure.c common/memory.c common/output.c common/platform.c
    scenes/csv.c scenes/csv_header.c scenes/csv_scene.c scenes/everyday_recipes.c scenes/finder.c scenes/frame.c
    scenes/generator.c scenes/hard_recipes.c scenes/mesh.c scenes/playback.c scenes/scene_file.c scenes/scene.c)
target_include_directories(carom-bench-core PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_features(carom-bench-core PUBLIC c_std_11)
target_link_libraries(carom-bench-core PUBLIC carom::carom)
if(MSVC)
    target_compile_definitions(carom-bench-core PUBLIC _CRT_SECURE_NO_WARNINGS)
else()
    # A fused multiply-add would make generated scenes differ between CPUs.
    target_compile_options(carom-bench-core PUBLIC $<$<COMPILE_LANGUAGE:C>:-ffp-contract=off>)
    target_compile_definitions(carom-bench-core PRIVATE _DEFAULT_SOURCE)
    target_link_libraries(carom-bench-core PUBLIC m)
endif()

find_package(assimp CONFIG QUIET)
if(assimp_FOUND)
    target_link_libraries(carom-bench-core PRIVATE assimp::assimp)
    set_source_files_properties(scenes/mesh.c PROPERTIES COMPILE_DEFINITIONS BENCH_HAS_ASSIMP)
endif()

foreach(folder results pages)
    if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
        add_subdirectory(${folder})
    endif()
endforeach()
