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
