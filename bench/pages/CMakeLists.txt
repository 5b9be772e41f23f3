# The pages' files go into the program itself. An object library, because a custom command serves only the targets of
# its own folder.
add_library(carom-bench-pages OBJECT)
foreach(name report replay)
    file(GLOB assets CONFIGURE_DEPENDS common/* ${name}/*)
    add_custom_command(OUTPUT ${name}_page.c
        COMMAND "${CMAKE_COMMAND}" -DNAME=${name} "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/${name}_page.c"
                -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
        DEPENDS embed.cmake ${assets}
        COMMENT "Embedding the ${name} page"
        VERBATIM)
    target_sources(carom-bench-pages PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${name}_page.c")
endforeach()
target_include_directories(carom-bench-pages PRIVATE ..)
target_sources(carom-bench-core PRIVATE $<TARGET_OBJECTS:carom-bench-pages>)
