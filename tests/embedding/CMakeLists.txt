# Each test builds and runs a program outside the checkout. Those that compile the library again do so with little or
# no optimisation; tests/run --platforms embedding repeats them with all of it.
if(CMAKE_C_FLAGS MATCHES "-fsanitize|--coverage" OR CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()

function(add_embedding_test name script)
    add_test(NAME ${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS "embedding;release-only")
endfunction()

add_embedding_test(add_subdirectory_builds_only_the_library subdirectory)
add_embedding_test(fetch_content_takes_it_from_git fetch_content)
add_embedding_test(a_parents_flags_change_no_answer hostile_parent gcc -O1 -fexpensive-optimizations -DCAROM_LAZY_INLINE)
add_embedding_test(the_shared_library_exports_its_api_and_installs shared_library)
add_embedding_test(the_drop_in_gives_the_golden_digests drop_in gcc -O0)
add_embedding_test(xxhash_comes_from_a_folder_the_system_or_a_download xxhash)
add_embedding_test(each_header_compiles_alone_as_c_and_cpp headers)
add_embedding_test(the_released_interface_is_unchanged abi/check)
add_embedding_test(the_interface_check_refuses_each_kind_of_break abi_changes)
if(CAROM_ENABLE_INSTALL AND PROJECT_IS_TOP_LEVEL)
    add_embedding_test(the_installed_tree_works_wherever_it_is_moved installed "${PROJECT_BINARY_DIR}")
endif()
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND CMAKE_BUILD_TYPE STREQUAL Release
   AND NOT BUILD_SHARED_LIBS)
    add_embedding_test(the_library_stays_within_its_size size $<TARGET_FILE:carom>)
endif()
