add_test(NAME the_docs_link_to_what_exists_and_the_readme_shows_the_first_example
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${carom_SOURCE_DIR}" -P "${CMAKE_CURRENT_SOURCE_DIR}/check.cmake")
