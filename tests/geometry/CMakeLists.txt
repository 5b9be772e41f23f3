pkg_check_modules(GMP_FOR_GEOMETRY REQUIRED IMPORTED_TARGET GLOBAL gmp)

add_library(geometry-support OBJECT distances.c draw.c set.c ../kernels/convex.c ../kernels/rational.c)
target_include_directories(geometry-support PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_compile_options(geometry-support PUBLIC -O1 -fno-strict-aliasing)
target_link_libraries(geometry-support PUBLIC PkgConfig::CMOCKA PkgConfig::GMP_FOR_GEOMETRY m)

foreach(name cases pairs separation sweeps values)
    add_executable(test_geometry_${name} test_${name}.c)
    target_link_libraries(test_geometry_${name} PRIVATE geometry-support carom::carom)
    add_test(NAME geometry_${name} COMMAND test_geometry_${name})
endforeach()
