find_package(Threads REQUIRED)

set(names cases mixtures effort host threads touching)
if(NOT BUILD_SHARED_LIBS) # which hides what that test calls
    list(APPEND names budget)
endif()

foreach(name IN LISTS names)
    add_executable(test_broadphase_${name} test_${name}.c)
    target_link_libraries(test_broadphase_${name} PRIVATE carom::carom PkgConfig::CMOCKA Threads::Threads m)
    target_compile_definitions(test_broadphase_${name} PRIVATE _DEFAULT_SOURCE)
    add_test(NAME broadphase_${name} COMMAND test_broadphase_${name})
endforeach()
set_tests_properties(broadphase_threads broadphase_touching PROPERTIES LABELS threads)
set_tests_properties(broadphase_effort PROPERTIES LABELS release-only)
