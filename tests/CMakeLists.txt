find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET GLOBAL cmocka)

# Each folder with a CMakeLists.txt tests one part of the project.
file(GLOB test_folders CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt")
foreach(list_file IN LISTS test_folders)
    get_filename_component(folder "${list_file}" DIRECTORY)
    add_subdirectory("${folder}")
endforeach()
