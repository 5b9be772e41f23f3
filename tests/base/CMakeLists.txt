add_executable(test_status test_status.c)
target_link_libraries(test_status PRIVATE carom::carom PkgConfig::CMOCKA)
add_test(NAME status COMMAND test_status)
