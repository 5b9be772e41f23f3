# Builds every program in docs/examples as a user would, and compares what it prints with expected/NAME.txt.
find_package(Threads REQUIRED)
file(GLOB examples CONFIGURE_DEPENDS "${carom_SOURCE_DIR}/docs/examples/*.c")

foreach(source IN LISTS examples)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(example_${name} "${source}")
    target_link_libraries(example_${name} PRIVATE carom::carom Threads::Threads)
    add_test(NAME the_example_${name}_prints_what_is_expected
        COMMAND "${CMAKE_COMMAND}" "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}"
            "-DPROGRAM=$<TARGET_FILE:example_${name}>" "-DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/expected/${name}.txt"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/compare_output.cmake")
endforeach()
set_tests_properties(the_example_jobs_prints_what_is_expected PROPERTIES LABELS threads)

add_executable(test_example_walker test_walker.c)
target_link_libraries(test_example_walker PRIVATE carom::carom PkgConfig::CMOCKA m)
add_test(NAME the_walker_example_neither_snags_nor_drifts_nor_tunnels COMMAND test_example_walker)

# The Bullet example, wherever the benchmark has found Bullet.
if(TARGET carom-peer-bullet)
    enable_language(CXX)
    find_package(Bullet MODULE REQUIRED)
    add_executable(example_bullet_race "${carom_SOURCE_DIR}/docs/examples/bullet/race.cpp")
    add_executable(test_example_bullet test_bullet.cpp)
    foreach(program example_bullet_race test_example_bullet)
        set_target_properties(${program} PROPERTIES CXX_STANDARD 17)
        target_include_directories(${program} SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
        target_link_libraries(${program} PRIVATE carom::carom ${BULLET_LIBRARIES})
    endforeach()
    add_test(NAME the_bullet_example_has_the_pairs_of_brute_force COMMAND test_example_bullet)

    pkg_check_modules(BULLET_IN_DOUBLES QUIET IMPORTED_TARGET bullet-float64)
    if(BULLET_IN_DOUBLES_FOUND)
        add_executable(test_example_bullet_in_doubles test_bullet.cpp)
        set_target_properties(test_example_bullet_in_doubles PROPERTIES CXX_STANDARD 17)
        target_link_libraries(test_example_bullet_in_doubles PRIVATE carom::carom PkgConfig::BULLET_IN_DOUBLES)
        add_test(NAME the_bullet_example_works_in_double_precision COMMAND test_example_bullet_in_doubles)
    endif()
endif()
