if(NOT TARGET carom-bench OR CMAKE_CROSSCOMPILING)
    return()
endif()

find_program(CAROM_NODE NAMES node nodejs)
find_program(CAROM_CHROMIUM NAMES google-chrome chromium chromium-browser DOC "The browser for the page tests")
if(NOT UNIX OR NOT CAROM_NODE OR NOT CAROM_CHROMIUM)
    add_test(NAME pages COMMAND "${CMAKE_COMMAND}" -E echo "skipped: the page tests need Unix, Node.js and Chromium")
    set_tests_properties(pages PROPERTIES SKIP_REGULAR_EXPRESSION skipped LABELS "pages;release-only")
    return()
endif()

add_executable(long_game long_game.c)
target_link_libraries(long_game PRIVATE carom::carom)

add_test(NAME pages_install COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/install")
set_tests_properties(pages_install PROPERTIES FIXTURES_SETUP npm_packages LABELS "pages;release-only")
foreach(name markdown losses report replay)
    add_test(NAME pages_${name} COMMAND "${CAROM_NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/${name}.test.js")
    set_tests_properties(pages_${name} PROPERTIES FIXTURES_REQUIRED npm_packages LABELS "pages;release-only"
        ENVIRONMENT "CAROM_BENCH=$<TARGET_FILE:carom-bench>;CAROM_CHROMIUM=${CAROM_CHROMIUM}")
endforeach()
set_property(TEST pages_replay APPEND PROPERTY ENVIRONMENT "CAROM_LONG_GAME=$<TARGET_FILE:long_game>")
