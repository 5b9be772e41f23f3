find_package(Threads REQUIRED)

foreach(name IN ITEMS bvh_agreement)
    add_executable(test_${name} test_${name}.c)
    target_link_libraries(test_${name} PRIVATE carom::carom PkgConfig::CMOCKA Threads::Threads m)
    add_test(NAME ${name} COMMAND test_${name})
endforeach()
