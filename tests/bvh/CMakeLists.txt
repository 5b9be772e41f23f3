find_package(Threads REQUIRED)

foreach(name IN ITEMS bvh_agreement bvh_batches bvh_cases bvh_extremes bvh_instances bvh_separation bvh_sweeps
        bvh_threads)
    add_executable(test_${name} test_${name}.c)
    target_link_libraries(test_${name} PRIVATE carom::carom PkgConfig::CMOCKA Threads::Threads m)
    target_compile_definitions(test_${name} PRIVATE _DEFAULT_SOURCE)
    add_test(NAME ${name} COMMAND test_${name})
endforeach()
target_link_libraries(test_bvh_sweeps PRIVATE geometry-support) # the exact oracle
set_tests_properties(bvh_threads PROPERTIES LABELS threads)

# The benchmark's reader gives it the mesh.
if(TARGET carom-mesh-tinyobjloader)
    enable_language(CXX) # to link it
    add_executable(test_bvh_watertight test_bvh_watertight.c)
    target_link_libraries(test_bvh_watertight PRIVATE carom-bench-core PkgConfig::CMOCKA)
    add_test(NAME bvh_watertight COMMAND test_bvh_watertight)
    set_tests_properties(bvh_watertight PROPERTIES LABELS release-only)
endif()
