find_package(Threads REQUIRED)

foreach(name IN ITEMS world_cases world_engine world_holds world_memory world_model world_model_threads world_no_pairs
        world_scale world_snapshots world_stored world_threads)
    add_executable(test_${name} test_${name}.c)
    target_link_libraries(test_${name} PRIVATE carom::carom PkgConfig::CMOCKA Threads::Threads m)
    add_test(NAME ${name} COMMAND test_${name})
endforeach()
set_tests_properties(world_model_threads world_threads PROPERTIES LABELS threads)
target_include_directories(test_world_snapshots SYSTEM PRIVATE "${carom_xxhash_copy}")

set(stored_files "STORED=\"${CMAKE_CURRENT_SOURCE_DIR}/stored\"")
target_compile_definitions(test_world_stored PRIVATE "${stored_files}")
if(TARGET carom-bench-core)
    enable_language(CXX) # to link the mesh readers
    add_executable(test_world_stored_recording test_world_stored_recording.c)
    target_compile_definitions(test_world_stored_recording PRIVATE "${stored_files}")
    target_link_libraries(test_world_stored_recording PRIVATE carom-bench-core PkgConfig::CMOCKA)
    add_test(NAME world_stored_recording COMMAND test_world_stored_recording)
endif()
