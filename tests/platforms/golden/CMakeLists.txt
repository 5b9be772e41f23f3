file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(golden ${sources})
target_link_libraries(golden PRIVATE carom::carom)
