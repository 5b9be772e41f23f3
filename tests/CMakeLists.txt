find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET GLOBAL cmocka)

# Under a sanitizer, tests take smaller scenes and do not measure the stack.
if(CMAKE_C_FLAGS MATCHES "-fsanitize")
    add_compile_definitions(SANITIZED)
endif()

# Each folder with a CMakeLists.txt tests one part of the project.
file(GLOB test_folders CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt")
foreach(list_file IN LISTS test_folders)
    get_filename_component(folder "${list_file}" DIRECTORY)
    add_subdirectory("${folder}")
endforeach()
