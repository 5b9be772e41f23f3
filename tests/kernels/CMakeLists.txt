pkg_check_modules(GMP REQUIRED IMPORTED_TARGET GLOBAL gmp)

# The tests are objects without the library, so that other builds of it can be linked to them too.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(kernel-tests OBJECT ${sources})
target_include_directories(kernel-tests PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_compile_options(kernel-tests PRIVATE -O1 -fno-strict-aliasing)
target_link_libraries(kernel-tests PUBLIC PkgConfig::CMOCKA PkgConfig::GMP m)

add_executable(kernels_test)
target_link_libraries(kernels_test PRIVATE kernel-tests carom::carom)
add_test(NAME kernels COMMAND kernels_test)
