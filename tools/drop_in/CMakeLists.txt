# The target carom-drop-in writes the library as two files into drop-in/, and packs that folder.
add_executable(carom-drop-in-writer EXCLUDE_FROM_ALL declarations.c main.c scopes.c source.c)
target_compile_features(carom-drop-in-writer PRIVATE c_std_11)
target_compile_definitions(carom-drop-in-writer PRIVATE _CRT_SECURE_NO_WARNINGS)

file(GLOB_RECURSE units CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/kernels/*.c")
file(GLOB_RECURSE inputs CONFIGURE_DEPENDS
    "${PROJECT_SOURCE_DIR}/kernels/*.[ch]" "${PROJECT_SOURCE_DIR}/kernels/*.inl" "${PROJECT_SOURCE_DIR}/include/*.h")
set(companions "${PROJECT_SOURCE_DIR}/LICENSE" "${carom_xxhash_copy}/xxhash.h" "${carom_xxhash_copy}/LICENSE-xxHash")
set(folder "${PROJECT_BINARY_DIR}/drop-in")
set(archive "${PROJECT_BINARY_DIR}/carom-${PROJECT_VERSION}-drop-in.zip")

add_custom_command(OUTPUT "${archive}" "${folder}/carom.c" "${folder}/carom.h"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND carom-drop-in-writer ${PROJECT_VERSION} "${folder}/carom.h" "${folder}/carom.c" ${units}
    COMMAND "${CMAKE_COMMAND}" -E copy ${companions} "${folder}"
    COMMAND "${CMAKE_COMMAND}" -E chdir "${folder}"
        "${CMAKE_COMMAND}" -E tar cf "${archive}" --format=zip carom.c carom.h xxhash.h LICENSE LICENSE-xxHash
    DEPENDS carom-drop-in-writer ${inputs} ${companions}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMENT "Writing the drop-in carom.c and carom.h"
    VERBATIM)
add_custom_target(carom-drop-in DEPENDS "${archive}")
